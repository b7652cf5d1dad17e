"""Cut a text that passes down to the changes that matter. It works on texts and tests alone."""

from collections.abc import Callable

from yutnori.checking.reducing import reduced
from yutnori.repairing import patches

Test = Callable[[bytes], bool]


def _undone(original: bytes, text: bytes, hunks: list[patches.Hunk], passes: Test) -> bytes:
    def are_enough(kept: list[patches.Hunk]) -> bool:
        return bool(kept) and passes(patches.applied(original, text, kept))

    return patches.applied(original, text, reduced(hunks, are_enough))


def minimal(original: bytes, text: bytes, passes: Test) -> bytes:
    """Undo hunks, and then lines, for as long as the text passes."""
    text = _undone(original, text, patches.hunks(original, text), passes)
    return _undone(original, text, patches.line_changes(original, text), passes)


def shortest_patch(
    original: bytes, text: bytes, passes_known: Test, passes_all: Test
) -> bytes | None:
    """Return the shortest version of the text that passes the whole check, or None.

    `passes_known` is the quick test: it runs the inputs that some version has failed, in
    `passes_all` too. So a change that was undone too soon is kept the next time round.
    """
    while text != original and passes_known(text):
        shortest = minimal(original, text, passes_known)
        if passes_all(shortest):
            return shortest
        if shortest == text:
            break
    return None
