"""The setup that every command shares: signals, streams, and one-line error messages."""

import _thread
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import Any

_STOPS = [
    getattr(signal, name)
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
    if hasattr(signal, name)
]


@contextmanager
def _interrupted_once() -> Iterator[None]:
    """Treat the first stop signal as Ctrl-C, and ignore later ones while children are killed."""
    armed, usual_hook = True, sys.unraisablehook

    def interrupt(*_: object) -> None:
        nonlocal armed
        if armed:
            armed = False
            raise KeyboardInterrupt

    def swallowed(lost: Any) -> None:
        """Raise a KeyboardInterrupt again if Python dropped it in a finalizer or a callback."""
        nonlocal armed
        if isinstance(lost.exc_value, KeyboardInterrupt):
            armed = True
            threading.Timer(0.01, _thread.interrupt_main).start()
        else:
            usual_hook(lost)

    # Under nohup, a hang-up stays ignored.
    stops = [n for n in _STOPS if n.name != "SIGHUP" or signal.getsignal(n) != signal.SIG_IGN]
    handlers = {number: signal.signal(number, interrupt) for number in stops}
    sys.unraisablehook = swallowed
    try:
        yield
    except Exception:
        if armed:
            raise
        raise KeyboardInterrupt from None  # An interrupted import may raise anything.
    finally:
        sys.unraisablehook = usual_hook
        for number, handler in handlers.items():
            signal.signal(number, handler)


def run(argv: Sequence[str] | None) -> int:
    with _interrupted_once():
        from texts.problems import Problem, our_fault, reason
        from texts.words import MissingWords, Words, message
        from yutnori.cli import arguments, console

        argv = sys.argv[1:] if argv is None else argv
        say = Words(arguments.language(argv))
        with console.forgiving_streams():
            try:
                try:
                    given = arguments.parse(argv, say)
                    return int(import_module(f"yutnori.cli.{given.action}").run(given, say))
                finally:
                    sys.stdout.flush()  # Also after --help, which exits.
            except Problem as problem:
                console.warn([problem.message], say)
            except MissingWords as missing:
                console.warn([our_fault(missing)], say)
            except ModuleNotFoundError as missing:
                if missing.name != "numba":  # The only dependency that an install may lack.
                    raise
                console.warn([message("needs-numba")], say)
            except OSError as error:
                console.warn([message("system-error", reason=reason(error))], say)
            return console.MISUSED
