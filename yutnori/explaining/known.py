"""The known mistakes, whose answers on the core are stored, so that trying them costs nothing."""

from collections import Counter
from collections.abc import Mapping

from oracle import suite
from oracle.dice import SAMPLES, Dice
from oracle.table import right_answer
from yutnori.checking.budget import Phase
from yutnori.checking.log import Ask, Runs

AT_ONCE = 4  # Fixed, so that the inputs do not depend on the number of jobs.
SURE = 5  # Wrong answers after which a mistake is worth mentioning.


def fitting(given: Mapping[Dice, int]) -> list[suite.Behaviour]:
    """Those that give these answers on the samples and the core, likeliest first."""
    stored = given.keys() & {*SAMPLES, *suite.load().core}
    wrong = {dice: given[dice] for dice in stored if given[dice] != right_answer(dice)}
    return [
        each
        for each in suite.load().behaviours
        if wrong.items() <= each.wrong_answers.items()
        and len(stored & each.wrong_answers.keys()) == len(wrong)
    ]


def narrowed(runs: Runs, ask: Ask) -> suite.Behaviour | None:
    """The one that is left, if any, after the inputs that best tell them apart."""
    while (rivals := fitting(runs.answers)) and runs.wrong:
        wrong_on = Counter(
            dice for each in rivals for dice in each.wrong_answers if dice not in runs
        )
        if len(rivals) == 1 and (len(runs.wrong) >= SURE or not wrong_on):
            return rivals[0]
        halving = sorted(wrong_on, key=lambda dice: abs(2 * wrong_on[dice] - len(rivals)))
        before = len(runs)
        ask(halving[:AT_ONCE], Phase.GATHERING)
        if len(runs) == before:
            break
    return None
