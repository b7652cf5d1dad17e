"""The process in which Hypothesis draws a check's dice. It starts in a temporary folder."""

import hashlib
from pathlib import Path

import hypothesis
from hypothesis import configuration

from oracle.dice import Dice
from oracle.strategies import dice


def draw(count: int, seed: int) -> list[Dice]:
    """Return `count` different inputs, which depend only on the seed."""
    drawn: dict[Dice, None] = {}

    # Everything that the CI variable would change is set here.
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

    attempt = 0
    while len(drawn) < count:
        digest = hashlib.sha256(f"{seed} {attempt}".encode()).digest()
        hypothesis.seed(int.from_bytes(digest))(collect)()
        attempt += 1
    return list(drawn)[:count]


def main(count: int, seed: int) -> None:
    configuration.set_hypothesis_home_dir(Path.cwd())
    inputs = draw(count, seed)
    Path("drawn").write_text("\n".join("".join(map(str, each)) for each in inputs))
