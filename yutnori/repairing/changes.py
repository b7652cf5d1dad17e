"""Edits of code that is there and wrong. Each kind is given a node that the mutants point to."""

from collections.abc import Iterator
from itertools import pairwise

from tree_sitter import Node

from oracle.board import FINISH, NEXT, SHORTCUTS, number
from yutnori.languages import syntax as s
from yutnori.languages.syntax import Parsed, operands, part, parts, text, value
from yutnori.mutating.edits import Edit, removed, replaced
from yutnori.repairing import conditions

# The numbers that follow each other on the board.
_STEPS = {(number(a), number(b)) for a, b in (*NEXT.items(), *SHORTCUTS.items()) if b != FINISH}


def _branch_of(node: Node) -> Node | None:
    """Return the `if` in whose condition the node is."""
    branch = s.around(node, {"if_statement", "elif_clause"})
    condition = branch and part(branch, "condition")
    return branch if condition and s.contains(condition, node.start_byte) else None


def statement_removed(program: Parsed, node: Node) -> Iterator[Edit]:
    statement = node if node.type == "expression_statement" else _branch_of(node)
    if statement and statement.type != "elif_clause" and not part(statement, "alternative"):
        yield removed(program, statement)


def condition_dropped(program: Parsed, node: Node) -> Iterator[Edit]:
    for each in filter(None, [node, s.around(node, s.BINARY)]):
        for left, operator, right in operands(each):
            if text(operator) in (program.syntax.both, program.syntax.either):
                for kept, start, end in (
                    (left, left.end_byte, right.end_byte),
                    (right, left.start_byte, right.start_byte),
                ):
                    edit = replaced(each, text(kept), "expression")
                    yield edit._replace(start=start, end=end, text="")


def operator_changed(program: Parsed, node: Node) -> Iterator[Edit]:
    kinds = s.COMPARISONS, (program.syntax.both, program.syntax.either)
    for each in filter(None, [node, s.around(node, s.BINARY)]):
        for _, operator, _ in operands(each):
            for new in next((kind for kind in kinds if text(operator) in kind), ()):
                yield replaced(operator, new, "expression", each)


def number_replaced(program: Parsed, node: Node) -> Iterator[Edit]:
    """A number gets every value that the board or the program has, the nearest first."""
    if (old := value(node)) is not None:
        typed = {n for each in program.every(s.NUMBER) if (n := value(each)) is not None}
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


def entry_added(program: Parsed, node: Node) -> Iterator[Edit]:
    """Where a list of scores has one too few, or one too many."""
    table = node.parent
    items = parts(table) if table and table.type in s.LIST else []
    for a, b in pairwise(items):
        if (value(a), value(b)) not in _STEPS:
            at, after = a.end_byte, b.next_named_sibling
            for new in sorted(n for m, n in _STEPS if m == value(a) and (n, value(b)) in _STEPS):
                yield Edit(at, at, f", {new}", (at, at, "text"))
            if after and (value(a), value(after)) in _STEPS:
                yield Edit(at, b.end_byte, "", (at, b.end_byte, "text"))


def variable_replaced(program: Parsed, node: Node) -> Iterator[Edit]:
    """An index or a side of a comparison becomes another variable. A truth value is turned."""
    known = program.locals_at(node, node.start_byte)[:6]
    for each in s.inside(node, {"identifier"}):
        outer = each.parent
        is_read = outer and (
            outer.type in s.BINARY or parts(outer)[0] != each or len(parts(outer)) == 1
        )
        if text(each) in known and is_read:
            yield from (replaced(each, name, "expression") for name in known)
    for each in s.inside(node, {"true", "false"}):
        yield from (replaced(each, truth, "expression") for truth in program.syntax.truth)


def jumps(program: Parsed, at: Node) -> list[str]:
    """Return those that could stand here."""
    end, truths = program.syntax.end, {*program.syntax.truth, "true", "false"}
    found = [f"continue{end}", f"break{end}"] if s.around(at, s.LOOP) else []
    returned = [text(n) for each in program.beside(at, {"return_statement"}) for n in parts(each)]
    if truths.intersection(returned):
        return found + [f"return {each}{end}" for each in program.syntax.truth]
    if returned:
        return found + [f"return {each}{end}" for each in ("0", "-1")]
    return found + [f"return{end}"] * (program.function_of(at) != program.root)


def jump_changed(program: Parsed, node: Node) -> Iterator[Edit]:
    branch = _branch_of(node)
    for jump in s.inside(part(branch, "consequence") or branch, s.JUMP) if branch else ():
        yield from (replaced(jump, each, "statement") for each in jumps(program, jump))


def condition_added(program: Parsed, node: Node) -> Iterator[Edit]:
    branch = _branch_of(node)
    if not (branch and (whole := part(branch, "condition"))) or s.bare(whole) != node:
        return
    both, either, said = program.syntax.both, program.syntax.either, text(node)
    joined_by = {text(operator) for _, operator, _ in operands(node)}
    own = s.names(node) & set(program.locals_at(node, node.start_byte))
    about = [*sorted(own), *(text(each) for each in s.inside(node, s.PLACE))]
    for test, opposite in conditions.candidates(program, about[: conditions.SUBJECTS]):
        if conditions.is_readable(test) and conditions.can_be_used(program, test, node):
            for new, word, other in (opposite, both, either), (test, either, both):
                old = f"({said})" if other in joined_by else said
                yield replaced(node, f"{new} {word} {old}", "expression")


KINDS = (
    statement_removed,
    condition_dropped,
    operator_changed,
    number_replaced,
    entry_added,
    variable_replaced,
    jump_changed,
    condition_added,
)
