"""The kinds of edit that the languages share, and the order in which to try their edits."""

from collections.abc import Callable, Iterator

from yutnori.languages.syntax import Parsed
from yutnori.repairing import conditions, lanes, numbers, statements
from yutnori.repairing.clues import Clues
from yutnori.repairing.edits import Edit

Kind = Callable[[Parsed, Clues], Iterator[Edit]]

BLOCKS = {"missed-collision", "false-collision"}
# Each with the kinds of mistake that it often mends. "" stands for a fault that has no name.
KINDS: dict[Kind, set[str]] = {
    statements.statement_removed: {"", "move", "search", *BLOCKS},
    conditions.condition_dropped: {"", "move", "search", *BLOCKS},
    conditions.refusal_copied: {"passing", "search"},
    conditions.guard_added: {"passing", "missed-collision"},
    conditions.condition_added: {"passing", *BLOCKS},
    conditions.operator_changed: {"", "move", "passing", "pieces", "other", *BLOCKS},
    lanes.squares_compared: BLOCKS,
    lanes.lanes_joined: {"missed-collision"},
    numbers.number_replaced: {"", "score", "move", "pieces", "other", *BLOCKS},
    numbers.numbers_swapped: {"score", "move"},
    numbers.number_added: {"", "pieces", "score", "move", *BLOCKS},
    statements.jump_changed: {"", "score", "search"},
    statements.undo_added: {"", "search", "missed-collision"},
    statements.statement_added: {"move"},
    statements.step_counted: {"move"},
}
UNSUITED = 3.0
MOST = 2000


def candidates(program: Parsed, clues: Clues) -> list[Edit]:
    """The cheapest first. An edit that the explanation spells out is cheap wherever it lies."""
    found = []
    for kind, suits in KINDS.items():
        for each in kind(program, clues):
            line = program.data.count(b"\n", 0, each.changes[0].start) + 1
            distance = min(clues.places.cost(line, suits), clues.places.cost(line) + 2)
            distance /= 4 if each.cost < -1 else 1
            unsuited = 0 if clues.kinds & suits else UNSUITED
            found.append(each._replace(cost=each.cost + distance + unsuited))
    cheapest: dict[object, Edit] = {}
    for each in sorted(found, key=lambda each: each.cost):
        cheapest.setdefault(each.changes, each)
    return list(cheapest.values())[:MOST]
