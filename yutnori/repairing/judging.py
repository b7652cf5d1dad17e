"""Which edits are worth a whole check: by a preview, then by answers, and then by a whole trace."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from yutnori.repairing import goals, kinds
from yutnori.repairing.edits import Edit
from yutnori.repairing.trying import Bench
from yutnori.running.pool import Pool

ROUNDS = 0, 100, 500, kinds.MOST  # Each has a build of its own; most patches are in the first.
MOST_BUILDS = 12  # In a round, for edits that no switch can hold.
SECOND_TRIES = 12  # In a round, for the likeliest edits that a preview put off.
LEAST_GAIN = 0.1


class Judged(NamedTuple):
    edit: Edit
    worth_a_check: bool = False
    mended: int = 0  # The inputs of a goal that it met.


def judged(
    edits: Sequence[Edit], bench: Bench, wanted: Sequence[goals.Goal], alone: bool, pool: Pool
) -> Iterator[Judged]:
    """Unless one mistake `alone` explains the program, an edit may mend it and change no answer.

    A round then ends with the edit that removes most departures.
    """
    put_off: list[Edit] = []
    gains: dict[Edit, float] = {}

    def by_answers(edit: Edit) -> Judged:
        with bench.edited(edit) as answer:
            return Judged(edit, *goals.reached(wanted, answer))

    def by_all(edit: Edit) -> Judged:
        if not bench.is_promising(edit):
            put_off.append(edit)
            return Judged(edit)
        found = by_answers(edit)
        if not (found.worth_a_check or alone) and (gain := bench.gain(edit)) >= LEAST_GAIN:
            gains[edit] = gain
        return found

    for start, end in pairwise(ROUNDS):
        for some in _batches(_built(edits[start:end], bench, pool), pool):
            yield from list(pool.stream(by_all, some))
        if gains:
            yield Judged(max(sorted(gains), key=gains.__getitem__), worth_a_check=True)
        for some in _batches(sorted(put_off)[:SECOND_TRIES], pool):
            yield from list(pool.stream(by_answers, some))
        gains.clear()
        put_off.clear()


def _built(edits: Sequence[Edit], bench: Bench, pool: Pool) -> list[Edit]:
    """Those that can be run, once the bench has its build for them."""
    if edits:
        pool.call(partial(bench.prepare, edits))
    edits = [each for each in edits if not bench.is_refused(each)]
    too_many = list(filter(bench.needs_a_build, edits))[MOST_BUILDS:]
    return [each for each in edits if each not in too_many]


def _batches(edits: Sequence[Edit], pool: Pool) -> Iterator[Sequence[Edit]]:
    """A few at a time, so that none is still running while another is checked."""
    for first in range(0, len(edits), step := 2 * pool.jobs):
        yield edits[first : first + step]
