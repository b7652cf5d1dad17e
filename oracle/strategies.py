"""Dice from Hypothesis."""

from hypothesis import strategies as st

from oracle.dice import FACES, LENGTH, Dice


def _ten(faces: tuple[int, ...]) -> st.SearchStrategy[Dice]:
    return st.tuples(*[st.sampled_from(faces)] * LENGTH)


@st.composite
def _runs(draw: st.DrawFn) -> Dice:
    dice: list[int] = []
    while len(dice) < LENGTH:
        dice += [draw(st.sampled_from(FACES))] * draw(st.integers(1, 6))
    return tuple(dice[:LENGTH])


def dice() -> st.SearchStrategy[Dice]:
    """Return a strategy for dice that are uniform, in runs, mostly high or mostly low.

    Pieces finish and collide far more often under the last three.
    """
    return st.one_of(
        _ten(FACES), _runs(), _ten((1, 2, 3, 4, 4, *[5] * 7)), _ten((*[1] * 7, 2, 2, 3, 4, 5))
    )
