"""What a check asks of whoever explains. It is handed these functions, and imports none."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from oracle.dice import Dice
from reports.explanations import Diagnosis, Explanation, Lead, Trace
from reports.findings import Result
from texts.words import Message
from yutnori.checking.history import History
from yutnori.checking.inputs import Inputs
from yutnori.checking.more import RunMore
from yutnori.running.solvers import Solver


@dataclass(frozen=True)
class Screening:
    """What traces showed of a solver that is too slow to run on all the inputs."""

    stands_in: bool = False  # They rule out every known mistake, as the core inputs would.
    trace: Trace | None = None
    notes: tuple[Message, ...] = ()
    evidence: object = None  # The explainer gets it back, so that it traces nothing twice.


@dataclass(frozen=True)
class Explained:
    """What was found out about a failure. The verdict comes from the runs alone."""

    cause: Message | None = None  # What to fix first, where that is not a rule.
    notes: tuple[Message, ...] = ()
    explanation: Explanation | None = None
    diagnosis: Diagnosis | None = None
    leads: tuple[Lead, ...] = ()
    trace: Trace | None = None
    shows_a_play: bool = True  # Not where the failure lies in input, output or time.

    def added_to(self, result: Result) -> Result:
        return replace(
            result,
            cause=self.cause,
            notes=(*self.notes, *result.notes),
            explanation=self.explanation,
            diagnosis=self.diagnosis,
            leads=self.leads,
            trace=self.trace,
            play=result.play if self.shows_a_play else (),
        )


UNSCREENED = Screening()
Screen = Callable[[Solver, History, RunMore], Screening]
Explain = Callable[[Solver, History, RunMore, Inputs, Screening], Explained]


@dataclass(frozen=True)
class Explainer:
    screen: Screen
    explain: Explain | None  # Without it, a failure is only shrunk.
    # It returns whether an explanation gives these answers too.
    predicts: Callable[[Explanation, Mapping[Dice, int]], bool]
    excuses: tuple[Message, ...] = ()  # Why there is no `explain`, unless the user asked for none.
