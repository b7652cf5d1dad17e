"""The check in parts, one per pytest test, and the parts merged again."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import msgspec

from oracle.dice import Dice, simplicity
from reports.findings import Fault, Result
from reports.outline import SIMPLEST
from reports.report import Findings
from yutnori.checking.comparison import compare
from yutnori.checking.inputs import SHARDS, Inputs
from yutnori.checking.results import Answers, with_play

PARTS = ["suite", *(f"shard{shard}" for shard in range(SHARDS))]


@dataclass(frozen=True)
class _Shard:
    place: tuple[int, int]  # The solver's and the part's.
    result: Result
    answers: list[tuple[Dice, int | Fault | None]]


def part_of(inputs: Inputs, part: str) -> Inputs:
    if part == "suite":
        return Inputs(inputs.seed, inputs.core, wide=inputs.wide)
    shard = PARTS.index(part) - 1
    return Inputs(inputs.seed, examples={shard: inputs.examples[shard]})


def as_text(solver: int, part: str, result: Result, answers: Answers) -> str:
    shard = _Shard((solver, PARTS.index(part)), result, list(answers.items()))
    return json.dumps(msgspec.to_builtins(shard))


def merge(seed: int, texts: Iterable[str], run: Callable[[int, Inputs], Answers]) -> Findings:
    """`run` gives a solver's answers, so that each is shown on the simplest failing inputs."""
    shards = sorted((msgspec.convert(json.loads(t), _Shard) for t in texts), key=lambda s: s.place)
    results, answers, places = [], [], []
    for place, group in groupby(shards, lambda shard: shard.place[0]):
        own = list(group)
        given: Answers = {dice: answer for shard in own for dice, answer in shard.answers}
        results.append(_merged([shard.result for shard in own], len(given)))
        answers.append(given)
        places.append(place)
    simplest = [row.dice for row in compare(seed, results, answers).side_by_side[:SIMPLEST]]
    for place, given in zip(places, answers, strict=True):
        if given and (lacking := [dice for dice in simplest if dice not in given]):
            given |= run(place, Inputs(seed, lacking, nothing_else=True))
    return compare(seed, results, answers)


def _merged(parts: Sequence[Result], runs: int) -> Result:
    flaky = [part for part in parts if part.verdict == "flaky"]
    failed = flaky or [part for part in parts if not part.ok]

    def certainty(part: Result) -> int:
        return -len(told.parts) if (told := part.explanation) and told.exact else -99

    # A part that found more faults, or answers that fit none, overrules the others.
    chief = min(failed or parts, key=certainty)
    found = {each.dice: each for part in failed for each in part.discrepancies}
    merged = replace(
        chief,
        runs=runs,
        discrepancies=tuple(found[dice] for dice in sorted(found, key=simplicity)),
        slowest=max((part.slowest for part in parts if part.slowest is not None), default=None),
    )
    return with_play(merged) if chief.play else merged
