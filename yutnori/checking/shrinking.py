"""Find a simpler input on which a solver still fails."""

from collections.abc import Callable, Iterator, Sequence

from oracle.dice import LENGTH, Dice, simplicity
from yutnori.checking.budget import Phase
from yutnori.checking.flakiness import can_be_repeated, run_again
from yutnori.checking.history import is_too_costly
from yutnori.checking.log import Log
from yutnori.running.runs import Run

MOST_TRIES = 200  # An input has up to 69 neighbours, so this allows a few rounds.
AT_ONCE = 8  # Fixed, so that the result does not depend on the number of jobs.


def _neighbours(dice: Dice) -> Iterator[Dice]:
    for i, die in enumerate(dice):
        before, after = dice[:i], dice[i + 1 :]
        yield from ((*before, lower, *after) for lower in range(1, die))
        yield from ((1, *before, *after), (*before, *after, 1))
        if i + 1 < LENGTH:
            yield *before, after[0], die, *after[1:]


def shrink(dice: Dice, failing: Callable[[Sequence[Dice]], Sequence[Dice]]) -> Dice:
    """Return the simplest failing input found. `failing` is given at most MOST_TRIES in all."""
    tried: set[Dice] = set()
    while len(tried) < MOST_TRIES:
        simpler = {near for near in _neighbours(dice) if simplicity(near) < simplicity(dice)}
        batch = sorted(simpler - tried, key=simplicity)[: min(AT_ONCE, MOST_TRIES - len(tried))]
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
        log.ask(inputs, phase, until=is_too_costly)
        return alike([runs[dice] for dice in inputs if runs.fails(dice)])

    simplest_known = min(alike(runs.failing), key=simplicity)
    return runs[shrink(simplest_known, failing)]


def shrink_first_failure(log: Log) -> None:
    """Add a simpler failure to the log, if one is found, and see that the solver repeats both."""
    first = log.runs.failing[0]
    run_again(log, [first])
    log.budget.restart()  # Shrinking gets its share, however late the failure came.
    simplest = simplest_like(first, log, Phase.SHRINKING)
    if simplest is not first:
        run_again(log, [simplest])
