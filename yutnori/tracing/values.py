"""Read from a program's values how it numbers the squares, and where it picks a piece."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from tree_sitter import Node

from oracle.board import Square
from yutnori.languages import syntax as s
from yutnori.languages.syntax import Parsed, text
from yutnori.tracing.orders import Events, Values
from yutnori.tracing.reading import are_gains
from yutnori.tracing.sites import Role, Site

# With these dice, the first piece walks through each shortcut in turn, and then round the ring.
WALKS = [
    (5, 4, 1, 1, 1, 1, 1, 1, 1, 1),
    (4, 4, 2, 3, 1, 1, 1, 1, 1, 1),
    (4, 4, 4, 3, 4, 1, 1, 1, 1, 1),
    (4, 4, 4, 4, 4, 1, 1, 1, 1, 1),
]
CALLS = 3  # At most, between the loop over the pieces and the sum.
COUNTER = 10  # A piece's number, a die and a turn stay within this. A position exceeds it.

Name = tuple[int, ...]  # The indexes of a square in the table of scores.


class Board(NamedTuple):
    """How a program holds the board."""

    table: str
    names: dict[Square, list[Name]]  # For the squares that the shortcuts share.
    counters: frozenset[str] = frozenset()  # Expressions that are too small to be a position.


NO_BOARD = Board("", {})


def _entries(sites: Sequence[Site], events: Events) -> Iterator[tuple[str, Name, int]]:
    """Yield each read of a table: its name, the indexes and the value."""
    index_sites = {site.node: i for i, site in enumerate(sites) if site.role is Role.INDEX}
    reads = {}
    for number, site in enumerate(sites):
        if site.role is Role.ENTRY:
            table, indexes = s.indexes_of(site.node)
            reads[number] = text(table), [(index_sites.get(n, -1), s.value(n)) for n in indexes]
    last: dict[int, int] = {}
    for number, value in zip(events.site.tolist(), events.value.tolist(), strict=True):
        last[number] = value
        if number in reads:
            name, places = reads[number]
            at = [last.get(place, typed) for place, typed in places]
            if None not in at:
                yield name, tuple(each for each in at if each is not None), value


def _counters(sites: Sequence[Site], walks: Sequence[Events]) -> frozenset[str]:
    def named(numbers: Values) -> set[str]:
        return {text(sites[i].node) for i in np.unique(numbers) if sites[i].role is not Role.TEST}

    seen = {name for each in walks for name in named(each.site)}
    large = (named(each.site[(each.value < 0) | (each.value > COUNTER)]) for each in walks)
    return frozenset(seen.difference(*large))


def board_of(sites: Sequence[Site], walks: Sequence[Events]) -> Board:
    tables: dict[str, dict[Name, int]] = defaultdict(dict)
    for table, name, value in (each for events in walks for each in _entries(sites, events)):
        tables[table][name] = value
    counters = _counters(sites, walks)
    for table, scores in tables.items():
        if {25, 35, 40} <= {*scores.values()} and are_gains(np.array([*scores.values()])):
            named = {n: sorted(at for at in scores if scores[at] == n) for n in (25, 30, 35, 40)}
            # The ring has a 30 too.
            inner = [at for at in named[30] if (*at[:-1], at[-1] - 1) in named[25]]
            names = {"inner-25": named[25], "inner-30": inner, "inner-35": named[35]}
            return Board(table, names | {"ring-40": named[40]}, counters)
    return NO_BOARD._replace(counters=counters)


def choosing_loop(program: Parsed, total: Node) -> Node | None:
    """Return the loop over the pieces, which is around this sum or a call that leads to it."""
    nodes = [total]
    for _ in range(CALLS):
        # A `while` inside a `for` counts the steps.
        for kinds in s.LOOP - {"while_statement"}, s.LOOP:
            if loop := next(filter(None, (s.around(each, kinds) for each in nodes)), None):
                return loop
        functions = {program.function_of(each) for each in nodes}
        nodes = [n for n in program.every(s.CALL) if any(program.calls(n, f) for f in functions)]
    return None
