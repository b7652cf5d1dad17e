"""Rebuild suite.json from the mistakes: `python -m tools.rebuild`.

Nothing here is random and all weights are integers, so the bytes are the same each time.
"""

import hashlib
import json
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from oracle.arrays import Indexes, Table
from oracle.dice import INPUT_COUNT, SAMPLES, Dice, dice_at, index_of
from oracle.mistakes import SEEN, Mistake, listed, rules_for
from oracle.rules import Rules
from oracle.suite import DATA
from oracle.table import all_answers, right_answers
from tools import atoms

SIZE = 360
CANDIDATES = 400  # How many of its wrong inputs a mistake offers to the pool.
T = TypeVar("T")


@dataclass
class Group:
    """Mistakes with identical answers."""

    mistakes: list[Mistake]
    rules: Rules
    wrong_inputs: int
    candidates: Indexes


def fingerprint() -> str:
    digest = hashlib.sha256(repr((SEEN, SIZE, CANDIDATES)).encode())
    for mistake in listed("known"):
        rules = rules_for(mistake)
        options = [
            (key, option.to, option.score, sorted(option.blockers))
            for key, ways in rules.options.items()
            for option in ways
        ]
        counts = rules.pieces, rules.dice_used
        digest.update(repr((mistake.id, options, counts, rules.may_pass)).encode())
    return digest.hexdigest()


def in_parallel(work: Callable[[Rules], T], rules: Sequence[Rules], label: str) -> list[T]:
    with ProcessPoolExecutor() as pool:
        return list(tqdm(pool.map(work, rules), desc=label, total=len(rules), mininterval=1))


def _survey(rules: Rules) -> tuple[bytes, int, Indexes]:
    table = all_answers(rules)
    wrong = np.flatnonzero(table != right_answers())
    offered = min(len(wrong), CANDIDATES)
    spread = wrong[np.arange(offered) * len(wrong) // max(offered, 1)]
    return hashlib.sha256(table.data).digest(), len(wrong), spread


def survey() -> list[Group]:
    """Every mistake, merged with its equals. The harmless ones form one group."""
    rules = {mistake: rules_for(mistake) for mistake in (*SEEN, *listed("known"))}
    groups: dict[bytes, Group] = {}
    results = in_parallel(_survey, list(rules.values()), "mistakes")
    for mistake, (digest, count, candidates) in zip(rules, results, strict=True):
        group = groups.setdefault(digest, Group([], rules[mistake], count, candidates))
        group.mistakes.append(mistake)
    return list(groups.values())


def _answers_at(indexes: Indexes, rules: Rules) -> Table:
    return all_answers(rules)[indexes]


def choose(groups: Sequence[Group], exposes: NDArray[np.bool_]) -> list[int]:
    """Columns of exposes[group, input], chosen greedily, in the order in which they should run.

    Each round asks for more inputs per mistake, and a mistake weighs more the rarer it is.
    """
    seen = np.array([not set(SEEN).isdisjoint(group.mistakes) for group in groups])
    weight = np.array([(INPUT_COUNT // group.wrong_inputs).bit_length() ** 2 for group in groups])
    rounds = [seen * 1] + [np.where(seen, 4 * level, level) for level in range(1, SIZE)]
    chosen: list[int] = []
    exposed = np.zeros(len(groups), np.int64)
    for wanted in rounds:
        gain = np.zeros(exposes.shape[1], np.int64)
        for row in np.flatnonzero(exposed < wanted):
            gain += weight[row] * exposes[row]
        gain[chosen] = 0
        while gain[best := int(gain.argmax())] > 0:
            chosen.append(best)
            if len(chosen) == SIZE:
                return chosen
            gain[best] = 0
            exposed += exposes[:, best]
            for row in np.flatnonzero(exposes[:, best] & (exposed == wanted)):
                gain -= weight[row] * exposes[row]
    return chosen


def _as_json(inputs: Sequence[Dice]) -> str:
    return json.dumps(["".join(map(str, dice)) for dice in inputs])


def tiers(core: Sequence[Dice]) -> str:
    """Return the lines of the file that list the inputs. All of them follow from the core."""
    wide, harmful = atoms.cover([*SAMPLES, *core])
    # The lowest answer and the highest, for a number that is kept in too small a type.
    extremes = right_answers().argmin(), right_answers().argmax()
    wide[:0] = (dice_at(int(index)) for index in extremes)
    by_lane, harmful["false_by_lane"] = atoms.cover_by_lane([*SAMPLES, *core, *wide])
    return (
        f'"core": {_as_json(core)},\n'
        f'"wide": {_as_json(wide)},\n'
        f'"by_lane": {_as_json(by_lane)},\n'
        f'"atoms": {json.dumps(harmful)},\n'
    )


def build() -> str:
    surveyed = survey()
    groups = [group for group in surveyed if group.wrong_inputs]
    samples = [index_of(dice) for dice in SAMPLES]
    offered = np.concatenate([group.candidates for group in groups])
    pool = np.concatenate([samples, np.setdiff1d(offered, samples)])
    rules = [group.rules for group in groups]
    answers = np.stack(in_parallel(partial(_answers_at, pool), rules, "candidates"))
    exposes = answers != right_answers()[pool]
    suite = [len(samples) + column for column in choose(groups, exposes[:, len(samples) :])]
    if not exposes[:, suite].any(axis=1).all():
        raise SystemExit(f"{SIZE} inputs no longer expose every mistake: raise SIZE")
    known = [*range(len(samples)), *suite]

    lines = []
    for group, wrong, given in zip(groups, exposes[:, known], answers[:, known], strict=True):
        record = {
            "mistakes": [each.id for each in group.mistakes],
            "wrong_inputs": group.wrong_inputs,
            "at": np.flatnonzero(wrong).tolist(),
            "answers": given[wrong].tolist(),
        }
        lines.append(json.dumps(record, separators=(",", ":")))
    harmless = [each.id for group in surveyed if not group.wrong_inputs for each in group.mistakes]
    core = [dice_at(int(index)) for index in pool[suite]]
    behaviours = ",\n".join(lines)
    return (
        f'{{"fingerprint": "{fingerprint()}",\n'
        f"{tiers(core)}"
        f'"harmless": {json.dumps(harmless)},\n'
        f'"behaviours": [\n{behaviours}\n]}}\n'
    )


if __name__ == "__main__":
    DATA.write_bytes(build().encode())
