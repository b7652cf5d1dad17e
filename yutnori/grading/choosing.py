"""Which of a student's files is the program, judged only by what each does when it runs.

Whether an answer is right plays no part. Otherwise a wrong solution would lose to a copy of
someone else's, or to a script that prints a sample's answer.
"""

from collections.abc import Callable, Sequence

from oracle.dice import SAMPLES, Dice
from yutnori.running.solvers import Source

# Runs a program, and returns the number that it printed for each input that it read.
Answers = Callable[[Source, Sequence[Dice]], dict[Dice, int]]


def answering(
    candidates: Sequence[Source], common: Sequence[Dice], answers: Answers
) -> list[Source]:
    """Return the candidates that could be the program. The choice is settled if there is one."""
    on_samples = {candidate.path: answers(candidate, SAMPLES) for candidate in candidates}
    found = [candidate for candidate in candidates if on_samples[candidate.path]]
    varying = [solver for solver in found if len(set(on_samples[solver.path].values())) > 1]
    found = varying or found

    def only_wraps(outer: Source, inner: Source) -> bool:
        """Return whether `outer` imports `inner` and changes none of its answers.

        The samples cannot tell, since a later version may import an earlier one and correct it.
        """
        return (
            inner.path in outer.files
            and outer.path not in inner.files
            and on_samples[outer.path] == on_samples[inner.path]
            and answers(outer, common) == answers(inner, common)
        )

    return [outer for outer in found if not any(only_wraps(outer, inner) for inner in found)]
