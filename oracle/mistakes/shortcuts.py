"""A shortcut is taken at the wrong time, or leads the wrong way."""

from collections.abc import Iterable
from itertools import permutations

from oracle.board import LANES, NEXT, RING, SHARED, SHORTCUTS, SQUARES, Square, copies
from oracle.dice import FACES
from oracle.mistakes.changes import reached, redrawn, refusing, steps_from, with_options
from oracle.mistakes.mistake import ONCE, Family, each
from oracle.rules import Rules

mistake = Family("shortcuts", "move")


@mistake("shortcut-missing-all", *LANES, known=ONCE)
@mistake(known=each(LANES))
def shortcut_missing(rules: Rules, *corners: Square) -> Rules:
    return redrawn(rules, {}, {a: b for a, b in rules.shortcuts.items() if a not in corners})


@mistake("shortcut-passing-all", *LANES, known=ONCE)
@mistake(known=each(LANES))
def shortcut_passing(rules: Rules, *corners: Square) -> Rules:
    return redrawn(rules, {corner: SHORTCUTS[corner] for corner in corners})


@mistake("shortcut-optional-all", *LANES, known=ONCE)
@mistake(known=each(LANES))
def shortcut_optional(rules: Rules, *corners: Square) -> Rules:
    ring = shortcut_missing(rules, *corners).options
    keys = [(corner, die) for corner in corners for die in FACES]
    return with_options(rules, {key: rules.options[key][:1] + ring[key][:1] for key in keys})


def _steps(rules: Rules, corners: Iterable[Square], more: int) -> Rules:
    keys = [(corner, die) for corner in corners for die in FACES]
    return with_options(
        rules, {(at, die): (steps_from(rules, at, die + more),) for at, die in keys}
    )


@mistake("shortcut-long-all", *LANES, known=ONCE)
@mistake(known=each(LANES))
def shortcut_long(rules: Rules, *corners: Square) -> Rules:
    return _steps(rules, corners, 1)


@mistake("shortcut-short-all", *LANES, usual=ONCE)
@mistake(usual=each(LANES))
def shortcut_short(rules: Rules, *corners: Square) -> Rules:
    return _steps(rules, corners, -1)


@mistake("shortcut-early-all", *LANES, usual=ONCE)
@mistake(usual=each(LANES))
def shortcut_early(rules: Rules, *corners: Square) -> Rules:
    before = {RING[RING.index(corner) - 1]: corner for corner in corners}
    keys = [(origin, die) for origin in before for die in FACES[1:]]
    moves = {(at, die): (steps_from(rules, before[at], die - 1),) for at, die in keys}
    return with_options(rules, moves)


@mistake(usual=each(LANES, SQUARES[1:]), rare=each(NEXT, [*SHORTCUTS.values(), SHARED[0]]))
def shortcut(rules: Rules, origin: Square, to: Square) -> Rules:
    added = {at: reached(rules, at, to) for at in copies(origin).intersection(rules.arrows)}
    return redrawn(rules, {}, {**rules.shortcuts, **added})


@mistake("shortcut-inner-30", "inner-30", "ring-30", known=ONCE)
@mistake(known=permutations(LANES, 2))
def shortcut_wrong_lane(rules: Rules, corner: Square, other: Square) -> Rules:
    return shortcut(rules, corner, SHORTCUTS[other])


@mistake(usual=each(LANES, [square for square in RING if square not in LANES]))
def shortcut_moved(rules: Rules, corner: Square, square: Square) -> Rules:
    return shortcut(shortcut_missing(rules, corner), square, SHORTCUTS[corner])


@mistake(known=ONCE)
def shortcut_inner_30_no_loop(rules: Rules) -> Rules:
    """Give the inner 30 the ring's shortcut, and refuse a 5 from there.

    A 5 would lead back to the inner 30, where many programs let the piece block itself.
    """
    return refusing(shortcut_wrong_lane(rules, "inner-30", "ring-30"), "inner-30", 5)
