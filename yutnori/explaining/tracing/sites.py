"""The expressions of a program whose values can be logged, and the copy that logs them."""

from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from tree_sitter import Node

from yutnori.languages import syntax as s
from yutnori.languages.syntax import Parsed, Wrap, around, bare, operands, part, parts, text

# What the compiler must work out itself, or reads as something else than a value.
_CONSTANT = {
    "array_declarator",
    "template_argument_list",
    "enumerator",
    "switch_label",
    "sizeof_expression",
    "static_assert_declaration",
    "delete_statement",
    "type",
}
_NOT_A_VALUE = {"slice", "initializer_list", "list_splat", "keyword_argument", "lambda_expression"}


class Role(Enum):
    OPERAND = auto()  # The right side of a sum. The next site is the sum.
    SUM = auto()
    UNDONE = auto()  # The right side of `-=`. The next site is the sum too.
    RANKED = auto()  # A side of `<` or the like, or an argument of `max`.
    COMPARED = auto()  # A side of any other comparison.
    TEST = auto()
    INDEX = auto()  # The next site is the entry, unless that is no plain value.
    ENTRY = auto()
    EACH = auto()  # What a Python loop goes through.
    CALL = auto()  # The first argument of a recursive call whose value is used.
    RETURN = auto()


class Site(NamedTuple):
    role: Role
    node: Node

    @property
    def line(self) -> int:
        return s.line(self.node)


def _varies(node: Node) -> bool:
    return node.type not in _NOT_A_VALUE and bool(s.names(node) or any(s.inside(node, s.PLACE)))


def _is_read(node: Node) -> bool:
    """Return whether an entry is used as a value: not assigned to, nor a row of a larger table."""
    outer = node.parent
    while outer and outer.type in ("pattern_list", "tuple_pattern", "parenthesized_expression"):
        node, outer = outer, outer.parent
    if not outer or outer.type in (
        "update_expression",
        "pointer_expression",
        "expression_statement",
    ):
        return False
    return not (outer.type in s.ASSIGNMENT | s.PLACE | s.CALL and parts(outer)[0] == node)


def _goes_to_a_macro(node: Node, parsed: Parsed) -> bool:
    """Return whether the node is an argument of a macro, which may assign to it."""
    call = node.parent.parent if node.parent and node.parent.type == "argument_list" else None
    macros = (text(part(macro, "name")) for macro in parsed.every({"preproc_function_def"}))
    return call is not None and text(part(call, "function")) in macros


def _sites_at(node: Node, parsed: Parsed) -> Iterator[tuple[Role, Node]]:
    sides = list(operands(node))
    operator = text(sides[0][1] if sides else part(node, "operator"))
    if node.type == "augmented_assignment" and any(s.inside(parts(node)[0], s.CALL)):
        return  # Python's sum is logged by reading its target again.
    if operator in ("+", "+=") and (right := part(node, "right")) and _varies(node):
        if right.type not in _NOT_A_VALUE and "string" not in right.type:
            yield from ((Role.OPERAND, right), (Role.SUM, node))
    elif operator == "-=" and (right := part(node, "right")):
        yield from ((Role.UNDONE, right), (Role.SUM, node))
    elif operator in (*s.COMPARISONS, "in", "not in") and _varies(node):
        role = Role.RANKED if operator[0] in "<>" else Role.COMPARED
        yield from ((role, side) for side in parts(node) if _varies(side))
        yield Role.TEST, node
    elif s.is_entry(node):
        if _varies(index := s.index_of(node)):
            yield Role.INDEX, index
        if _is_read(node) and not _goes_to_a_macro(node, parsed):
            yield Role.ENTRY, node
    elif node.type in s.CALL and (listed := part(node, "arguments")):
        values = [argument for argument in parts(listed) if argument.type not in _NOT_A_VALUE]
        if listed.type == "argument_list" and values:
            if text(part(node, "function", "name")).lower().endswith("max"):
                yield from ((Role.RANKED, value) for value in values if _varies(value))
            elif parsed.is_recursive(node) and _is_used(node):
                yield from ((Role.CALL, values[0]), (Role.RETURN, node))
    elif node.type == "for_statement" and (values_of := part(node, "right")):
        yield from [(Role.EACH, values_of)] if values_of.type == "identifier" else ()
    condition = part(node, "condition") if node.type in s.BRANCH else None
    if condition and _varies(test := bare(condition)) and test.type not in s.DECLARATION:
        yield Role.TEST, test


def _is_used(call: Node) -> bool:
    """Return whether a call's value is used. A `void` call has none, even after `return`."""
    is_void = text(part(around(call, s.FUNCTION) or call, "type")) == "void"
    return not is_void and call.parent is not None and call.parent.type != "expression_statement"


def _is_constant(node: Node) -> bool:
    if node.type in s.FUNCTION | s.DECLARATION:
        return text(node).startswith(("constexpr", "static const"))
    return node.type in _CONSTANT


def sites_of(parsed: Parsed) -> list[Site]:
    found: dict[tuple[Role, Node], None] = {}
    # Outside a function, only Python runs statements.
    waiting = [(parsed.root, not parsed.syntax.end)]
    while waiting:
        node, runs = waiting.pop()
        if runs:
            found |= dict.fromkeys(_sites_at(node, parsed))
        if not _is_constant(node):
            runs |= node.type in s.FUNCTION | {"lambda_expression"}
            label = part(node, "value") if node.type == "case_statement" else None
            waiting += [(child, runs) for child in reversed(node.named_children) if child != label]
    return [Site(*pair) for pair in found]


def _wrapping(number: int, site: Site, parsed: Parsed) -> tuple[str, str]:
    function = site.role is Role.ENTRY and parsed.syntax.see_entry
    see, node = f"{function or parsed.syntax.see}({number}, ", site.node
    if site.role is Role.EACH:
        return f"yutnori_each({number}, ", ")"
    if node.type == "augmented_assignment":  # In Python it is a statement.
        return "", f"; {see}{text(part(node, 'left'))})"
    if site.role is Role.TEST and node.type not in s.BINARY - {"boolean_operator"}:
        return see + parsed.syntax.negated.format(parsed.syntax.negated.format("(")), "))"
    return f"{see}(", "))"


def instrumenting(parsed: Parsed, sites: list[Site], wanted: Iterable[int]) -> Iterator[Wrap]:
    """Yield the wraps that make the wanted sites log their values."""
    for number in sorted(wanted):
        node, (before, after) = sites[number].node, _wrapping(number, sites[number], parsed)
        yield Wrap(node.start_byte, node.end_byte, partial("{0}{2}{1}".format, before, after))
