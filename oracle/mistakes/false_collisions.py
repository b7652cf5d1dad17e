"""A move is refused because of a piece that is not in its way."""

from collections.abc import Collection
from itertools import combinations, permutations

from oracle.board import (
    FINISH,
    FINISHES,
    FORTY,
    LANES,
    NUMBERED,
    SQUARES,
    START,
    TWIN,
    Square,
    copies,
    copy_in,
    lane_of,
    lanes_to,
    number,
    path,
    real,
)
from oracle.mistakes import changes
from oracle.mistakes.changes import blocking, each_option, on_board, onto, refusing
from oracle.mistakes.mistake import ONCE, Family, each
from oracle.rules import LANED, Option, Rules

mistake = Family("false-collisions", "false-collision")
# The inner 30 is the only twin that several lanes lead to.
THIRTIES = each(["ring-30"], [copy_in("inner-30", corner) for corner in LANES])
SIDES = [tuple(at for at in TWIN if at.startswith(side)) for side in ("inner", "ring")]
THIRTIES_BY_LANE = each(["ring-30"], ["inner-30"], LANES)


@mistake("some-twins-block", known=[("ring-22", "ring-24", "ring-26", "ring-28")])
@mistake("all-twins-block", *TWIN, known=ONCE)
@mistake(known=[(square,) for square in TWIN if square.startswith("ring")])
def twins_block(rules: Rules, *squares: Square) -> Rules:
    for square in squares:
        rules = block_each_other(rules, square, TWIN[square])
    return rules


@mistake("finish-holds-one", FINISH, FINISH, known=ONCE)
@mistake(
    usual=[*THIRTIES, *(pair[::-1] for pair in THIRTIES)],
    rare=[(standing, to) for standing, to in permutations(SQUARES, 2) if to != START],
)
@mistake("twin-blocks", known=[(twin, square) for square, twin in TWIN.items()])
def blocks(rules: Rules, standing: Square, to: Square) -> Rules:
    return onto(rules, copies(to), blocking(on_board(rules, standing)))


@mistake(usual=THIRTIES, rare=combinations(NUMBERED, 2))
def block_each_other(rules: Rules, one: Square, other: Square) -> Rules:
    return blocks(blocks(rules, one, other), other, one)


@mistake(usual=[*SIDES, *(tuple(at for at in side if number(at) != 30) for side in SIDES)])
def twins_block_one_way(rules: Rules, *standing: Square) -> Rules:
    for square in standing:
        rules = blocks(rules, square, TWIN[square])
    return rules


@mistake("overshoot-blocked", 1, usual=ONCE)
@mistake("exact-finish-blocked", 0, usual=ONCE)
def finishing_blocked(rules: Rules, overshooting: int) -> Rules:
    def option(_: Square, over: int) -> Option:
        return Option(FINISH, 0, frozenset([FINISH] if bool(over) == overshooting else []))

    return changes.ending(rules, option)


@mistake("all-twins-block-self", *TWIN, known=ONCE)
@mistake("thirties-block-self", "ring-30", known=ONCE)
def twins_block_self(rules: Rules, *squares: Square) -> Rules:
    """Make twins block each other, and refuse the move from one 30 to the other.

    A program that also tests the moving piece never allows that move.
    """
    return refusing(twins_block(rules, *squares), "ring-30", 5)


def _blocks_from(rules: Rules, standing: Square, to: Square, origins: Collection[Square]) -> Rules:
    change = blocking(on_board(rules, standing))
    return each_option(
        rules, lambda at, _, o: change(o) if real(o.to) == to and at in origins else o
    )


@mistake(known=THIRTIES_BY_LANE)
def twin_blocks_from_lane(rules: Rules, standing: Square, to: Square, corner: Square) -> Rules:
    return _blocks_from(rules, standing, to, LANES[corner])


@mistake(known=THIRTIES_BY_LANE)
def twin_blocks_by_lane(rules: Rules, standing: Square, to: Square, corner: Square) -> Rules:
    return _blocks_from(rules, standing, to, [corner, *LANES[corner]])


@mistake(known=ONCE, by_lane=True)
def thirties_block_across_lanes(rules: Rules) -> Rules:
    """Make the two 30s block each other, except for a piece that took the shortcut at 30.

    With a list per lane, the ring's 30 often heads its shortcut's list, so the two are told apart
    there.
    """
    for corner in "ring-10", "ring-20":
        rules = block_each_other(rules, "ring-30", copy_in("inner-30", corner))
    return rules


@mistake(known=each([0, 1]), by_lane=True)
def thirties_block_within_lane(rules: Rules, itself: int) -> Rules:
    rules = block_each_other(rules, "ring-30", copy_in("inner-30", "ring-30"))
    return refusing(rules, "ring-30", 5) if itself else rules


@mistake(usual=each(range(3)), by_lane=True)
def same_index_blocks(rules: Rules, layout: int) -> Rules:
    """Make squares block each other if they have the same index in their lanes' lists.

    By `layout`, a shortcut's list begins on the start (0), on its corner (1), or after the corner
    (2).
    """
    index = {square: i for i, square in enumerate(path(START, 20), 1)}
    for corner in LANES:
        first = (index[corner] + 1, 1, 0)[layout]
        index |= {at: i for i, at in enumerate(path(corner, 8, LANED.arrows)[:-1], first)}
    index |= dict.fromkeys(LANES, 0) if layout == 1 else {}
    for place in set(index.values()):
        alike = frozenset(square for square in index if index[square] == place)
        rules = onto(rules, alike, blocking(alike))
    return rules


@mistake(known=each([0, 1]), by_lane=True)
def overshoots_block(rules: Rules, within_a_lane: int) -> Rules:
    def finish(origin: Square, over: int) -> Option:
        place = FINISHES[over + 5 * lanes_to(FORTY).index(lane_of(origin)) * within_a_lane]
        return Option(place, 0, frozenset([place]))

    places = FINISHES[1 : 20 if within_a_lane else 5]
    return changes.ending(changes.with_finishes(rules, places), finish)


@mistake(known=ONCE)
def no_jumping(rules: Rules) -> Rules:
    def passed(origin: Square, die: int) -> frozenset[Square]:
        return changes.named(*map(real, path(origin, die, rules.arrows))).intersection(rules.arrows)

    return each_option(rules, lambda at, die, option: blocking(passed(at, die))(option))


@mistake()  # Too many to list: an explanation tries those that would refuse a play that is missed.
def entry_blocked(rules: Rules, origin: Square, die: int, standing: Square) -> Rules:
    return changes.in_entry(rules, origin, die, blocking(on_board(rules, standing)))
