"""Dice from Hypothesis.

An input is made from one string of bytes. Hypothesis copies single choices from earlier examples,
so with a choice for each die it would often repeat an input, and take three times as long.
"""

from collections.abc import Callable
from functools import partial

from hypothesis import strategies as st

from oracle.dice import FACES, LENGTH, Dice

MOSTLY_HIGH = 1, 2, 3, 4, 4, 5, 5, 5, 5, 5, 5, 5
MOSTLY_LOW = 1, 1, 1, 1, 1, 1, 1, 2, 2, 3, 4, 5
LONGEST_RUN = 6  # Of equal dice.


def _face(faces: tuple[int, ...], byte: int) -> int:
    """Return a face that grows with the byte, so that Hypothesis shrinks towards low dice."""
    return faces[byte * len(faces) // 256]


def _one_by_one(faces: tuple[int, ...], data: bytes) -> Dice:
    return tuple(_face(faces, byte) for byte in data)


def _in_runs(data: bytes) -> Dice:
    dice: list[int] = []
    for byte in data:
        dice += [_face(FACES, byte)] * (1 + byte % LONGEST_RUN)
    return tuple(dice[:LENGTH])


_SHAPES: st.SearchStrategy[Callable[[bytes], Dice]] = st.sampled_from(
    [
        partial(_one_by_one, FACES),
        _in_runs,
        partial(_one_by_one, MOSTLY_HIGH),
        partial(_one_by_one, MOSTLY_LOW),
    ]
)
_BYTES = st.binary(min_size=LENGTH, max_size=LENGTH)


@st.composite
def dice(draw: st.DrawFn) -> Dice:
    """Return a strategy for dice that are uniform, in runs, mostly high or mostly low.

    Pieces finish and collide far more often under the last three.
    """
    # With `map`, Hypothesis would show a failing example as a call on the bytes, and not as dice.
    shape = draw(_SHAPES)
    return shape(draw(_BYTES))
