"""What a check asks of whoever explains. It is handed these functions, and imports none."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from oracle.dice import Dice
from reports.findings import Explanation, Result, Trace
from reports.words import Message
from yutnori.checking.inputs import Inputs
from yutnori.checking.log import Log


@dataclass(frozen=True)
class Screening:
    """What traces showed of a solver that is too slow to run on all the inputs."""

    stands_in: bool = False  # They rule out every known mistake, as the core inputs would.
    trace: Trace | None = None
    notes: tuple[Message, ...] = ()
    evidence: object = None  # The explainer gets it back, so that it traces nothing twice.


UNSCREENED = Screening()
Screen = Callable[[Log], Screening]


@dataclass(frozen=True)
class Explainer:
    screen: Screen
    # It returns the result of a solver that has failed. Without it, the failure is only shrunk.
    explain: Callable[[Log, Inputs, Screening], Result] | None
    # It returns whether an explanation gives these answers too.
    predicts: Callable[[Explanation, Mapping[Dice, int]], bool]
