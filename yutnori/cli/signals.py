"""Ctrl-C, and the other signals that stop a command."""

import _thread
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_STOPS = [
    getattr(signal, name)
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
    if hasattr(signal, name)
]


@contextmanager
def interrupted_once() -> Iterator[None]:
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
    stops = [
        stop for stop in _STOPS if stop.name != "SIGHUP" or signal.getsignal(stop) != signal.SIG_IGN
    ]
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
