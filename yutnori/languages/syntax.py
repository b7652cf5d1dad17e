"""A parsed program, and the few questions that are asked of it, the same in every language."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from importlib import import_module
from typing import NamedTuple

import tree_sitter
from tree_sitter import Node

from yutnori.languages.language import Language

# What the grammars call each role.
NUMBER = {"number_literal", "decimal_integer_literal", "integer"}
LIST = {"initializer_list", "array_initializer", "list", "tuple", "set"}
BINARY = {"binary_expression", "binary_operator", "boolean_operator", "comparison_operator"}
BLOCK = {"compound_statement", "block", "module"}
LOOP = {"for_statement", "for_range_loop", "enhanced_for_statement", "while_statement"}
FUNCTION = {"function_definition", "method_declaration", "constructor_declaration"}
BRANCH = {"if_statement", "elif_clause", "while_statement"}
CHOICE = {"if_statement", "elif_clause", "conditional_expression", "ternary_expression"}
JUMP = {"continue_statement", "break_statement", "return_statement"}
CALL = {"call_expression", "method_invocation", "call"}
INDEXED = {"subscript_expression", "array_access", "subscript"}
PLACE = INDEXED | {"field_expression", "field_access", "attribute"}
ASSIGNMENT = {"assignment_expression", "assignment", "augmented_assignment"}
DECLARATOR = {"init_declarator", "variable_declarator"}
PARAMETER = {"parameter_declaration", "formal_parameter", "parameters"}
DECLARATION = {"declaration", "field_declaration", "local_variable_declaration"}
WRAPPER = {"parenthesized_expression", "condition_clause"}
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")


# Each question about a node walks its ancestors, so the time grows faster than the depth.
MOST_DEPTH = 100
MOST_BYTES = 100_000


class TooLarge(Exception):
    """The source is too long, or nested too deeply, to be traced or edited."""


def _depth(root: Node) -> int:
    depth, level = 0, [root]
    while level := [child for node in level for child in node.named_children]:
        depth += 1
    return depth


class Variable(NamedTuple):
    name: str
    since: int  # The byte from which it has a value.
    scope: Node
    value: Node | None


class Wrap(NamedTuple):
    """A replacement for a range of bytes, computed from the text in that range."""

    start: int
    end: int
    around: Callable[[str], str]


def rewritten(data: bytes, wraps: Iterable[Wrap]) -> str:
    """Return the source with the wraps applied.

    Wraps may nest. Of two on the same bytes, the earlier goes outside.
    """
    waiting = sorted(wraps, key=lambda wrap: (wrap.start, wrap.start < wrap.end, -wrap.end))[::-1]

    def between(start: int, end: int) -> str:
        pieces = []
        while waiting and waiting[-1].start < end:
            wrap = waiting.pop()
            pieces += [data[start : wrap.start].decode(), wrap.around(between(*wrap[:2]))]
            start = wrap.end
        return "".join(pieces) + data[start:end].decode()

    return between(0, len(data) + 1)


def walk(node: Node) -> Iterator[Node]:
    waiting = [node]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += reversed(node.named_children)


def inside(node: Node, roles: set[str]) -> Iterator[Node]:
    return (inner for inner in walk(node) if inner.type in roles)


def around(node: Node, roles: set[str]) -> Node | None:
    parent = node.parent
    while parent and parent.type not in roles:
        parent = parent.parent
    return parent


def text(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""


def line(node: Node) -> int:
    return node.start_point[0] + 1


def part(node: Node, *fields: str) -> Node | None:
    return next(filter(None, map(node.child_by_field_name, fields)), None)


def parts(node: Node) -> list[Node]:
    return [child for child in node.named_children if "comment" not in child.type]


def bare(node: Node) -> Node:
    while node.type in WRAPPER and parts(node):
        node = parts(node)[-1]
    return node


def names(node: Node) -> set[str]:
    return {text(name) for name in inside(node, {"identifier"})}


def value(node: Node) -> int | None:
    return int(text(node)) if re.fullmatch(r"0|-?[1-9]\d{0,5}", text(node)) else None


def operands(node: Node) -> Iterator[tuple[Node, Node, Node]]:
    """Yield (left, operator, right), more than once for Python's `a < b < c`."""
    if node.type in BINARY:
        children = [child for child in node.children if "comment" not in child.type]
        yield from zip(children[::2], children[1::2], children[2::2], strict=False)


def is_entry(node: Node) -> bool:
    """Return whether it is `table[index]`, or Java's `table.get(index)`."""
    is_get = node.type == "method_invocation" and text(part(node, "name")) == "get"
    return node.type in INDEXED or (is_get and len(parts(parts(node)[-1])) == 1)


def index_of(entry: Node) -> Node:
    index = parts(entry)[-1]
    return parts(index)[0] if index.type.endswith("argument_list") and parts(index) else index


def indexes_of(entry: Node) -> tuple[Node, list[Node]]:
    """Return the table, and each index into it."""
    found: list[Node] = []
    while is_entry(entry):
        entry, found = parts(entry)[0], [index_of(entry), *found]
    return entry, found


def contains(outer: Node, byte: int) -> bool:
    return outer.start_byte <= byte <= outer.end_byte


class Parsed:
    def __init__(self, source: str, language: Language) -> None:
        assert language.syntax
        self.language, self.syntax, self.data = language, language.syntax, source.encode()
        if len(self.data) > MOST_BYTES:
            raise TooLarge
        grammar = tree_sitter.Language(import_module(self.syntax.grammar).language())
        self._tree = tree_sitter.Parser(grammar).parse(self.data)
        self.root = self._tree.root_node
        if _depth(self.root) > MOST_DEPTH:
            raise TooLarge
        self.newline = "\r\n" if "\r\n" in source else "\n"
        self._locals: dict[tuple[Node, int], list[str]] = {}
        live = {number for number, _ in language.code(source)}
        self._nodes = [node for node in walk(self.root) if line(node) in live]

    def every(self, roles: set[str]) -> list[Node]:
        return [node for node in self._nodes if node.type in roles]

    def beside(self, node: Node, types: set[str]) -> list[Node]:
        """Return the nodes of these types in the same function, but not in nested functions."""
        function = self.function_of(node)
        return [inner for inner in inside(function, types) if self.function_of(inner) == function]

    def function_of(self, node: Node) -> Node:
        return around(node, FUNCTION) or self.root

    def statements(self, pattern: str) -> list[Node]:
        return [s for s in self.every({"expression_statement"}) if re.search(pattern, text(s))]

    def calls(self, call: Node, function: Node) -> bool:
        named = {"identifier", "field_identifier"}
        name = next(inside(part(function, "name", "declarator") or call, named), None)
        called = text(part(call, "function", "name")).removeprefix("self.")
        return function is not self.root and called == text(name)

    def is_recursive(self, call: Node) -> bool:
        return self.calls(call, self.function_of(call))

    @cached_property
    def recursive_calls(self) -> list[Node]:
        """Return the statements in which a function calls itself."""
        found = []
        for statement in filter(self.is_recursive, self.every(CALL)):
            while statement.parent and statement.parent.type not in BLOCK:
                statement = statement.parent
            found.append(statement)
        return list(dict.fromkeys(found))

    @cached_property
    def variables(self) -> list[Variable]:
        found = []
        for node in walk(self.root):
            target, given, since = None, None, node.end_byte
            scope = around(node, BLOCK | LOOP) or self.root
            if node.type in DECLARATOR:
                target, given = part(node, "declarator", "name"), part(node, "value")
            elif node.type in DECLARATION and (plain := part(node, "declarator")):
                target = plain if plain.type == "identifier" else None
            elif node.type == "assignment":
                target, given = part(node, "left"), part(node, "right")
                scope = self.function_of(node)
            elif node.type in PARAMETER:
                target, scope = part(node, "declarator", "name") or node, self.function_of(node)
            elif node.type in LOOP and (target := part(node, "left", "declarator", "name")):
                scope, since = node, target.end_byte
            if target and not any(inside(target, PLACE)):
                found += [Variable(name, since, scope, given) for name in sorted(names(target))]
        return found

    def locals_at(self, node: Node, byte: int) -> list[str]:
        """Return the function's variables that have a value at this byte, the latest first."""
        if (node, byte) not in self._locals:
            self._locals[node, byte] = self._locals_at(self.function_of(node), byte)
        return self._locals[node, byte]

    def _locals_at(self, function: Node, byte: int) -> list[str]:
        seen = [
            variable.name
            for variable in self.variables
            if variable.since <= byte
            and contains(variable.scope, byte)
            and contains(function, variable.scope.start_byte)
            and not (
                variable.value and variable.value.type in LIST and len(parts(variable.value)) > 4
            )
        ]
        return list(dict.fromkeys(reversed(seen)))

    def statements_in(self, function: Node) -> Iterator[Node]:
        blocks = (
            block
            for block in inside(function, BLOCK)
            if self.function_of(parts(block)[0] if parts(block) else block) == function
        )
        return (statement for block in blocks for statement in parts(block))

    def line_at(self, number: int) -> str:
        return self.data.decode().split("\n")[number - 1].strip()


def conditions(program: Parsed) -> list[Node]:
    """Return every comparison, every condition of a branch, and each side of an `and` or `or`."""
    found = [part(choice, "condition") for choice in program.every(CHOICE)]
    for node in program.every(BINARY):
        for left, operator, right in operands(node):
            if text(operator) in (program.syntax.both, program.syntax.either):
                found += [node, left, right]
            elif text(operator) in (*COMPARISONS, "in", "not in"):
                found.append(node)
    nodes = dict.fromkeys(bare(node) for node in found if node)
    of_loops = {bare(test) for loop in program.every(LOOP) if (test := part(loop, "condition"))}
    return [node for node in nodes if node not in of_loops]
