"""What the pytest plugin tells `assert_agrees` about the run that it is part of.

Every pytest run in the environment loads this, so it imports nothing that is slow.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from yutnori.pytest_report import Recorder


@dataclass
class PytestRun:
    hypothesis_seed: str | None = None  # As given to --hypothesis-seed.
    recorder: Recorder | None = None  # None unless a report was asked for.


# The innermost run comes last, since a test may call `pytest.main`. The first stands for no run.
RUNS = [PytestRun()]
