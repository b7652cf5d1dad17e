"""The inputs whose traces stand in for the core: `python -m tools.revealing`.

Run it after `tools.rebuild` and `tools.situations`. The inputs are chosen among the first of
traced.txt, whose traces show the most false and missed blocks.
"""

from functools import cache

from oracle import suite
from oracle.answers import right_answer
from oracle.compiled import answers
from oracle.dice import Dice
from oracle.jit import Ints
from oracle.mistakes import Mistake, rules_for
from oracle.plays import among, codes
from oracle.rules import RULES, NotModelled
from tools import situations

CANDIDATES = 45


@cache
def _under_the_rules(dice: Dice) -> tuple[Ints, Ints]:
    return codes(dice, RULES)


@cache
def reveals(dice: Dice, mistake: Mistake) -> bool:
    """Whether a program with this mistake gives a wrong answer or shows a departure.

    That must hold whether or not its trace has the plays that cannot use every die.
    """
    rules = rules_for(mistake)
    if answers([dice], rules) != right_answer(dice):
        return True
    try:
        (legal, complete), (begun, completed) = _under_the_rules(dice), codes(dice, rules)
    except NotModelled:
        return False
    return not (among(completed, legal).all() and among(complete, begun).all())


def chosen() -> list[Dice]:
    """Each reveals the most known mistakes that those before it do not."""
    first, *candidates = situations.traced()[:CANDIDATES]
    harmful = [mistake for each in suite.load().behaviours for mistake in each.mistakes]
    left, inputs = {each for each in harmful if not reveals(first, each)}, [first]
    offers = {dice: {each for each in left if reveals(dice, each)} for dice in candidates}
    while left:
        inputs.append(best := max(offers, key=lambda dice: len(offers[dice] & left)))
        if not offers[best] & left:
            raise SystemExit(f"{CANDIDATES} inputs no longer reveal every mistake")
        left -= offers[best]
    return inputs


if __name__ == "__main__":
    suite.REVEALING.write_bytes(b"".join(b"%d" * 10 % dice + b"\n" for dice in chosen()))
