"""Processes and consoles. This is the entrance: `posix` and `windows` each define these names."""

import sys
from typing import Final

if sys.platform == "win32":
    from yutnori.system import windows as _system
else:
    from yutnori.system import posix as _system

NAME = _system.NAME
SHELL: Final = _system.SHELL  # For which a printed command is quoted.
EXE = _system.EXE  # The suffix of a program.
LINK_FLAGS = _system.LINK_FLAGS  # For GCC, to give a program a stack like the judge's.
PATH_SEPARATORS = _system.PATH_SEPARATORS  # Matches what separates paths in one argument.
SHORTEST_RUN = _system.SHORTEST_RUN  # The CPU seconds below which a measurement is unreliable.

Child = _system.Child
crash_name = _system.crash_name
wants_a_core = _system.wants_a_core
most_jobs = _system.most_jobs
address_space = _system.address_space
is_executable = _system.is_executable
plainly = _system.plainly
expand = _system.expand
split = _system.split
language = _system.language
encoding_for = _system.encoding_for
