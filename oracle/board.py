"""The 33 squares and the arrows between them.

A square is named by its side and number, such as `ring-16` or `inner-16`. A mistaken board may
hold several copies of one square, named like `inner-25@ring-10`: the 25 of the lane that leaves
the ring at 10.
"""

from collections.abc import Mapping
from functools import cache
from itertools import pairwise

Square = str

START, FINISH, FORTY = "start", "finish", "ring-40"
RING = tuple(f"ring-{number}" for number in range(2, 41, 2))
SHARED = ("inner-25", "inner-30", "inner-35", FORTY)
LANES = {
    "ring-10": ("inner-13", "inner-16", "inner-19"),
    "ring-20": ("inner-22", "inner-24"),
    "ring-30": ("inner-28", "inner-27", "inner-26"),
}

NEXT = dict(pairwise((START, *RING, FINISH))) | {
    square: following for lane in LANES.values() for square, following in pairwise(lane + SHARED)
}
SHORTCUTS = {corner: lane[0] for corner, lane in LANES.items()}
SQUARES = (*NEXT, FINISH)
NUMBERED = SQUARES[1:-1]

# The same board as many programs type it: each shortcut has its own copy of the shared squares.
LANED_NEXT = NEXT | {
    square: following
    for corner, lane in LANES.items()
    for square, following in pairwise(
        [lane[-1], *(f"{shared}@{corner}" for shared in SHARED), FINISH]
    )
}
# For boards on which finished pieces stand in different places.
FINISHES = (FINISH, *(f"{FINISH}@{place}" for place in range(1, 20)))


def real(square: Square) -> Square:
    """Return the square of the true board that this one is, or is a copy of."""
    return square.partition("@")[0]


def number(square: Square) -> int:
    return int(real(square).partition("-")[2] or 0)


def lanes_to(square: Square) -> list[str]:
    """Return the lanes that lead to a shared square. A shortcut is named by its corner."""
    return ["ring", *LANES] if square == FORTY else list(LANES)


COPIES = [f"{square}@{lane}" for square in SHARED for lane in lanes_to(square)]


def lane_of(square: Square) -> str:
    """Return the lane along which a piece leaves this square, on the board with copies."""
    own = (corner for corner, lane in LANES.items() if square == corner or square in lane)
    return square.partition("@")[2] or next(own, "ring")


def copy_in(square: Square, lane: str) -> Square:
    return f"{square}@{lane}" if square in SHARED and lane != "ring" else square


@cache
def copies(name: str) -> frozenset[Square]:
    """Return the squares that a name in a mistake stands for.

    `inner-25` means every copy of that square, and `ring-40@ring` only the ring's copy.
    """
    if "@" in name:
        return frozenset([name.removesuffix("@ring")])
    return frozenset(laned for laned in (*LANED_NEXT, *FINISHES) if real(laned) == name)


TWIN = {a: b for a in NUMBERED for b in NUMBERED if a != b and number(a) == number(b)}


def path(
    square: Square,
    steps: int,
    arrows: Mapping[Square, Square] = NEXT,
    shortcuts: Mapping[Square, Square] = SHORTCUTS,
) -> list[Square]:
    """Return the squares that a piece enters, in order: fewer than `steps` on an overshoot."""
    entered: list[Square] = []
    while len(entered) < steps and not square.startswith(FINISH):
        square = shortcuts[square] if square in shortcuts and not entered else arrows[square]
        entered.append(square)
    return entered


def near(square: Square) -> list[Square]:
    """Return the squares that a typo in this square's arrow would probably lead to."""
    place = SQUARES.index(square)
    return list(dict.fromkeys([*path(square, 3), *SQUARES[max(place - 2, 0) : place + 4], FINISH]))
