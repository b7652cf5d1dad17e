"""Which inputs a check runs. They never depend on the number of jobs."""

import secrets
import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Lock

from oracle import suite
from oracle.dice import SAMPLES, Dice
from oracle.search import best_score
from oracle.table import right_answer
from reports.words import Message, Problem, os_errors_as
from yutnori.cases import files
from yutnori.checking.options import Options
from yutnori.languages.language import Limits
from yutnori.running import building
from yutnori.running.process import Stop
from yutnori.running.workspace import Workspace

SHARDS = 4
_DRAW = """import sys; sys.path.insert(0, sys.argv.pop(1))
from yutnori.checking.examples import main; main(*map(int, sys.argv[1:]))"""


@dataclass(frozen=True)
class Inputs:
    """In the order in which they run."""

    seed: int
    core: Sequence[Dice] = ()  # With the samples and the user's cases. No budget cuts them.
    examples: dict[int, int] = field(default_factory=dict)  # How many each shard draws.
    wide: Sequence[Dice] = ()
    nothing_else: bool = False  # No more runs, not even to explain.
    _drawn: list[Dice] = field(default_factory=list)
    _drawing: Lock = field(default_factory=Lock)

    def beginning_with(self, first: Sequence[Dice]) -> "Inputs":
        return replace(self, core=[*first, *self.core])

    @property
    def own(self) -> list[Dice]:
        """What comes before the suite: the samples and the user's cases."""
        return list(self.core[: max(len(self.core) - len(suite.load().core), 0)])

    def expected(self, dice: Dice) -> int:
        return best_score(dice) if len(self.core) == 1 else right_answer(dice)

    def drawn(self, stop: Stop) -> list[Dice]:
        """Hypothesis draws in a process of its own. So it cannot swallow a Ctrl-C, meet a user's
        @given or settings, or take constants from whichever modules are loaded."""
        numbers = [number for pair in self.examples.items() if pair[1] for number in pair]
        with self._drawing, os_errors_as("cannot-run"):
            if numbers and not self._drawn:
                with closing(Workspace()) as workspace:
                    root = Path(__file__).parents[2]
                    argv = [
                        sys.executable,
                        "-P",
                        "-c",
                        _DRAW,
                        *map(str, (root, self.seed, *numbers)),
                    ]
                    said = building.tool(
                        argv, workspace.root, workspace, stop, Limits(1e6, 1 << 20)
                    )
                    if said.status != 0:
                        raise Problem(
                            "cannot-draw", detail=said.stdout.decode(errors="replace")[-300:]
                        )
                    lines = (workspace.root / "drawn").read_text().split()
                self._drawn.extend(tuple(map(int, line)) for line in lines)
        return self._drawn


def shares(examples: int) -> dict[int, int]:
    return {shard: len(range(shard, examples, SHARDS)) for shard in range(SHARDS)}


def chosen(options: Options, warnings: list[Message]) -> Inputs:
    seed = secrets.randbelow(1_000_000) if options.seed is None else options.seed
    if options.dice:
        return Inputs(seed, [options.dice], nothing_else=True)
    cases = [
        dice
        for case in options.cases
        for dice in (
            [case] if isinstance(case, tuple) else files.load(Path(case), right_answer, warnings)
        )
    ]
    if options.only_cases:
        return Inputs(seed, cases, nothing_else=True)
    data = suite.load()
    return Inputs(seed, [*SAMPLES, *cases, *data.core], shares(options.examples), data.wide)
