"""How many random compound faults the suite exposes: python -m benchmarks.compounding [SORT]

Each is two or three parts of one sort, or of mixed sorts. The suite was built from none of them.
"""

import random
import sys
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from tabulate import tabulate

from benchmarks.measuring import share, uniform
from oracle import atoms, suite
from oracle.board import NEXT, NUMBERED, SQUARES
from oracle.dice import FACES, SAMPLES, index_of
from oracle.mistakes import Mistake, rules_for
from oracle.plays import CODE, every_play
from oracle.rules import LANED, Rules
from oracle.table import all_answers, right_answers

COUNT, TRACES = 500, 40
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


def _shows_in_a_trace(rules: Rules) -> bool:
    """As the rules give it: no program is run."""
    return any(
        {*every_play(dice, rules)[:, CODE]} != {*every_play(dice, LANED)[:, CODE]}
        for dice in suite.traced()[:TRACES]
    )


def main(only: str) -> None:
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
            exposed[sort].append([*found, found[1] or _shows_in_a_trace(rules)])
    exposed["all"] = [row for rows in exposed.values() for row in rows]
    rows = [
        [sort, *map(share, np.array(found).T.tolist())] for sort, found in exposed.items() if found
    ]
    print(
        tabulate(
            rows,
            ["harmful faults", "core", "whole suite", "as many uniform dice", "with traces"],
            "github",
        )
    )


if __name__ == "__main__":
    main("".join(sys.argv[1:2]))
