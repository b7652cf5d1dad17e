"""Right programs with slips in their source, for the benchmarks of explaining and repairing.

The programs and their slips were written, and model-labelled, without sight of the mistakes that
explain them. Look at held-out.toml's failures, and it is no longer held out: write a new one.
"""

import random
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import yutnori
from oracle import suite
from oracle.mistakes import Mistake

HERE = Path(__file__).parent
PROGRAMS = HERE / "programs"


@dataclass(frozen=True)
class Slip:
    program: str
    old: str
    new: str
    says: str
    true: list[str]  # Each true account of it: a kind, and then the squares if they matter.

    def is_named_by(self, id: str) -> bool:
        mistake = Mistake.parse(id)
        return any(
            kind == mistake.kind and (not squares or set(squares) & set(mistake.squares))
            for kind, *squares in map(str.split, self.true)
        )


def text_with(slips: tuple[Slip, ...]) -> str | None:
    """None where one slip takes away the text of another."""
    text = (PROGRAMS / slips[0].program).read_text()
    for slip in slips:
        if text.count(slip.old) != 1:
            return None
        text = text.replace(slip.old, slip.new)
    return text


def cases(which: str, pairs: int) -> Iterator[tuple[Slip, ...]]:
    """Each slip of "tuning" or "held-out" alone, and then so many seeded pairs for each program."""
    slips = [Slip(**each) for each in tomllib.loads((HERE / f"{which}.toml").read_text())["slip"]]
    names = dict.fromkeys(slip.program for slip in slips)
    own = [[each for each in slips if each.program == name] for name in names]
    yield from ((slip,) for each in own for slip in each)
    for each in own:
        both = list(filter(text_with, combinations(each, 2)))
        yield from random.Random(0).sample(both, min(pairs, len(both)))


def written(slips: tuple[Slip, ...], folder: Path) -> Path:
    path = folder / Path(slips[0].program).name
    path.write_text(text_with(slips) or "")
    return path


def hides_one(slips: tuple[Slip, ...], folder: Path) -> bool:
    """Whether a pair answers the suite's core as one of its slips does alone."""

    def wrong_answers(some: tuple[Slip, ...]) -> object:
        findings = yutnori.check(written(some, folder), cases=suite.load().core, only_cases=True)
        return [(each.dice, each.actual) for each in findings.solvers[0].discrepancies]

    return len(slips) == 2 and wrong_answers(slips) in map(wrong_answers, zip(slips))
