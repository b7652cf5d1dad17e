"""Which lines of a program part some of its moves from the others.

The program runs again, and logs every value in the *gaps* before some of its moves. A *fact* is a
site with a value. Facts that hold in the gaps of interest, and seldom in others, point to the line.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from tree_sitter import Node

from oracle.compiled import Ints
from yutnori.languages import syntax as s
from yutnori.languages.syntax import Parsed, part, parts, text
from yutnori.tracing.sites import Role, Site
from yutnori.tracing.tracer import Tracer
from yutnori.tracing.traces import Trace

GAPS = 100  # On each side of a contrast.
NEARLY = 0.95
SOON = 50_000  # Later moves are looked at only where the first ones are too few.


class Fact(NamedTuple):
    site: int
    value: int
    indexes: tuple[int | None, ...] = ()  # For an entry of a table.


class Contrast(NamedTuple):
    """Gaps, each by the number of moves before it."""

    these: Ints
    others: Ints


def _some(gaps: Ints) -> list[int]:
    """Spread over the early ones, because the program must run as far as the last."""
    early = gaps[: max(int(np.searchsorted(gaps, SOON)), 12)]
    return [int(gap) for gap in early[:: len(early) // GAPS + 1]]


def _shapes(trace: Trace) -> Ints:
    """By gap: how deep the moves around it are. Gaps of one shape differ only by the board."""
    depth = trace.ticks >> 16 if trace.layered else np.log2(trace.ticks.clip(1)).astype(int) // 6
    return np.asarray(np.append(0, depth) * 16 + np.append(depth, 0))


def _indexes(entry: Node) -> list[Node]:
    found = []
    while entry.type in s.INDEXED:
        found.append(s.index_of(entry))
        entry = parts(entry)[0]
    return found[::-1]


def _facts(tracer: Tracer, trace: Trace, gaps: Collection[int]) -> dict[int, dict[Fact, None]]:
    """By gap, in the order in which they came. The last is the move itself."""
    events, sites = tracer.closely(trace, gaps), tracer.sites
    is_tick = events.at(trace.ticking)
    gap_of: Ints = np.cumsum(is_tick) - is_tick
    wanted = np.isin(gap_of, list(gaps))
    at_node = {site.node: i for i, site in enumerate(sites) if site.role is Role.INDEX}
    indexes = [
        [(at_node.get(node, -1), s.value(node)) for node in _indexes(site.node)] for site in sites
    ]
    found: dict[int, dict[Fact, None]] = defaultdict(dict)
    last: dict[int, int] = {}
    for gap, site, value in zip(
        *(each[wanted].tolist() for each in (gap_of, *events)), strict=True
    ):
        last[site], is_entry = value, sites[site].role is Role.ENTRY
        at = tuple(last.get(index, written) for index, written in indexes[site] * is_entry)
        found[gap][Fact(site, value, at)] = None
    return found


class Closely(NamedTuple):
    telling: list[list[tuple[Fact, float]]]  # For each contrast, the best first, from 1 down to 0.
    moves: list[int | None]  # For each, the line of its first move.
    entries: list[Fact]  # All that were read from tables.


def compared(tracer: Tracer, trace: Trace, contrasts: Sequence[Contrast]) -> Closely:
    shapes, chosen = _shapes(trace), []
    for contrast in contrasts:
        these, others = _some(contrast.these), np.setdiff1d(contrast.others, contrast.these)
        alike = others[np.isin(shapes[others], shapes[these])]
        chosen.append((these, _some(alike), _some(others)) if these else ([], [], []))
    gaps = {gap for each in chosen for some in each for gap in some}
    facts = _facts(tracer, trace, gaps) if gaps else defaultdict(dict)
    found = Closely(
        [], [], list({fact: 0 for each in facts.values() for fact in each if fact.indexes})
    )
    for these, *backgrounds in chosen:
        here, *there = (
            Counter(f for gap in some for f in facts[gap]) for some in (these, *backgrounds)
        )
        scores = {}
        for fact, count in here.items():
            elsewhere = max(
                seen[fact] / (len(some) + 1) for seen, some in zip(there, backgrounds, strict=True)
            )
            scores[fact] = count / (count + len(these) * (4 * elsewhere + 1 / 16) + 1)
        # Of facts that tell about as much, the earliest is nearest to the cause.
        nearly_best = NEARLY * max(scores.values(), default=0)
        found.telling.append(sorted(scores.items(), key=lambda each: -min(each[1], nearly_best)))
        last = next(reversed(facts[these[0]]), None) if these else None
        found.moves.append(tracer.sites[last.site].line if last else None)
    return found


def deciding(parsed: Parsed, test: Site) -> Iterator[int]:
    """The lines of the tests under which a flag or a count that this one reads is set."""
    read = s.names(test.node) if not any(s.inside(test.node, s.PLACE)) else set()
    for node in s.inside(parsed.function_of(test.node), s.ASSIGNMENT | {"update_expression"}):
        branch, loop = s.around(node, {"if_statement", "elif_clause"}), s.around(node, s.LOOP)
        is_flag = not s.names(node) - {text(parts(node)[0])} and text(parts(node)[0]) in read
        if is_flag and branch and loop and branch.start_byte > loop.start_byte:
            yield s.line(branch)


def _written_as(parsed: Parsed, name: str) -> Iterator[Node]:
    for node in parsed.every(s.DECLARATOR | s.ASSIGNMENT):
        target, given = part(node, "declarator", "name", "left"), part(node, "value", "right")
        if target and given and text(next(s.inside(target, {"identifier"}), None)) == name:
            yield from [table] if (table := next(s.inside(given, s.LIST), None)) else ()


def typed_at(parsed: Parsed, site: Site, fact: Fact) -> list[Node]:
    """The numbers in the source from which a value that was read may have come."""
    name = text(next(s.inside(site.node, {"identifier"}), None))
    for node in _written_as(parsed, name) if fact.indexes else ():
        for index in fact.indexes:
            items = parts(node) if node.type in s.LIST else []
            node = items[index] if index is not None and 0 <= index < len(items) else parsed.root
        if s.value(node) == fact.value:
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
