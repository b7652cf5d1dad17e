"""The number of pieces is wrong."""

from dataclasses import replace

from oracle.mistakes.mistake import Family, each
from oracle.rules import Rules

mistake = Family("pieces", "pieces")


@mistake(known=each([1, 2, 3, 5, 6]))
def pieces(rules: Rules, count: int) -> Rules:
    return replace(rules, pieces=count)
