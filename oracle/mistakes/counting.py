"""The wrong dice are used, or the wrong squares are counted."""

from dataclasses import replace

from oracle.board import Square, number, path
from oracle.mistakes.changes import each_option
from oracle.mistakes.mistake import ONCE, Family
from oracle.rules import Rules

mistake, of_the_dice = Family("counting", "score"), Family("counting", "other")


@of_the_dice(known=ONCE)
def nine_dice(rules: Rules) -> Rules:
    return replace(rules, dice_used=9)


@mistake(known=ONCE)
def every_square_scores(rules: Rules) -> Rules:
    def passed(origin: Square, die: int) -> int:
        return sum(map(number, path(origin, die, rules.arrows, rules.shortcuts)))

    return each_option(rules, lambda at, die, option: option._replace(score=passed(at, die)))


@mistake(usual=ONCE)
def origin_scores(rules: Rules) -> Rules:
    return each_option(rules, lambda at, _, option: option._replace(score=number(at)))
