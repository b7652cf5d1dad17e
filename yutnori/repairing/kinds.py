"""The kinds of edit that the languages share, and the order in which to try their edits."""

from collections.abc import Callable, Iterator

from yutnori.languages.syntax import Parsed
from yutnori.repairing import conditions, numbers, statements
from yutnori.repairing.clues import Clues
from yutnori.repairing.edits import Edit

BLOCKS = {"missed-collision", "false-collision"}
# Each with the kinds of mistake that it often mends.
KINDS: dict[Callable[[Parsed, Clues], Iterator[Edit]], set[str]] = {
    numbers.number_replaced: {"score", "move", "pieces", "other", *BLOCKS},
    numbers.numbers_swapped: {"score", "move"},
    numbers.number_added: {"pieces", "score", "move", *BLOCKS},
    conditions.operator_changed: {"move", "passing", "pieces", "other", *BLOCKS},
    conditions.condition_dropped: {"passing", "move", "search", *BLOCKS},
    conditions.guard_added: {"passing", "missed-collision"},
    conditions.condition_added: {"passing", "move", *BLOCKS},
    statements.jump_changed: {"score", "search", "passing", "move", *BLOCKS},
    statements.undo_added: {"search", *BLOCKS},
    statements.statement_added: {"move"},
    statements.step_counted: {"move"},
    statements.variable_replaced: {"search", "score", *BLOCKS},
}
UNSUITED = 3.0
MOST_OF_A_KIND = 900  # More would make the one build slow. Numbers cost it nothing.


def candidates(program: Parsed, clues: Clues) -> list[Edit]:
    costs: dict[object, Edit] = {}
    for kind, suits in KINDS.items():
        more = UNSUITED if clues.kinds and not clues.kinds & suits else 0
        found = sorted(kind(program, clues), key=lambda each: each.cost)
        for each in found if kind is numbers.number_replaced else found[:MOST_OF_A_KIND]:
            costs.setdefault(each.changes, each._replace(cost=each.cost + more))
    return sorted(costs.values(), key=lambda each: each.cost)
