"""A build ends in a command that runs the solver, or in the reason why there is none."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from yutnori.running.runs import Failure


@dataclass
class Unbuildable(Exception):
    """The solver could not be built or imported, through its own fault."""

    why: Literal["errors", "limit", "no-main"] | Failure  # A Failure comes from an import.
    output: str = ""


@dataclass(frozen=True)
class Build:
    argv: tuple[str, ...] = ()
    renames: tuple[tuple[str, str], ...] = ()  # Our names for the user's files, and theirs.
    folder: Path = Path()  # Where a source was built into, or where a function runs.
    main: str = ""
    lenient: bool = False  # The judge's own command refused it.
    readable: tuple[Path, ...] = ()  # Its toolchain and its own files.

    def restore(self, output: bytes) -> str:
        text = output.decode("utf-8", "replace").replace("\r\n", "\n")
        for ours, theirs in self.renames:
            text = text.replace(ours, theirs)
        return text
