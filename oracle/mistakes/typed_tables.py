"""One slip in a table that was typed: of moves, of arrows or of scores."""

from itertools import combinations

from oracle.board import (
    COPIES,
    FINISH,
    NEXT,
    NUMBERED,
    SHORTCUTS,
    SQUARES,
    Square,
    copies,
    near,
    number,
    path,
    real,
)
from oracle.dice import FACES
from oracle.mistakes import changes
from oracle.mistakes.changes import entry, reached, refusing, scoring, steps_from
from oracle.mistakes.mistake import Family, each
from oracle.rules import RULES, Rules

mistake = Family("typed-tables", "move")
of_a_score = Family("typed-tables", "score")
of_a_collision = Family("typed-tables", "missed-collision")

ENTRIES = [(square, die) for square in NEXT for die in FACES]
ONTO_A_NUMBER = [key for key in ENTRIES if RULES.options[key][0].to != FINISH]
NO_OVERSHOOT = [(square, die) for square, die in ENTRIES if len(path(square, die)) == die]
ARROWS = [*NEXT.items(), *SHORTCUTS.items()]


@mistake(known=NO_OVERSHOOT, rare=each(COPIES, FACES))
def entry_short(rules: Rules, origin: Square, die: int) -> Rules:
    return entry(rules, origin, die, lambda at: (steps_from(rules, at, die - 1),))


@mistake(known=ONTO_A_NUMBER, rare=each(COPIES, FACES))
def entry_long(rules: Rules, origin: Square, die: int) -> Rules:
    return entry(rules, origin, die, lambda at: (steps_from(rules, at, die + 1),))


mistake("entry-refused", known=ENTRIES, rare=each(COPIES, FACES))(refusing)


@of_a_collision(known=ONTO_A_NUMBER)
def entry_unchecked(rules: Rules, origin: Square, die: int) -> Rules:
    return changes.in_entry(rules, origin, die, changes.unchecked)


@mistake(
    usual=[(origin, to) for origin in (*NEXT, *COPIES) for to in near(real(origin))],
    rare=each([*NEXT, *COPIES], SQUARES),
)
def arrow(rules: Rules, origin: Square, to: Square) -> Rules:
    origins = copies(origin).intersection(rules.arrows)
    return changes.redrawn(rules, {at: reached(rules, at, to) for at in origins})


@mistake(rare=each(NEXT, FACES, SQUARES))
def entry_leads(rules: Rules, origin: Square, die: int, to: Square) -> Rules:
    return entry(rules, origin, die, lambda at: (rules.landings[reached(rules, at, to)],))


@mistake(usual=each([*NEXT, *COPIES]))
def never_leaves(rules: Rules, square: Square) -> Rules:
    return refusing(rules, square, *FACES)


@mistake(usual=each([*NUMBERED, *COPIES]))
def never_entered(rules: Rules, square: Square) -> Rules:
    squares = copies(square)
    return changes.each_option(rules, lambda _, __, old: None if old.to in squares else old)


def _neighbouring_numbers(square: Square) -> list[int]:
    return sorted(
        {number(end) for ends in ARROWS if square in ends for end in ends} - {number(square)}
    )


of_a_score(
    "wrong-score", known=[(at, score) for at in NUMBERED for score in _neighbouring_numbers(at)]
)(scoring)
of_a_score(
    "score",
    usual=[(at, number(at) + by) for at in (*NUMBERED, *COPIES) for by in (-2, -1, 1, 2)],
    rare=each([*NUMBERED, FINISH, *COPIES], range(46)),
)(scoring)


@of_a_score(
    usual=[(one, other) for one, other in combinations(NUMBERED, 2) if other in near(one)],
    rare=combinations(NUMBERED, 2),
)
def scores_swapped(rules: Rules, one: Square, other: Square) -> Rules:
    return scoring(scoring(rules, one, number(other)), other, number(one))
