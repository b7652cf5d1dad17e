"""Dice from Hypothesis."""

import hashlib
import tempfile

import hypothesis
from hypothesis import configuration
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
    """Uniform, in runs, high or low: pieces finish and collide far more under the last three."""
    return st.one_of(
        _ten(FACES), _runs(), _ten((1, 2, 3, 4, 4, *[5] * 7)), _ten((*[1] * 7, 2, 2, 3, 4, 5))
    )


def draw(count: int, seed: int, shard: int) -> list[Dice]:
    """`count` different inputs, which depend on the seed and the shard alone."""
    drawn: dict[Dice, None] = {}

    # Everything that a user's profile or the CI variable would change is set here.
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=count + count // 4 + 10,
        phases=[hypothesis.Phase.generate],
        database=None,
        deadline=None,
        derandomize=False,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(dice())
    def collect(example: Dice) -> None:
        drawn[example] = None

    # Hypothesis keeps caches in the working directory, which is the user's.
    with tempfile.TemporaryDirectory(prefix="yutnori-") as scratch:
        configuration.set_hypothesis_home_dir(scratch)
        try:
            attempt = 0
            while len(drawn) < count:
                digest = hashlib.sha256(f"{seed} {shard} {attempt}".encode()).digest()
                hypothesis.seed(int.from_bytes(digest))(collect)()
                attempt += 1
        finally:
            configuration.set_hypothesis_home_dir(None)
    return list(drawn)[:count]
