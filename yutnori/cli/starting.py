"""The setup that every command shares: signals, streams, and one-line error messages."""

import sys
from collections.abc import Sequence
from importlib import import_module

from yutnori.cli.signals import interrupted_once


def run(argv: Sequence[str] | None) -> int:
    with interrupted_once():
        from texts.problems import Problem, our_fault, reason
        from texts.words import MissingWords, Words, message
        from yutnori.cli import arguments, console, streams

        argv = sys.argv[1:] if argv is None else argv
        say = Words(arguments.language(argv))
        with streams.forgiving_streams():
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
