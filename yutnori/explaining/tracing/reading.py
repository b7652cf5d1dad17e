"""Find the sites that reveal a program's plays. They are recognised by their values, not names."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np
from tree_sitter import Node

from oracle.board import NUMBERED, number
from oracle.dice import LENGTH, Dice
from oracle.rules import RULES
from yutnori.explaining.tracing.orders import MOST_SITES, Events, Marks, Values
from yutnori.explaining.tracing.sites import Role, Site
from yutnori.languages.syntax import part, text

SCORES = {number(square) for square in NUMBERED}
PIECES = RULES.pieces
HIGH = 60  # A total exceeds this, and a square's number or index does not.
ENOUGH = 100  # Values after which a site can be ruled out.


class Style(Enum):
    CARRIED = auto()  # Recursion that carries its total, or one whole play after another.
    STACKED = auto()  # A total waits on a stack, so the turn must tell it from an equal one.
    TALLIED = auto()  # Each piece has a total of its own, so we must keep the play's.
    LAYERED = auto()  # Turn by turn. Only a move's turn, total and gain can be told.
    RETURNED = auto()  # Recursion that returns its score.


def are_gains(values: Values) -> bool:
    seen = set(np.flatnonzero(np.bincount(values.clip(0, 1000))).tolist()) - {0}
    return len(seen & SCORES) > 2 / 3 * len(seen) and max(seen) >= 10


def totals(events: Events, right: Values, sums: list[int]) -> dict[int, bool]:
    """Return the sums that add a score to a total, each with whether the score is on the right."""
    found = {}
    for site in sums:
        at = events.site == site
        result, added = events.value[at], right[at]
        if len(result) and result.max() > HIGH and result.max() < 1000:
            if are_gains(added) and (result - added).max() > max(SCORES):
                found[site] = True
            elif are_gains(result - added) and added.max() > max(SCORES):
                found[site] = False
    return found


def _read_a_die(events: Events, site: int, role: Role, dice: Dice) -> bool:
    """Return whether a site loops over the dice, or is an index that selects its turn's die."""
    at = np.flatnonzero(events.site[:-2] == site)
    if role is Role.EACH:
        return len(at) > PIECES and bool((events.value[at] == np.resize(dice, len(at))).all())
    turn, die = events.value[at], events.value[at + 1 + (events.site[at + 1] != site + 1)]
    if len(set(turn.tolist())) <= PIECES:  # It may count the pieces.
        return False
    return any((np.take(dice, turn - first, mode="wrap") == die).all() for first in (0, 1))


@dataclass(frozen=True)
class Reading:
    sites: list[Site]
    sums: list[int]  # Those that may be totals.
    ranked: list[int]  # Those that may hold a play's total when it is compared with the best.
    dice: list[int]
    style: Style = Style.CARRIED
    # Once a trace has shown them: where a play is compared with the best, and where a move is made.
    best: tuple[int, ...] = ()
    moves: tuple[int, ...] = ()

    def having(self, *roles: Role) -> list[int]:
        return [i for i, site in enumerate(self.sites) if site.role in roles]

    @property
    def needed(self) -> list[int]:
        sums = [site for total in self.sums for site in (total - 1, total)]
        if self.style is Style.RETURNED:
            return sums + self.having(Role.CALL, Role.RETURN)
        return sums + self.ranked + (self.dice if self.needs_turns else self.undoing)

    @property
    def needs_turns(self) -> bool:
        return self.style not in (Style.CARRIED, Style.RETURNED) and not self.undoing

    def best_sites(self, events: Events, answer: int) -> tuple[int, ...]:
        """Return the sites at which a play's total is compared with the best so far.

        The best so far only grows, so a site whose value never falls is left out.
        """
        values = {site: events.value[events.site == site] for site in self.ranked}
        return tuple(
            site
            for site, seen in values.items()
            if seen.max(initial=0) == answer and (np.diff(seen) < 0).any()
        )

    @property
    def undoing(self) -> list[int]:
        """Return the sites that subtract a gain from a piece's total."""

        def target(node: Node | None) -> str:
            return text(node and part(node, "left"))

        added_to = {target(self.sites[site].node) for site in self.sums}
        undone = self.having(Role.UNDONE) if self.style is Style.TALLIED else []
        return [site for site in undone if target(self.sites[site].node.parent) in added_to]

    def turns(self, events: Events, at: Marks) -> Values:
        """Return, for each marked event, the number of the die that was last read, from 1."""
        reads = events.at(self.dice)
        turn = events.value[reads]
        if self.sites[self.dice[0]].role is Role.EACH:
            turn = np.arange(len(turn), dtype=np.int32) % LENGTH
        turn = np.append(1, turn - turn.min(initial=1) + 1).astype(np.int32)
        return turn[np.cumsum(reads, dtype=np.int32)[at]].clip(1, 11)


def carried_over(reading: Reading, sites: list[Site]) -> Reading:
    """Return the same reading for an edited program. Sites are matched by their text."""

    def again(numbers: Sequence[int]) -> list[int]:
        known = {
            (reading.sites[number].role, text(reading.sites[number].node)) for number in numbers
        }
        return [i for i, site in enumerate(sites) if (site.role, text(site.node)) in known]

    sums, ranked, dice = map(again, (reading.sums, reading.ranked, reading.dice))
    best, moves = tuple(again(reading.best)), tuple(again(reading.moves))
    return Reading(sites, sums, ranked, dice, reading.style, best, moves)


def unsurveyed(sites: list[Site]) -> Reading:
    every = Reading(sites, [], [], [])
    return replace(every, sums=every.having(Role.SUM), ranked=every.having(Role.RANKED))


def surveyed(reading: Reading, events: Events, dice: Dice) -> Reading:
    """Return the reading without the sites that these events rule out."""
    counts, sites = np.bincount(events.site, minlength=MOST_SITES), reading.sites
    found = totals(events, events.operands(sites), reading.sums)
    sums = [site for site in reading.sums if site in found or counts[site] < ENOUGH]
    ranked = [
        site
        for site in reading.ranked
        if counts[site] < ENOUGH or not 0 < events.value[events.site == site].max() <= HIGH
    ]
    readers = [
        site
        for site in reading.having(Role.INDEX, Role.EACH)
        if counts[site] and _read_a_die(events, site, sites[site].role, dice)
    ]
    readers = [site for site in readers if sites[site].role is sites[readers[0]].role]
    return Reading(sites, sums, ranked, readers)
