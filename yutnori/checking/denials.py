"""Guess whether the sandbox made a program fail. The kernel does not tell us what it denied."""

import re
from collections.abc import Iterator, Sequence

from reports.words import Message, message
from yutnori.running.access import MOST_FILE_BYTES
from yutnori.running.protection import protection
from yutnori.running.solvers import Solver, Source, wants_a_sandbox

_DENIED = re.compile(
    r"(?i:permission ?denied|operation not permitted|access ?(is )?denied)|EACCES|EPERM"
    r"|No module named 'yutnori"
)
_TOO_LARGE = re.compile(r"SIGXFSZ|(?i:file too large)")
_REACHING_OUT = re.compile(r"""["'`]/(?!dev/(std|null|fd/))[^"'`/\s]+/|\bsocket\s*\(""")


def denial(solver: Solver, outputs: Sequence[str]) -> Iterator[Message]:
    """Yield a note if the sandbox may have caused the failures.

    `outputs` holds what the program or its compiler printed at each failure.
    """
    if not (outputs and wants_a_sandbox(solver) and protection()):
        return
    code = solver.language.code(solver.text) if isinstance(solver, Source) else []
    if any(map(_TOO_LARGE.search, outputs)):
        yield message("denied-size", limit=MOST_FILE_BYTES >> 20)
    elif any(map(_DENIED.search, outputs)):
        yield message("denied")
    elif reaching := [number for number, line in code if _REACHING_OUT.search(line)]:
        yield message("denied-at", line=str(reaching[0]))
