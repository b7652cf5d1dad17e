"""Find a simpler input on which a solver still fails."""

from collections.abc import Callable, Iterator, Sequence

from oracle.dice import LENGTH, Dice, simplicity
from yutnori.checking.budget import Phase
from yutnori.checking.flakiness import can_be_repeated
from yutnori.checking.log import Log
from yutnori.running.runs import Run

BUDGET = 200
AT_ONCE = 8  # Fixed, so that the result does not depend on the number of jobs.


def _neighbours(dice: Dice) -> Iterator[Dice]:
    for i, die in enumerate(dice):
        before, after = dice[:i], dice[i + 1 :]
        yield from ((*before, lower, *after) for lower in range(1, die))
        yield from ((1, *before, *after), (*before, *after, 1))
        if i + 1 < LENGTH:
            yield *before, after[0], die, *after[1:]


def shrink(dice: Dice, failing: Callable[[Sequence[Dice]], Sequence[Dice]]) -> Dice:
    """Return the simplest failing input found. `failing` filters at most BUDGET inputs in all."""
    tried: set[Dice] = set()
    while len(tried) < BUDGET:
        simpler = {each for each in _neighbours(dice) if simplicity(each) < simplicity(dice)}
        batch = sorted(simpler - tried, key=simplicity)[: min(AT_ONCE, BUDGET - len(tried))]
        if not batch:
            break
        tried.update(batch)
        dice = min([dice, *failing(batch)], key=simplicity)
    return dice


def _way_of_failing(run: Run) -> tuple[str, str | int] | None:
    return (run.failure.how, run.failure.detail) if run.failure else None


def simplest_like(failed: Run, log: Log, phase: Phase) -> Run:
    """Return the simplest run found that fails in the same way, such as by the same exception.

    A run that exceeded a limit is left as it is, because each try would take as long.
    """
    runs = log.runs
    if runs.other_answers or not can_be_repeated(failed):
        return failed

    def alike(failures: Sequence[Run]) -> list[Dice]:
        return [run.dice for run in failures if _way_of_failing(run) == _way_of_failing(failed)]

    def failing(inputs: Sequence[Dice]) -> list[Dice]:
        log.ask(inputs, phase, until=lambda: runs.too_costly)
        return alike([runs[dice] for dice in inputs if runs.fails(dice)])

    return runs[shrink(min(alike(runs.failing), key=simplicity), failing)]
