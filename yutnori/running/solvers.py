"""A solver is one of three things. Each holds all that is needed to set it up on any machine."""

import os
import sys
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

from texts.encoding import decode
from yutnori.languages import language_of
from yutnori.languages.language import Language, Limits
from yutnori.languages.python import PYTHON
from yutnori.running.protection import protection


class OwnWay(NamedTuple):
    """A program's own input and output convention, which a judge would not follow."""

    before: bytes  # What comes before the dice.
    place: int = -1  # The index of its answer among all the numbers that it prints.


@dataclass(frozen=True, kw_only=True)
class _Named:
    name: str
    limits: Limits
    arguments: tuple[str, ...] = ()  # What names it to `yutnori check`.
    cwd: str = field(default_factory=os.getcwd)
    # Contents by absolute path. Where a file is here, its copy runs and not the original.
    files: dict[str, bytes] = field(default_factory=dict)
    unconfined: bool = False  # The user has asked for no sandbox.
    altered: bool = False  # Its text is no longer the user's.
    proposed: bool = False  # Its text is a stranger's, so even a function may read only its files.
    # For the changed copies that an explanation runs.
    own_way: OwnWay | None = None
    sanitized: bool = False
    order: bytes = b""  # What an instrumented copy is to log.


@dataclass(frozen=True, kw_only=True)
class Source(_Named):
    path: str  # Absolute.
    batch: bool = False
    python: tuple[str, ...] = ()  # Empty for the Python that runs yutnori.

    @property
    def language(self) -> Language:
        language = language_of(self.path)
        assert language
        return language

    @property
    def text(self) -> str:
        return decode(self.files[self.path])

    @property
    def interpreter(self) -> tuple[str, ...]:
        return self.python or (sys.executable,)


@dataclass(frozen=True, kw_only=True)
class Command(_Named):
    argv: tuple[str, ...]  # With every path made absolute.
    is_executable: bool = False  # It was named as a file, and not by --command.
    batch: bool = False


@dataclass(frozen=True, kw_only=True)
class Function(_Named):
    path: str = ""
    function: str = ""
    pickled: bytes = b""  # A callable, instead of a path and a function's name.
    search: tuple[str, ...] = ()  # More folders to import from.

    @property
    def language(self) -> Language:
        return PYTHON


Solver = Source | Command | Function
Editable = Source | Function
E = TypeVar("E", bound=Editable)


def with_text(solver: E, data: bytes) -> E:
    return replace(solver, files=solver.files | {solver.path: data}, altered=True)


def wants_a_sandbox(solver: Solver) -> bool:
    """Return whether a solver should run in the sandbox.

    A function or a --command is the user's own code, so it is trusted until we alter it.
    """
    is_program = isinstance(solver, Source) or (
        isinstance(solver, Command) and solver.is_executable
    )
    return (is_program or solver.altered) and not solver.unconfined


def can_trace(solver: Solver) -> bool:
    if isinstance(solver, Function):
        return bool(solver.path) and (solver.unconfined or bool(protection()))
    return isinstance(solver, Source) and bool(solver.language.syntax) and not solver.batch
