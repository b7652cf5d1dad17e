"""The conditions that a program may lack. They are made of what it already says."""

import re
from collections.abc import Collection, Iterator

from tree_sitter import Node

from yutnori.languages import syntax as s
from yutnori.languages.syntax import Parsed, bare, conditions, operands, part, parts, text

# Each comparison as it is said of a piece that has come that far, and its opposite.
_REACHED = {"==": "==", "!=": "==", ">=": ">=", "<": ">=", ">": ">", "<=": ">"}
_OPPOSITE = {"==": "!=", ">=": "<", ">": "<="}
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}
SUBJECTS = 8  # Things that could be a position. Each multiplies the number of conditions.
LONGEST = 90  # Characters. A longer condition is no patch that a person would write.

Condition = tuple[str, str]  # With its opposite.


def _words(code: str) -> set[str]:
    return set(re.findall(r"(?<![\w.])[^\W\d]\w*", code))


def can_be_used(program: Parsed, code: str, at: Node) -> bool:
    """Return whether each variable in this code is global, or has a value at this node."""
    local = {
        variable.name
        for variable in program.variables
        if program.function_of(variable.scope) != program.root or variable.scope.type in s.FUNCTION
    }
    shared = {variable.name for variable in program.variables if variable.scope == program.root}
    return _words(code) & local <= {*program.locals_at(at, at.start_byte), *shared}


def subjects(program: Parsed, within: Node, counters: Collection[str]) -> list[str]:
    """Return what could hold the chosen piece's position: variables, entries and fields."""
    own = [v.name for v in program.variables if s.contains(within, v.since)]
    places = [
        text(node)
        for node in s.inside(within, s.PLACE)
        if node.parent
        and not (node.parent.type in s.PLACE | s.CALL and parts(node.parent)[0] == node)
    ]
    kinds = (
        [name for name in dict.fromkeys(kind) if name not in counters] for kind in (own, places)
    )
    return [name for kind in kinds for name in kind[:SUBJECTS]]


def _is_a_bound(node: Node, operator: str = "==") -> bool:
    """Return whether it could mark the finish: a number, a constant or a length."""
    if (number := s.value(node)) is not None:
        return _REACHED[operator] != "==" or number not in range(1, 4)  # Those name lanes.
    return bool(re.search(r"^[A-Z_]{2,}$|^\([-\d, ]+\)$|\b(len|size|length)\b", text(node)))


def _comparisons(node: Node) -> Iterator[tuple[Node, str, Node]]:
    """Yield each comparison with a bound, turned so that the bound is on the right."""
    for comparison in s.inside(node, s.BINARY):
        for left, operator, right in operands(comparison):
            if (said := text(operator)) in _REACHED and _is_a_bound(right, said):
                yield left, _REACHED[said], right
            elif said in _REACHED and _is_a_bound(left, said):
                yield right, _REACHED[_MIRRORED.get(said, said)], left


def _about(code: str, old: str, new: str) -> str:
    return re.sub(rf"(?<![\w.]){re.escape(old)}(?!\w)", lambda _: new, code)


def _leading_to(program: Parsed, condition: Node) -> str:
    """Return the condition, joined to that of the `if` whose branch it is in."""
    branch = s.around(condition, s.BRANCH)
    outer = branch and s.around(branch, s.BRANCH)
    while outer and not s.contains(part(outer, "consequence") or outer, condition.start_byte):
        outer = s.around(outer, s.BRANCH)
    first = [text(bare(test))] if outer and (test := part(outer, "condition")) else []
    return f" {program.syntax.both} ".join([*first, text(condition)])


def candidates(program: Parsed, about: list[str]) -> Iterator[Condition]:
    """Yield the program's tests as they are, and said of each of these subjects."""
    negated, found = program.syntax.negated, []
    for left, operator, bound in _comparisons(program.root):
        has_index = s.is_entry(left) and s.names(s.index_of(left))
        index = text(s.index_of(left) if has_index else left)
        for side in text(left), *about, *(_about(text(left), index, subject) for subject in about):
            found.append((side, operator, text(bound)))
    for node in program.every(s.ASSIGNMENT | {"return_statement"}):
        if parts(node) and _is_a_bound(stored := parts(node)[-1]):
            found += [(subject, "==", text(stored)) for subject in about]
    constants = {text(v.value): v.name for v in program.variables if v.value and v.name.isupper()}
    for side, operator, limit in found:
        named = constants.get(limit, limit)
        yield f"{side} {operator} {named}", f"{side} {_OPPOSITE[operator]} {named}"
    for node in conditions(program):
        if node.type in s.PLACE | {"identifier"}:
            yield text(node), negated.format(text(node))
        # A finish that takes two comparisons, as of a lane and an index, is tested after the move.
        passed = [text(left) for left, operator, _ in _comparisons(node) if operator != "=="]
        if passed and node.parent and node.parent.type not in s.BINARY:
            for whole in text(node), _leading_to(program, node):
                said = (_about(whole, passed[0], subject) for subject in (passed[0], *about))
                yield from ((test, negated.format(f"({test})")) for test in said)


def is_readable(condition: str) -> bool:
    return len(condition) <= LONGEST and "\n" not in condition
