"""The value that explaining returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from yutnori.checking.explainer import Explained
from yutnori.checking.history import History
from yutnori.explaining.evidence import Evidence
from yutnori.explaining.faults import Fault
from yutnori.explaining.mutating.locating import Experiment


@dataclass(frozen=True)
class Analysis(Explained):
    """An explanation with what it rests on, so that a repair need not find that out again."""

    runs: History | None = None  # Those that the faults rest on, which may be of a copy.
    has_own_way: bool = False  # It reads a file, or prints more than the answer.
    # Only this package reads the rest.
    faults: Sequence[Fault] = ()
    evidence: Evidence = field(default_factory=Evidence)
    experiment: Experiment = field(default_factory=Experiment)
