"""Edits of numbers and of lists of them."""

import re
from collections.abc import Iterator
from itertools import combinations, pairwise

from tree_sitter import Node

from oracle.board import FINISH, LANES, NEXT, SHARED, SHORTCUTS, number
from yutnori.languages.syntax import (
    DECLARATION,
    LIST,
    NUMBER,
    Parsed,
    around,
    parts,
    text,
    value,
)
from yutnori.repairing.clues import Clues
from yutnori.repairing.edits import Change, Edit, Form, edit, replaced

# The numbers that follow each other on the board.
_STEPS = {(number(a), number(b)) for a, b in (*NEXT.items(), *SHORTCUTS.items()) if b != FINISH}
_STEPS |= {(40, 0), (40, -1)}  # As lists mark the finish.
_FIXED = {
    "array_declarator",
    "template_argument_list",
    "enumerator",
    "switch_label",
    "dimensions_expr",
}


def _form(node: Node) -> Form:
    """A number that the compiler must know cannot be switched."""
    declared = around(node, DECLARATION)
    constant = re.match(r"[\w\s]*\b(const|constexpr|final)\b", text(declared))
    label = node.parent and node.parent.type == "case_statement"
    return (
        "text"
        if around(node, _FIXED) or label or (constant and not around(node, LIST))
        else "number"
    )


def _numbers(program: Parsed) -> list[tuple[Node, int]]:
    found = ((node, value(node)) for node in program.every(NUMBER | {"preproc_arg"}))
    return [(node, n) for node, n in found if n is not None]


def _set(node: Node, new: int) -> Change:
    return replaced(node, str(new), "text" if node.type == "preproc_arg" else _form(node))


def _context(node: Node) -> str:
    return re.sub(r"[A-Za-z_]\w*", "", text(node.parent))


def _between(before: int | None, after: int | None) -> set[int]:
    return {b for a, b in _STEPS if a == before and (b, after) in _STEPS}


def number_replaced(program: Parsed, clues: Clues) -> Iterator[Edit]:
    numbers = _numbers(program)
    used = sorted({n for _, n in numbers if n < 100})
    for node, old in numbers:
        listed = node.parent is not None and node.parent.type in LIST
        # Without a clue, a table holds so many numbers that each is unlikely to be the one.
        base = (1.5 if listed else 1) - (old in clues.numbers) + 2 * (_form(node) == "text")
        costs = {new: base + 3 + min(abs(new - old), 20) / 10 for new in used}
        costs |= {
            old + by: base + abs(by) - 0.5 for by in (-2, -1, 1, 2) if old + by >= min(old, 0)
        }
        costs |= {new: -1.5 - listed / 2 for was, new in clues.changes if was == old}
        if listed:
            before, after = (
                value(n) if n else None for n in (node.prev_named_sibling, node.next_named_sibling)
            )
            if (fitting := _between(before, after)) and old not in fitting:
                costs |= {new: min(costs.get(new, 9), 0) - 1 for new in fitting}
        if _form(node) == "text" or node.type == "preproc_arg":
            costs = {new: cost for new, cost in costs.items() if cost < base + 2}
        alike = [
            n for n, was in numbers if was == old and not listed and _context(n) == _context(node)
        ]
        for new, cost in costs.items():
            if new != old:
                yield edit(cost, _set(node, new))
                if alike[1:] and alike[0] == node:  # A line that was copied has its slip twice.
                    yield edit(cost + 0.5, *(_set(each, new) for each in alike))


def numbers_swapped(program: Parsed, clues: Clues) -> Iterator[Edit]:
    for (a, x), (b, y) in combinations(_numbers(program), 2):
        if (x, y) in clues.changes and (y, x) in clues.changes:
            cost = -2.5 + min(b.start_byte - a.end_byte, 900) / 1000
            yield edit(cost, _set(a, y), _set(b, x))
        elif x != y and a.next_named_sibling == b and a.parent and a.parent.type in LIST:
            yield edit(3, _set(a, y), _set(b, x))


def number_added(program: Parsed, clues: Clues) -> Iterator[Edit]:
    """Or taken out, where the board shows that a list has one too few or too many."""
    for table in program.every(LIST):
        items = [(node, n) for node in parts(table) if (n := value(node)) is not None]
        if not items or len(items) < len(parts(table)):
            continue
        is_road = sum(pair in _STEPS for pair in pairwise(n for _, n in items)) > len(items) / 2
        for (a, x), (b, y) in pairwise(items if is_road else ()):
            for new in _between(x, y) if (x, y) not in _STEPS else ():
                yield edit(-1, Change(a.end_byte, a.end_byte, f", {new}", "text"))
            following = value(b.next_named_sibling) if b.next_named_sibling else None
            if (x, y) not in _STEPS and (x, following) in _STEPS:
                yield edit(0, Change(a.end_byte, b.end_byte, "", "text"))
        if "pieces" in clues.kinds and len(items) < 4 and len({n for _, n in items}) == 1:
            node, n = items[-1]
            yield edit(-1, Change(node.end_byte, node.end_byte, f", {n}", "text"))
        ends = {b for a, b in _STEPS if a == items[-1][1]} if is_road else set()
        few = {number(each) for each in (*SHARED, *LANES)} if 1 < len(items) < 6 else set()
        for new in sorted((ends | (few & clues.numbers)) - {n for _, n in items}):
            at = next((node for node, n in reversed(items) if n < new), None)
            start = at.end_byte if at else items[0][0].start_byte
            yield edit(1, Change(start, start, f", {new}" if at else f"{new}, ", "text"))
