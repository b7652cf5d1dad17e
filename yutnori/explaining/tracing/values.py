"""Read from a program's values how it numbers the squares."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from oracle.board import Square
from yutnori.explaining.tracing.orders import Events, Values
from yutnori.explaining.tracing.reading import are_gains
from yutnori.explaining.tracing.sites import Role, Site
from yutnori.languages import syntax as s
from yutnori.languages.syntax import text

# With these dice, the first piece walks through each shortcut in turn, and then round the ring.
WALKS = [
    (5, 4, 1, 1, 1, 1, 1, 1, 1, 1),
    (4, 4, 2, 3, 1, 1, 1, 1, 1, 1),
    (4, 4, 4, 3, 4, 1, 1, 1, 1, 1),
    (4, 4, 4, 4, 4, 1, 1, 1, 1, 1),
]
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
                yield name, tuple(index for index in at if index is not None), value


def _counters(sites: Sequence[Site], walks: Sequence[Events]) -> frozenset[str]:
    def named(numbers: Values) -> set[str]:
        return {text(sites[i].node) for i in np.unique(numbers) if sites[i].role is not Role.TEST}

    seen = {name for events in walks for name in named(events.site)}
    large = (named(events.site[(events.value < 0) | (events.value > COUNTER)]) for events in walks)
    return frozenset(seen.difference(*large))


def board_of(sites: Sequence[Site], walks: Sequence[Events]) -> Board:
    tables: dict[str, dict[Name, int]] = defaultdict(dict)
    for table, name, value in (entry for events in walks for entry in _entries(sites, events)):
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
