"""What the shape of a source says of where a piece is chosen, a move refused and a number typed."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from tree_sitter import Node

from yutnori.languages import syntax as s
from yutnori.languages.syntax import Parsed, part, parts, text
from yutnori.tracing.lines import Fact

CALLS = 3  # Between the loop over pieces and the sum.
IFS = {"if_statement", "elif_clause"}
TABLE = s.LIST | {"dictionary"}
SETTINGS = s.INDEXED | s.BINARY | {"case_statement", "switch_label"}
Entries = dict[tuple[int | None, ...], Node]


def choosing_loop(parsed: Parsed, node: Node) -> Node | None:
    """The loop that takes one piece after another: around a sum, or a call that leads to it."""
    nodes = [node]
    for _ in range(CALLS):
        # A `while` inside a `for` counts the steps.
        for kinds in s.LOOP - {"while_statement"}, s.LOOP:
            if loop := next(filter(None, (s.around(each, kinds) for each in nodes)), None):
                return loop
        functions = {parsed.function_of(each) for each in nodes}
        nodes = [n for n in parsed.every(s.CALL) if any(parsed.calls(n, f) for f in functions)]
    return None


def taking_up(loop: Node) -> list[Node]:
    """The statements of a loop that use what it goes through."""
    body = part(loop, "body") or loop
    head = {name for each in parts(loop) if each != body for name in s.names(each)}
    statements = parts(body) if body.type in s.BLOCK else [body]
    return [each for each in statements if s.names(each) & head]


def can_refuse(test: Node, sums: Collection[Node]) -> bool:
    """Whether its branch holds a jump, a call or one of these sums."""
    branch = s.around(test, s.BRANCH)
    inner = s.walk(branch) if branch else ()
    later = (each for each in inner if each.start_byte >= test.end_byte)
    return any(each in sums or each.type in s.JUMP | s.CALL for each in later)


def deciding(parsed: Parsed, test: Node) -> Iterator[Node]:
    """The branches under which a flag or a count that this test reads is set."""
    read = s.names(test) if not any(s.inside(test, s.PLACE)) else set()
    for node in s.inside(parsed.function_of(test), s.ASSIGNMENT | {"update_expression"}):
        branch, loop = s.around(node, IFS), s.around(node, s.LOOP)
        is_flag = not s.names(node) - {text(parts(node)[0])} and text(parts(node)[0]) in read
        if is_flag and branch and loop and branch.start_byte > loop.start_byte:
            yield branch


def naming(parsed: Parsed, test: Node, numbers: Collection[int]) -> Iterator[Node]:
    """Where the tests beside this one single out one of these numbers, and what they test then."""
    beside = s.around(test, s.LOOP) or parsed.function_of(test)
    for node in (each for each in s.inside(beside, s.NUMBER) if s.value(each) in numbers):
        branch = s.around(node, IFS | {"case_statement", "switch_label"})
        head = branch and (part(branch, "condition", "value") or branch)
        if branch and head and s.contains(head, node.start_byte):
            is_label = branch.type == "switch_label" and branch.parent
            then = part(branch, "consequence") or (branch.parent if is_label else branch)
            yield from (node, *list(s.inside(then or branch, IFS))[:1])


def singling_out(parsed: Parsed, numbers: Collection[int]) -> list[Node]:
    """Where two or more of these numbers stand in the same setting, as `at == 5` and `at == 10`."""
    settings = defaultdict(list)
    for node in parsed.every(s.NUMBER):
        if s.value(node) in numbers and (outer := s.around(node, SETTINGS)):
            settings[re.sub(r"\d+", "", text(outer).partition(":")[0])].append(node)
    alike = (nodes for nodes in settings.values() if len({text(each) for each in nodes}) > 1)
    return max(alike, key=len, default=[])


def _written_as(parsed: Parsed, name: str) -> Iterator[Node]:
    for node in parsed.every(s.DECLARATOR | s.ASSIGNMENT):
        target, given = part(node, "declarator", "name", "left"), part(node, "value", "right")
        named = (
            target and target.type not in s.PLACE and next(s.inside(target, {"identifier"}), None)
        )
        if named and given and text(named) == name:
            yield from [table] if (table := next(s.inside(given, TABLE), None)) else ()


def _entries(parsed: Parsed, node: Node, depth: int) -> Entries:
    if s.value(node) is not None:
        return {(): node}
    if node.type == "identifier" and depth:
        node = next(_written_as(parsed, text(node)), node)
    found: Entries = {}
    for place, item in enumerate(parts(node) if node.type in TABLE and depth else ()):
        key, item = (
            (s.value(parts(item)[0]), parts(item)[-1]) if item.type == "pair" else (place, item)
        )
        found |= {(key, *at): each for at, each in _entries(parsed, item, depth - 1).items()}
    return found


def typed_entries(parsed: Parsed, entry: Node) -> Entries:
    """The numbers of the table that this reads, where they are typed as a list."""
    table, indexes = s.indexes_of(entry)
    return _entries(parsed, table, len(indexes))


def typed_at(parsed: Parsed, read: Node, fact: Fact) -> list[Node]:
    """The numbers in the source from which a value that was read may have come."""
    node = typed_entries(parsed, read).get(fact.indexes)
    if node and s.value(node) == fact.value:
        return [node]
    # Or it is put there by a statement that has its index too, as in `next[7] = 9`.
    alike = [node for node in parsed.every(s.NUMBER) if s.value(node) == fact.value]
    beside = [
        node
        for node in alike
        if (statement := s.around(node, {"expression_statement"}))
        and not s.around(node, s.LIST)
        and fact.indexes[:1]
        and fact.indexes[0] in (s.value(n) for n in s.inside(statement, s.NUMBER) if n != node)
    ]
    return beside or (alike if len(alike) <= 3 and fact.value > 5 else [])
