"""How many random compound faults the suite exposes: python -m benchmarks.compounding [SORT]

Each is two or three parts of one sort, or of mixed sorts. The suite was built from none of them.
Each is also written as a C program, and checked.
"""

import random
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from tabulate import tabulate

from benchmarks.measuring import share, uniform
from oracle import suite
from oracle.board import NEXT, NUMBERED, SQUARES
from oracle.compiled import tables
from oracle.dice import FACES, SAMPLES, Dice, index_of
from oracle.mistakes import Mistake, rules_for
from oracle.rules import Rules
from oracle.table import all_answers, right_answers
from tools import atoms
from yutnori import crosscheck
from yutnori.checking.budget import CHECK_SECONDS
from yutnori.checking.options import Options

COUNT = 500
PROGRAM = (Path(__file__).with_name("programs") / "from_a_table.c.txt").read_text()
MISSED = list(atoms.missed_blocks())


def _entry(name: str, squares: Sequence[str], chance: random.Random) -> Mistake:
    return Mistake(name, (chance.choice(list(NEXT)), chance.choice(FACES), chance.choice(squares)))


def _in_one_lane(chance: random.Random) -> Mistake:
    origin, die, _ = chance.choice([each for each in MISSED if "@ring-" in each.id]).params
    return Mistake("entry-blocked", (origin, die, chance.choice(MISSED).params[-1]))


PARTS: dict[str, Callable[[random.Random], Mistake]] = {
    "false blocks": partial(_entry, "entry-blocked", NUMBERED),
    "false blocks in one lane": _in_one_lane,
    "missed blocks": lambda chance: chance.choice(MISSED),
    "table entries": partial(_entry, "entry-leads", SQUARES),
}


def _written(rules: Rules, path: Path) -> Path:
    """As a C program that plays by them, from a table."""
    rows = (
        ", ".join(f"{{{to}, {score}, {blockers}}}" for to, score, blockers in square)
        for square in tables(rules)[0][:, :, 0].tolist()
    )
    path.write_text(PROGRAM.replace("TABLE", ",\n".join(f"{{{row}}}" for row in rows)))
    return path


def _found(source: Path, exposing: list[Dice]) -> bool:
    """A check runs the whole suite, so where an input of it should fail, that one is enough."""
    options = Options(seed=0, budget=CHECK_SECONDS, dice=next(iter(exposing), None))
    findings = crosscheck.check([source], options, how=lambda *both: crosscheck.find(*both)[0])
    return findings.solvers[0].verdict == "wrong"


def main(only: str, source: Path) -> None:
    chance, data = random.Random(0), suite.load()
    whole = SAMPLES + data.inputs
    sets = [SAMPLES + data.core, whole, uniform(len(whole))]
    indexes = [[index_of(dice) for dice in inputs] for inputs in sets]
    sorts = [*PARTS, "mixed"]
    exposed: dict[str, list[list[bool]]] = {sort: [] for sort in sorts}
    for number in range(COUNT):
        sort = sorts[number % len(sorts)]
        makers = [
            PARTS.get(sort) or chance.choice(list(PARTS.values()))
            for _ in range(chance.choice((2, 3)))
        ]
        rules = rules_for(*(make(chance) for make in makers), lanes=True)
        if only in sort and (wrong := all_answers(rules) != right_answers()).any():
            found = [bool(wrong[each].any()) for each in indexes]
            exposing = [dice for dice in whole if wrong[index_of(dice)]]
            exposed[sort].append([*found, _found(_written(rules, source), exposing)])
    exposed["all"] = [row for rows in exposed.values() for row in rows]
    rows = [
        [sort, *map(share, np.array(found).T.tolist())] for sort, found in exposed.items() if found
    ]
    print(
        tabulate(
            rows,
            ["harmful faults", "core", "whole suite", "as many uniform dice", "as source"],
            "github",
        )
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main("".join(sys.argv[1:2]), Path(scratch, "faulty.c"))
