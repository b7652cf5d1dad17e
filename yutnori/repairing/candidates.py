"""Which edits to try, given the clues that the explanation found."""

from collections.abc import Iterable

from yutnori.explaining.entrance import Clues
from yutnori.languages.edits import Edit
from yutnori.repairing import additions, changes

MOST = 400  # Edits of one kind. They all go into one build, and each costs a run.


def _size(edit: Edit, data: bytes) -> int:
    """Count the characters that the edit adds, so that removing comes first.

    All numbers count alike, so that they keep their order, the nearest first.
    """
    if edit.text.isdigit():
        return 1
    old = data[edit.start : edit.end].decode()
    return len(edit.text.replace(old, "", 1).strip())


def edits_for(clues: Clues) -> list[Edit]:
    """Return the edits to try, the shortest first."""
    program = clues.program

    def shortest(edits: Iterable[Edit]) -> list[Edit]:
        new = (edit for edit in edits if edit.applied_to(program.data) != program.data)
        return sorted(dict.fromkeys(new), key=lambda edit: _size(edit, program.data))

    kinds: list[Iterable[Edit]] = [
        [edit for node in clues.suspects for edit in kind(program, node)] for kind in changes.KINDS
    ]
    if clues.total:
        kinds.append(additions.guard_added(program, clues.total, clues.board))
    kinds.append(additions.lanes_joined(program, clues.board))
    return shortest(edit for kind in kinds for edit in shortest(kind)[:MOST])
