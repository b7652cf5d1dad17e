"""What an explanation suggests of the source: which numbers may be wrong, and what is right."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from oracle.board import FINISH, NUMBERED, RING, SHORTCUTS, START, Square, number, real
from oracle.mistakes import Mistake
from oracle.rules import LANED
from reports.findings import Explanation
from yutnori.languages.syntax import ASSIGNMENT, INDEXED, LIST, Parsed, part, parts, value
from yutnori.repairing.places import Places

NEAR = 2.0


@dataclass(frozen=True)
class Clues:
    kinds: frozenset[str]  # Of its mistakes, with "" for a fault that has no name.
    changes: frozenset[tuple[int, int]]  # A number that the source may have, and the right one.
    scores: frozenset[int]  # Of the squares that are involved.
    numbers: frozenset[int]  # What the source may call them.
    arrows: frozenset[tuple[int, int]]  # And the two ends of a shortcut that it lacks.
    places: Places

    def is_near(self, line: int) -> bool:
        """With no trace, any line may be."""
        return not self.places.lines or self.places.cost(line) < NEAR


def _scored(program: Parsed) -> Iterator[tuple[int, int]]:
    """Pairs of an index and a score, from whatever looks like the program's table of scores."""
    scores = {number(each) for each in NUMBERED}
    for table in program.every(LIST):
        rows = [parts(row) if row.type in LIST else [row] for row in parts(table)]
        for column in zip(*rows, strict=False):
            found = [value(each) for each in column]
            if len(scores.intersection(found)) > 20 and 38 in found:
                yield from ((i, each) for i, each in enumerate(found) if each is not None)
    for assignment in program.every(ASSIGNMENT):
        left, right = part(assignment, "left"), part(assignment, "right")
        if left and right and left.type in INDEXED and (score := value(right)) in scores:
            index = parts(left)[-1]
            place = value(index if not parts(index) else parts(index)[0])
            yield from [(place, score)] if place is not None and score is not None else []


def _aliases(program: Parsed) -> dict[Square, set[int]]:
    by_score = defaultdict(set)
    for index, score in _scored(program):
        by_score[score].add(index)
    aliases = {square: {number(square), *by_score[number(square)]} for square in NUMBERED}
    for index, square in enumerate(RING, 1):
        aliases[square].add(index)
    return aliases | {START: {0}, FINISH: {21, 32, 41, 42, -1, *by_score[0]}}


def clues_from(explanation: Explanation | None, program: Parsed, places: Places) -> Clues:
    aliases, found = _aliases(program), explanation.parts if explanation else ()
    changes: set[tuple[int, int]] = set()
    arrows: set[tuple[int, int]] = set()
    for id in (id for each in found for id in (each.id, *each.same_as)):
        mistaken = Mistake.parse(id).apply(LANED)
        changes |= {(mistaken.pieces, LANED.pieces), (mistaken.dice_used, LANED.dice_used)}
        for corner in SHORTCUTS.keys() - mistaken.shortcuts.keys():
            # The squares off the ring are most often numbered from 21 on.
            arrows |= set(product(aliases[corner], aliases[SHORTCUTS[corner]] | set(range(21, 33))))
        moved = {(new, LANED.arrows[at]) for at, new in mistaken.arrows.items()}
        moved |= {(new, SHORTCUTS[at]) for at, new in mistaken.shortcuts.items() if at in SHORTCUTS}
        moved |= set(
            product(mistaken.shortcuts.keys() - SHORTCUTS, SHORTCUTS - mistaken.shortcuts.keys())
        )
        redrawn = any(a != b for a, b in moved)
        for key, rights in LANED.options.items():
            for right, wrong in product(rights, mistaken.options[key]):
                if wrong.to == right.to:
                    changes.add((wrong.score, right.score))
                elif not redrawn:
                    moved.add((wrong.to, right.to))
        for a, b in moved:
            changes |= set(product(aliases[real(a)], aliases[real(b)]) if a != b else ())
    few = [square for each in found if len(each.squares) < 8 for square in each.squares]
    few += [each.seen.play[-1].to for each in places.located if each.seen and not each.mistake]
    kinds = [*(each.kind for each in found), *(each.kind for each in places.located)]
    return Clues(
        frozenset(kinds + [""] * (not explanation or not explanation.exact)),
        frozenset((a, b) for a, b in changes if a != b),
        frozenset(map(number, few)),
        frozenset(alias for square in few for alias in aliases[square]),
        frozenset(arrows),
        places,
    )
