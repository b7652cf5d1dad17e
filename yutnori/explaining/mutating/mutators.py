"""The mutants of a program. Each changes one condition, statement or number."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from yutnori.languages import syntax as s
from yutnori.languages.edits import Edit, removed, replaced
from yutnori.languages.syntax import Parsed, conditions, text

Mutant = tuple[Node, Edit]
# The compiler must know the numbers in these.
_FIXED = {"array_declarator", "template_argument_list", "enumerator", "switch_label"}


def _conditions_forced(program: Parsed) -> Iterator[Mutant]:
    for node in conditions(program):
        yield from ((node, replaced(node, truth, "expression")) for truth in program.syntax.truth)


def _statements_skipped(program: Parsed) -> Iterator[Mutant]:
    for node in program.every({"expression_statement"}):
        yield node, removed(program, node)


def _can_be_switched(number: Node) -> bool:
    is_constant = re.match(r"[\w\s]*\b(const|constexpr)\b", text(s.around(number, s.DECLARATION)))
    is_label = number.parent and number.parent.type == "case_statement"
    return not (
        s.around(number, _FIXED) or is_label or (is_constant and not s.around(number, s.LIST))
    )


def _numbers_moved(program: Parsed) -> Iterator[Mutant]:
    """A bound may be too low or too high. For an entry of a table, any other value will do."""
    for node in sorted(program.every(s.NUMBER), key=lambda number: bool(s.around(number, s.LIST))):
        if (old := s.value(node)) is not None and _can_be_switched(node):
            for new in [old - 1 if old else 1] if s.around(node, s.LIST) else [old - 1, old + 1]:
                yield node, replaced(node, str(new), "number")


MUTATORS = _conditions_forced, _statements_skipped, _numbers_moved


def mutants(program: Parsed) -> dict[Edit, Node]:
    """Return each mutant's edit with the node that it changes. A budget cuts the last ones."""
    return {edit: node for mutator in MUTATORS for node, edit in mutator(program)}
