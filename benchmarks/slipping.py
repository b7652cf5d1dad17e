"""Wrong programs with labelled faults, for the benchmarks of explaining and repairing.

"tuning" and "held-out" are slips in the source of right programs. They were written, and
model-labelled, without sight of the mistakes that explain them. Look at held-out.toml's failures,
and it is no longer held out: write a new one.

Any other name is a folder of your own programs, with a labels.json of this form:
{"a.cpp": {"faults": [{"says": "...", "true": ["score inner-19"], "lines": [12]}]}}
A folder `patched` in it may hold each program with its true patch.
"""

import difflib
import json
import random
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from oracle.mistakes import Mistake

HERE = Path(__file__).parent
PROGRAMS = HERE / "programs"
BESIDE = 2  # Where a line is missing, so many lines around its place count as the faulty ones.


@dataclass(frozen=True)
class Slip:
    program: str
    old: str
    new: str
    says: str
    true: list[str]


@dataclass(frozen=True)
class Fault:
    says: str
    true: list[str]  # Each true account of it: a kind, and then the squares if they matter.
    lines: list[int]

    def is_named_by(self, id: str) -> bool:
        mistake = Mistake.parse(id)
        own = set(mistake.squares)
        return any(
            kind == mistake.kind and (not squares or not own or own.intersection(squares))
            for kind, *squares in map(str.split, self.true)
        )


@dataclass(frozen=True)
class Case:
    path: Path
    faults: list[Fault]  # Empty for a right program.
    patched: Path | None = None


def text_with(slips: tuple[Slip, ...]) -> str | None:
    """None where one slip takes away the text of another."""
    text = (PROGRAMS / slips[0].program).read_text()
    for slip in slips:
        if text.count(slip.old) != 1:
            return None
        text = text.replace(slip.old, slip.new)
    return text


def slipped(which: str, pairs: int) -> Iterator[tuple[Slip, ...]]:
    """Each slip alone, and then up to so many seeded pairs for each program."""
    slips = [Slip(**each) for each in tomllib.loads((HERE / f"{which}.toml").read_text())["slip"]]
    names = dict.fromkeys(slip.program for slip in slips)
    own = [[each for each in slips if each.program == name] for name in names]
    yield from ((slip,) for each in own for slip in each)
    for each in own:
        both = list(filter(text_with, combinations(each, 2)))
        yield from random.Random(0).sample(both, min(pairs, len(both)))


def _lines(right: str, wrong: str) -> Iterator[int]:
    changes = difflib.SequenceMatcher(None, right.split("\n"), wrong.split("\n")).get_opcodes()
    for tag, _, _, start, end in changes:
        if tag != "equal":
            wider = BESIDE if tag == "delete" else 0
            yield from range(start + 1 - wider, end + 1 + wider)


def cases(which: str, pairs: int, folder: Path) -> Iterator[Case]:
    """Slips are written into `folder`."""
    if which not in ("tuning", "held-out"):
        for name, label in json.loads(Path(which, "labels.json").read_bytes()).items():
            faults = [Fault(each["says"], each["true"], each["lines"]) for each in label["faults"]]
            patched = Path(which, "patched", name)
            yield Case(Path(which, name).absolute(), faults, patched if patched.exists() else None)
        return
    for number, slips in enumerate(slipped(which, pairs)):
        right, wrong = PROGRAMS / slips[0].program, text_with(slips) or ""
        (path := folder / f"{number}-{right.name}").write_text(wrong)
        lines = list(_lines(right.read_text(), wrong))
        yield Case(path, [Fault(each.says, each.true, lines) for each in slips], right)
