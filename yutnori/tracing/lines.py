"""Which lines of a program part some of its moves from the others.

The program runs again, and logs every value in the *gaps* before some of its moves. A *fact* is a
site with a value. Facts that hold in the gaps of interest, and seldom in others, point to the line.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from oracle.compiled import Ints
from yutnori.languages import syntax as s
from yutnori.tracing.sites import Role
from yutnori.tracing.tracer import Tracer
from yutnori.tracing.traces import TracedPlays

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


def _shapes(trace: TracedPlays) -> Ints:
    """By gap: how deep the moves around it are. Gaps of one shape differ only by the board."""
    depth = trace.moves >> 16 if trace.layered else np.log2(trace.moves.clip(1)).astype(int) // 6
    return np.asarray(np.append(0, depth) * 16 + np.append(depth, 0))


def _facts(
    tracer: Tracer, trace: TracedPlays, gaps: Collection[int]
) -> dict[int, dict[Fact, None]]:
    """By gap, in the order in which they came. The last is the move itself."""
    events, sites = tracer.around(trace, gaps), tracer.sites
    is_move = events.at(trace.move_sites)
    gap_of: Ints = np.cumsum(is_move) - is_move
    wanted = np.isin(gap_of, list(gaps))
    at_node = {site.node: i for i, site in enumerate(sites) if site.role is Role.INDEX}
    indexes = [
        [(at_node.get(node, -1), s.value(node)) for node in s.indexes_of(site.node)[1]]
        for site in sites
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


class Compared(NamedTuple):
    telling: list[list[tuple[Fact, float]]]  # For each contrast, the best first, from 1 down to 0.
    moves: list[int | None]  # For each, the line of its first move.
    entries: list[Fact]  # All that were read from tables.


def compared(tracer: Tracer, trace: TracedPlays, contrasts: Sequence[Contrast]) -> Compared:
    shapes, chosen = _shapes(trace), []
    for contrast in contrasts:
        these, others = _some(contrast.these), np.setdiff1d(contrast.others, contrast.these)
        alike = others[np.isin(shapes[others], shapes[these])]
        chosen.append((these, _some(alike), _some(others)) if these else ([], [], []))
    gaps = {gap for each in chosen for some in each for gap in some}
    facts = _facts(tracer, trace, gaps) if gaps else defaultdict(dict)
    found = Compared(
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
