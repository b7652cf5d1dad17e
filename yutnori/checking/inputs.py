"""Which inputs a check runs. They never depend on the number of jobs."""

import secrets
import sys
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from threading import Lock

from oracle import suite
from oracle.dice import SAMPLES, Dice
from oracle.search import best_score
from oracle.table import right_answer
from reports import stored
from reports.words import Message, Problem, message, os_errors_as
from yutnori.cases import files
from yutnori.checking.options import Options
from yutnori.languages.language import Limits
from yutnori.running import building
from yutnori.running.process import Stop
from yutnori.running.workspace import Workspace

FEW = 5
_DRAW = """import sys; sys.path.insert(0, sys.argv.pop(1))
from yutnori.checking.examples import main; main(*map(int, sys.argv[1:]))"""


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@dataclass(frozen=True)
class Inputs:
    """The inputs of a check, in the order in which they run."""

    seed: int
    own: Sequence[Dice] = ()  # The samples and the user's cases. No budget cuts them.
    core: Sequence[Dice] = ()
    examples: int = 0  # How many Hypothesis draws.
    wide: Sequence[Dice] = ()
    nothing_else: bool = False  # No more runs, not even to explain.
    # By a solver's name, the inputs that it failed in a saved report. They come first in `own`.
    replayed: Mapping[str, Sequence[Dice]] = field(default_factory=dict)
    started: str = field(default_factory=now)
    already_drawn: list[Dice] = field(default_factory=list)
    _drawing: Lock = field(default_factory=Lock)

    def beginning_with(self, first: Sequence[Dice]) -> "Inputs":
        return replace(self, own=[*first, *self.own])

    def replayed_for(self, name: str) -> list[Dice]:
        """Return the inputs that this solver failed in a saved report.

        A solver that the report does not name may have been renamed, so it gets all solvers'
        inputs.
        """
        lists = [self.replayed[name]] if name in self.replayed else self.replayed.values()
        return list(dict.fromkeys(dice for each in lists for dice in each))

    def expected(self, dice: Dice) -> int:
        """Return the right answer. For a few inputs, a search is far quicker than the table."""
        are_few = self.nothing_else and len(self.own) <= FEW
        return best_score(dice) if are_few else right_answer(dice)

    def drawn(self, stop: Stop) -> list[Dice]:
        """Return the inputs that Hypothesis draws, drawing them on first use.

        Hypothesis runs in a separate process, so it cannot swallow a Ctrl-C, interact with a user's
        @given or settings, or take constants from whichever modules are loaded.
        """
        with self._drawing, os_errors_as("cannot-run"):
            if self.examples and not self.already_drawn:
                self.already_drawn.extend(_draw(self.examples, self.seed, stop))
        return self.already_drawn


def _draw(count: int, seed: int, stop: Stop) -> list[Dice]:
    argv = [sys.executable, "-P", "-c", _DRAW, *map(str, (Path(__file__).parents[2], count, seed))]
    with closing(Workspace()) as workspace:
        said = building.tool(argv, workspace.root, workspace, stop, Limits(1e6, 1 << 20))
        if said.status != 0:
            raise Problem("cannot-draw", detail=said.stdout.decode(errors="replace")[-300:])
        return [tuple(map(int, line)) for line in (workspace.root / "drawn").read_text().split()]


def chosen(options: Options, warnings: list[Message]) -> Inputs:
    seed = secrets.randbelow(1_000_000) if options.seed is None else options.seed
    if options.dice:
        return Inputs(seed, [options.dice], nothing_else=True)
    cases: list[Dice] = []
    replayed: dict[str, list[Dice]] = {}
    for case in options.cases:
        if isinstance(case, tuple):
            cases.append(case)
        elif files.is_a_report(Path(case)):
            for result in stored.load(Path(case)).solvers:
                replayed.setdefault(result.name, []).extend(d.dice for d in result.discrepancies)
        else:
            cases += files.load(Path(case), right_answer, warnings)
    first = [dice for each in replayed.values() for dice in each]
    if replayed and not first:
        if options.only_cases and not cases:
            raise Problem("nothing-to-replay")
        warnings.append(message("nothing-to-replay"))
    if options.only_cases:
        return Inputs(seed, [*first, *cases], nothing_else=True, replayed=replayed)
    data, own = suite.load(), [*first, *SAMPLES, *cases]
    return Inputs(seed, own, data.core, options.examples, data.wide, replayed=replayed)
