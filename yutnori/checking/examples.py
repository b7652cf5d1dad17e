"""The process in which Hypothesis draws a check's dice. It starts in a temporary folder."""

import gc
import hashlib
from pathlib import Path

import hypothesis
from hypothesis import configuration

from oracle.dice import Dice
from oracle.strategies import dice


def draw(count: int, seed: int, batch: int) -> list[Dice]:
    """Return `count` inputs, which depend only on the seed and the number of the batch."""
    drawn: list[Dice] = []

    # Everything that the CI variable would change is set here.
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=count,
        phases=[hypothesis.Phase.generate],
        database=None,
        deadline=None,
        derandomize=False,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.seed(int.from_bytes(hashlib.sha256(f"{seed} {batch}".encode()).digest()))
    @hypothesis.given(dice())
    def collect(example: Dice) -> None:
        drawn.append(example)

    collect()
    return drawn


def main(count: int, seed: int, batch: int) -> None:
    gc.freeze()  # Hypothesis collects garbage, and would walk all that it imported each time.
    configuration.set_hypothesis_home_dir(Path.cwd())
    lines = ("".join(map(str, example)) for example in draw(count, seed, batch))
    Path("drawn").write_text("\n".join(lines))
