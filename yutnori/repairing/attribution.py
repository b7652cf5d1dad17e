"""Find out which change of a patch removes which mistake."""

from collections.abc import Callable, Mapping, Sequence

from oracle.dice import Dice
from oracle.rules import total
from reports.explanations import Explanation
from yutnori.repairing import patches

MOST_HUNKS = 8  # Each costs a build.
Answers = Callable[[bytes, Sequence[Dice]], Mapping[Dice, int]]


def mistakes_removed(
    original: bytes, patched: bytes, explanation: Explanation | None, answers: Answers
) -> tuple[tuple[str, ...], ...]:
    """Return, for each hunk, the mistakes whose wrong answers come back when it is undone."""
    hunks = patches.hunks(original, patched)
    if not (explanation and explanation.exact) or len(hunks) > MOST_HUNKS:
        return ()
    if len(hunks) == 1:
        return (tuple(part.id for part in explanation.parts),)
    scenes = {part.id: part.scene for part in explanation.parts if part.scene}
    removed = []
    for hunk in hunks:
        undone = patches.applied(original, patched, [other for other in hunks if other != hunk])
        given = answers(undone, [scene.dice for scene in scenes.values()]) if scenes else {}
        back = [
            id for id, scene in scenes.items() if given.get(scene.dice) == total(scene.mistaken)
        ]
        removed.append(tuple(back))
    return tuple(removed)
