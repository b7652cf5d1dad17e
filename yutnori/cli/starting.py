"""The setup that every command shares: signals, streams, and one-line error messages."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

from yutnori.cli.signals import interrupted_once


def _command(name: str) -> ModuleType:
    """Import a command's module, and with it NumPy, whose linear algebra we never use.

    Each of that library's threads would spin for a tenth of a second. The solvers' environment
    stays as it was.
    """
    variable = "OPENBLAS_NUM_THREADS"
    is_ours = variable not in os.environ
    os.environ.setdefault(variable, "1")
    try:
        return import_module(f"yutnori.cli.{name}")
    finally:
        if is_ours:
            del os.environ[variable]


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
                    return int(_command(given.action).run(given, say))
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
