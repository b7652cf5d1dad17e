"""Two pieces can share a square."""

from itertools import combinations, combinations_with_replacement, permutations

from oracle.board import (
    FORTY,
    LANES,
    NUMBERED,
    RING,
    SHARED,
    START,
    Square,
    copies,
    copy_in,
    lanes_to,
)
from oracle.dice import FACES
from oracle.mistakes.changes import in_entry, landing_on, named, not_blocking, onto, unchecked
from oracle.mistakes.mistake import ONCE, Family, each
from oracle.rules import Rules

mistake = Family("missed-collisions", "missed-collision")
TWOS, THREES = list(combinations(SHARED, 2)), list(combinations(SHARED, 3))
STRETCHES = [
    (corner, *ends) for corner in LANES for ends in combinations_with_replacement(SHARED, 2)
]
IN_LANES = [(square, lane) for square in SHARED for lane in lanes_to(square)]


@mistake("no-collision-on", usual=[*TWOS, *THREES, SHARED])
@mistake("no-collisions", *NUMBERED, known=ONCE)
@mistake(known=each(NUMBERED))
def no_collision(rules: Rules, *squares: Square) -> Rules:
    return onto(rules, named(*squares), unchecked)


def _apart(rules: Rules, square: Square, *pairs: tuple[str, str]) -> Rules:
    """For each pair of lanes, let a piece from the first ignore one from the second on `square`."""
    for moving, standing in pairs:
        unseen = frozenset([copy_in(square, standing)])
        rules = onto(rules, [copy_in(square, moving)], not_blocking(unseen))
    return rules


@mistake("lanes-apart-on-three", known=THREES[1:], by_lane=True)
@mistake("lanes-apart-on-two", known=TWOS, by_lane=True)
@mistake(known=each(SHARED), by_lane=True)
@mistake("lanes-apart-inner", *SHARED[:-1], known=ONCE, by_lane=True)
@mistake("lanes-apart-all", *SHARED, known=ONCE, by_lane=True)
def lanes_apart(rules: Rules, *squares: Square) -> Rules:
    for square in squares:
        rules = _apart(rules, square, *permutations(lanes_to(square), 2))
    return rules


@mistake(usual=IN_LANES, by_lane=True)
@mistake("ring-apart", FORTY, "ring", known=ONCE, by_lane=True)
def lane_apart(rules: Rules, square: Square, lane: str) -> Rules:
    return _apart(rules, square, *(p for p in permutations(lanes_to(square), 2) if lane in p))


@mistake("ring-and-lane-apart", FORTY, "ring", known=each(LANES), by_lane=True)
@mistake(known=[(at, *two) for at in SHARED for two in combinations(LANES, 2)], by_lane=True)
def two_lanes_apart(rules: Rules, square: Square, one: str, other: str) -> Rules:
    return _apart(rules, square, (one, other), (other, one))


@mistake(known=each(SHARED, LANES), by_lane=True)
def lane_unchecked(rules: Rules, square: Square, lane: str) -> Rules:
    return _apart(lane_apart(rules, square, lane), square, (lane, lane))


@mistake(usual=each(LANES, SHARED[1:]), by_lane=True)
def lane_on_its_own(rules: Rules, corner: Square, up_to: Square) -> Rules:
    for square in SHARED[: SHARED.index(up_to) + 1]:
        rules = lane_apart(rules, square, corner)
    return rules


@mistake("lane-unseen", 0, usual=STRETCHES, by_lane=True)
@mistake("lane-blind", 1, usual=STRETCHES, by_lane=True)
def one_way(rules: Rules, it_moves: int, corner: Square, first: Square, last: Square) -> Rules:
    """Make a piece from one lane ignore the other lanes on a stretch, or make them ignore it."""
    for square in SHARED[SHARED.index(first) : SHARED.index(last) + 1]:
        others = [lane for lane in lanes_to(square) if lane != corner]
        rules = _apart(
            rules, square, *((corner, at) if it_moves else (at, corner) for at in others)
        )
    return rules


@mistake(usual=each(LANES), by_lane=True)
def forty_apart(rules: Rules, corner: Square) -> Rules:
    """Put all pieces in one lane from 25 on, except those that jump straight onto 40."""
    for square in SHARED[:-1]:
        rules = landing_on(rules, square, copy_in(square, corner))
    return lanes_apart(rules, FORTY)


@mistake(usual=[(at, a, b) for at, a in IN_LANES for b in lanes_to(at)], by_lane=True)
def lane_misses(rules: Rules, square: Square, moving: str, standing: str) -> Rules:
    return _apart(rules, square, (moving, standing))


@mistake(
    known=[SHARED, (*LANES, SHARED[0], FORTY), (*LANES, *SHARED)],
    usual=[RING, RING[:-1], NUMBERED[len(RING) :], NUMBERED[len(RING) - 1 :]],
)
def collisions_only_on(rules: Rules, *squares: Square) -> Rules:
    return onto(rules, named(*NUMBERED) - named(*squares), unchecked)


@mistake(usual=each([START, *LANES]), rare=each(NUMBERED))
def unchecked_from(rules: Rules, origin: Square) -> Rules:
    for die in FACES:
        rules = in_entry(rules, origin, die, unchecked)
    return rules


@mistake()
def entry_misses(rules: Rules, origin: Square, die: int, standing: Square) -> Rules:
    return in_entry(rules, origin, die, not_blocking(copies(standing)))
