"""How many random compound faults the suite exposes: python -m benchmarks.compounding SEED

Each is two or three parts of one sort, or of mixed sorts. The suite was built from none of them.
"""

import argparse
import random
from collections.abc import Callable, Sequence
from functools import partial

from tabulate import tabulate

from benchmarks.measuring import share, uniform
from oracle import suite
from oracle.board import NEXT, NUMBERED, SQUARES
from oracle.compiled import answers
from oracle.dice import FACES, SAMPLES, Dice, index_of
from oracle.mistakes import Mistake, rules_for
from oracle.rules import Rules
from oracle.table import all_answers, right_answers
from tools import atoms

COUNT = 500
AT_ONCE = 100  # Inputs to answer before looking for a wrong answer among them.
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


def _fault(sort: str, chance: random.Random) -> Rules:
    makers = [
        PARTS.get(sort) or chance.choice(list(PARTS.values())) for _ in range(chance.choice((2, 3)))
    ]
    return rules_for(*(make(chance) for make in makers), lanes=True)


def _exposes(inputs: Sequence[Dice], rules: Rules) -> bool:
    for start in range(0, len(inputs), AT_ONCE):
        some = inputs[start : start + AT_ONCE]
        if (answers(some, rules) != right_answers()[[index_of(dice) for dice in some]]).any():
            return True
    return False


def main(seed: int) -> None:
    chance, data = random.Random(seed), suite.load()
    core = SAMPLES + data.core
    random_inputs = uniform(len(core) + len(data.wide), seed)
    sorts = [*PARTS, "mixed"]
    exposed: dict[str, list[tuple[bool, bool, bool]]] = {sort: [] for sort in sorts}
    for number in range(COUNT):
        sort = sorts[number % len(sorts)]
        rules = _fault(sort, chance)
        by_core = _exposes(core, rules)
        by_suite = by_core or _exposes(data.wide, rules)
        # Only the whole table can tell a fault that the suite misses from a harmless one.
        if by_suite or (all_answers(rules) != right_answers()).any():
            exposed[sort].append((by_core, by_suite, _exposes(random_inputs, rules)))
    exposed["all"] = [row for rows in exposed.values() for row in rows]
    rows = [[sort, *map(share, zip(*found, strict=True))] for sort, found in exposed.items()]
    headers = ["harmful faults", "core", "whole suite", "as many uniform dice"]
    print(tabulate(rows, headers, "github"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int, help="the seed of the faults and of the uniform dice")
    main(parser.parse_args().seed)
