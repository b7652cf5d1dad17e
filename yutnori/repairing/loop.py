"""The repair loop, on texts alone: keep the best edit and repeat, until the program passes."""

from collections.abc import Callable
from typing import NamedTuple

from yutnori.repairing import patches

MOST_EDITS = 6


class Step(NamedTuple):
    """A text with one more edit, which leaves fewer departures."""

    text: bytes
    is_progress: bool  # It adds no new departure.


class Repair(NamedTuple):
    text: bytes
    passes: bool  # If not, its edits only removed departures, and added none.


Test = Callable[[bytes], bool]


def minimal(original: bytes, text: bytes, passes: Test) -> bytes:
    """Undo each changed line that the text passes without."""
    for shorter in patches.each_undone(original, text):
        if shorter != original and passes(shorter):
            return minimal(original, shorter, passes)
    return text


def repaired(
    original: bytes, step_from: Callable[[bytes], Step | None], passes_known: Test, passes_all: Test
) -> Repair | None:
    """`passes_known` runs the inputs that some version has failed, in `passes_all` too."""
    text, progress, is_safe = original, None, True
    for _ in range(MOST_EDITS):
        if not (step := step_from(text)):
            break
        text, is_safe = step.text, is_safe and step.is_progress
        while passes_known(text):
            if passes_all(shortest := minimal(original, text, passes_known)):
                return Repair(shortest, passes=True)
            if shortest == text or passes_known(shortest):
                break
        if is_safe:
            progress = Repair(text, passes=False)
    return progress
