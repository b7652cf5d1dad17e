"""What an edit must make the program answer: the right answers, or those with one mistake fewer."""

from collections.abc import Callable, Sequence

from oracle import suite
from oracle.compiled import answers
from oracle.dice import Dice
from oracle.mistakes import rules_for, without
from reports.findings import Explanation
from yutnori.checking.log import Runs

Goal = dict[Dice, int]  # In the order in which to try them.
CHANGED, UNCHANGED = 6, 4  # The inputs in a goal whose answers must change, and must not.
SECONDS = 3  # Beyond its first three, a goal has only as many as run in this time.


def _quickest_first(inputs: Sequence[Dice]) -> list[Dice]:
    """With high dice early, pieces finish, and a search has fewer plays to try."""
    return sorted(inputs, key=lambda dice: -sum(dice[:7]))


def _goal(now: dict[Dice, int | None], wanted: dict[Dice, int], most: int) -> Goal:
    inputs = _quickest_first(list(wanted))
    changed = [dice for dice in inputs if now[dice] != wanted[dice]]
    unchanged = [dice for dice in inputs if now[dice] == wanted[dice]]
    later = changed[1 :: len(changed) // CHANGED + 1]
    chosen = [*changed[:1], *later[:1], *unchanged[:1], *later[1:], *unchanged[1:UNCHANGED]]
    return {dice: wanted[dice] for dice in chosen[:most]} if changed else {}


def goals(runs: Runs, explanation: Explanation | None) -> list[Goal]:
    now = {dice: run.answer for dice, run in runs.items()}
    fit = tuple(part.made for part in explanation.parts) if explanation else ()
    wanted = [{dice: runs.expected(dice) for dice in runs}]
    if explanation and (len(fit) > 1 or not explanation.exact):
        # An exact explanation also tells what the program answers where it was not run.
        inputs = [*runs, *suite.load().core * explanation.exact]
        fitted = dict(zip(inputs, answers(inputs, rules_for(*fit)).tolist(), strict=True))
        inputs = [dice for dice in fitted if now.setdefault(dice, fitted[dice]) == fitted[dice]]
        for mistake in fit:
            fewer = answers(inputs, rules_for(*without(fit, mistake))).tolist()
            wanted.append(dict(zip(inputs, fewer, strict=True)))
    most = 3 + int(SECONDS / (max(run.seconds for run in runs.values()) + 0.001))
    found = [(goal, each) for each in wanted if (goal := _goal(now, each, most))]
    # With each other's first inputs, one run can rule out every goal.
    firsts = [next(iter(goal)) for goal, _ in found]
    return [goal | {dice: each[dice] for dice in firsts if dice in each} for goal, each in found]


def reached(wanted: Sequence[Goal], run: Callable[[Dice], int | None]) -> tuple[bool, int]:
    """Whether an edited program meets some goal, and the most inputs of one that it met.

    Most edits miss each goal at its first input.
    """
    given: dict[Dice, int | None] = {}
    most = 0
    for goal in wanted:
        met = 0
        for dice in sorted(goal, key=lambda dice: dice not in given):
            if dice not in given:
                given[dice] = run(dice)
            if given[dice] != goal[dice]:
                break
            met += 1
        else:
            return True, met
        most = max(most, met)
    return False, most
