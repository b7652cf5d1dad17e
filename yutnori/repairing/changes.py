"""Edits of code that is there and wrong. Each kind is given a node that the mutants point to."""

from collections.abc import Iterator

from tree_sitter import Node

from yutnori.languages import syntax as s
from yutnori.languages.edits import Edit, removed, replaced
from yutnori.languages.syntax import Parsed, operands, part, text, value
from yutnori.repairing import conditions


def _branch_of(node: Node) -> Node | None:
    """Return the `if` in whose condition the node is."""
    branch = s.around(node, {"if_statement", "elif_clause"})
    condition = branch and part(branch, "condition")
    return branch if condition and s.contains(condition, node.start_byte) else None


def statement_removed(program: Parsed, node: Node) -> Iterator[Edit]:
    statement = node if node.type == "expression_statement" else _branch_of(node)
    if statement and statement.type != "elif_clause" and not part(statement, "alternative"):
        yield removed(program, statement)


def number_replaced(program: Parsed, node: Node) -> Iterator[Edit]:
    """A number gets every value that the board or the program has, the nearest first."""
    if (old := value(node)) is not None:
        typed = {n for literal in program.every(s.NUMBER) if (n := value(literal)) is not None}
        numbers = sorted({*range(-1, 42), *typed, old - 1, old + 1}, key=lambda n: abs(n - old))
        before = program.data[: node.start_byte].rstrip()
        for new in numbers[:60]:
            edit, sign = replaced(node, str(new), "number"), node.prev_sibling
            if new == 0 and sign and text(sign) in ("+", "-") and sign.prev_sibling:
                edit = edit._replace(start=sign.prev_sibling.end_byte, text="")  # Not `n - 0`.
            elif new < 0 and (turned := {b"+": "-", b"-": "+"}.get(before[-1:])):
                gap = program.data[len(before) : node.start_byte].decode()
                edit = edit._replace(start=len(before) - 1, text=f"{turned}{gap}{-new}")
            yield edit


def condition_added(program: Parsed, node: Node) -> Iterator[Edit]:
    branch = _branch_of(node)
    if not (branch and (whole := part(branch, "condition"))) or s.bare(whole) != node:
        return
    both, either, said = program.syntax.both, program.syntax.either, text(node)
    joined_by = {text(operator) for _, operator, _ in operands(node)}
    own = s.names(node) & set(program.locals_at(node, node.start_byte))
    about = [*sorted(own), *(text(place) for place in s.inside(node, s.PLACE))]
    for test, opposite in conditions.candidates(program, about[: conditions.SUBJECTS]):
        if conditions.is_readable(test) and conditions.can_be_used(program, test, node):
            for new, word, other in (opposite, both, either), (test, either, both):
                old = f"({said})" if other in joined_by else said
                yield replaced(node, f"{new} {word} {old}", "expression")


# A kind is kept only if its edit was the patch of some public program.
KINDS = statement_removed, number_replaced, condition_added
