"""An edit is first judged by the plays that the program tries as far as its first departures.

That takes a small part of a run. It only puts off the edits that fail it, for it can be mistaken.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from oracle.compiled import Ints
from oracle.dice import Dice
from oracle.rules import RULES
from yutnori.explaining.faults import Departing, Fault
from yutnori.tracing import orders
from yutnori.tracing.orders import LONG, MOVES, ON, Events
from yutnori.tracing.reading import Reading
from yutnori.tracing.styles import trace_of
from yutnori.tracing.traces import TracedPlays

SEEN = 5  # A preview goes twice as far as the place of so many departures.
FEWEST, MOST = 2000, 200_000  # Moves.
KEPT = 0.6  # The share of the legal plays that an edit must leave in it.
LOST = 0.002  # And that it may lose in all, as they were only reached by an illegal move.

LogOf = Callable[[Dice, bytes], bytes]  # Of a run with these dice and this order.


class Preview(NamedTuple):
    reading: Reading
    whole: TracedPlays
    order: bytes
    legal: Ints  # Those that the original tries early.
    illegal: Ints  # Of the fault. The first of them must go.
    missed: Ints  # One of them must come.
    allowed: Ints  # What the original tries, or the rules allow.
    reached: Ints  # The plays that the original's moves end in.
    departures: tuple[Ints, Ints]  # All of the original's.

    def of(self, log: LogOf) -> TracedPlays | None:
        events = Events.read(log(self.whole.dice, self.order))
        return trace_of(self.reading, events, self.whole.dice, self.whole.best_sites)

    def harms(self, edited: TracedPlays) -> bool:
        """Whether it loses many plays, or makes an illegal move where the original made none."""
        new = np.setdiff1d(edited.tried, self.allowed, True) >> 6
        made = np.isin(new, self.reached) | (new == 0)
        return bool(made.any() or np.isin(self.legal, edited.scored).mean() < KEPT)

    def mends(self, edited: TracedPlays) -> bool:
        gone = ~np.isin(self.illegal[:1], edited.tried)
        return bool(gone.any() or np.isin(self.missed, edited.tried).any())

    def gain(self, log: LogOf) -> float:
        """The share of the departures that are gone from a whole run. 0 if any has come."""
        order = orders.order(dict.fromkeys(self.reading.needed, ON), LONG, False)
        edited = self._replace(order=order).of(log)
        if not edited or self.harms(edited):
            return 0
        (illegal, missed), (left, lacking) = self.departures, edited.departures(RULES)
        lost = len(np.setdiff1d(lacking, missed, True)) > LOST * len(self.whole.tried)
        return 0 if lost else 1 - (len(left) + len(lacking)) / (len(illegal) + len(missed))

    def shows_its_fault(self, unedited: LogOf) -> bool:
        seen = self.of(unedited) if len(self.legal) else None
        return bool(seen and not (self.harms(seen) or self.mends(seen)))


def _preview(reading: Reading, fault: Departing, named: bool) -> Preview | None:
    trace, nothing = fault.trace, fault.keys[:0]
    illegal, missed = trace.departures(RULES)
    keys = fault.keys if named or fault.kind == "illegal" else trace.shortest(missed)
    marks = keys if fault.kind == "illegal" else keys >> 6
    seen = trace.moves if fault.kind == "illegal" else trace.ends(trace.moves)
    at = np.flatnonzero(np.isin(seen, marks))
    firsts = np.sort(at[np.unique(seen[at], return_index=True)[1]])[:SEEN]
    firsts = firsts[firsts < MOST // 2]
    if not len(firsts) or (fault.kind == "missed" and trace.prunes):
        return None
    count = 2 * int(firsts[-1]) + FEWEST
    states = dict.fromkeys(reading.needed, ON) | dict.fromkeys(trace.move_sites, MOVES)
    size = min(LONG, (64 * count).bit_length())
    legal = np.setdiff1d(np.intersect1d(trace.moves[: count // 2], trace.tried), illegal)
    sides = (seen[firsts], nothing) if fault.kind == "illegal" else (nothing, keys)
    order = orders.order(states, size, True, [count])
    allowed, reached = np.union1d(trace.tried, missed), trace.ends(trace.tried)
    return Preview(reading, trace, order, legal, *sides, allowed, reached, (illegal, missed))


def previews(reading: Reading, faults: Sequence[Fault]) -> list[Preview]:
    """The shortest first."""
    found = filter(
        None, (_preview(reading, each.seen, bool(each.mistake)) for each in faults if each.seen)
    )
    return sorted(found, key=lambda each: len(each.order))


def is_promising(looks: Sequence[Preview], log: LogOf) -> bool:
    for preview in looks:
        if not (edited := preview.of(log)) or preview.harms(edited):
            return False
        if preview.mends(edited):
            return True
    return not looks
