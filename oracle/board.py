"""The 33 squares and the arrows between them.

A square is named by its side and number, such as `ring-16` or `inner-16`. A mistaken board may
hold several copies of one square, named like `inner-25@10`.
"""

from collections.abc import Mapping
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


def real(square: Square) -> Square:
    """The square of the true board that this one is, or is a copy of."""
    return square.partition("@")[0]


def number(square: Square) -> int:
    return int(real(square).partition("-")[2] or 0)


TWIN = {a: b for a in NUMBERED for b in NUMBERED if a != b and number(a) == number(b)}


def path(
    square: Square,
    steps: int,
    arrows: Mapping[Square, Square] = NEXT,
    shortcuts: Mapping[Square, Square] = SHORTCUTS,
) -> list[Square]:
    """The squares that a piece enters, in order. It is shorter than `steps` on an overshoot."""
    entered: list[Square] = []
    while len(entered) < steps and square != FINISH:
        square = shortcuts[square] if square in shortcuts and not entered else arrows[square]
        entered.append(square)
    return entered
