"""The rules as one value, so that one engine plays the true game and every mistaken one."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from enum import IntFlag, auto
from typing import NamedTuple

from oracle.board import FINISH, LANED_NEXT, NEXT, SHORTCUTS, Square, copies, number, path, real
from oracle.dice import FACES, LENGTH


class Option(NamedTuple):
    """One way to use a die. It is not allowed while another piece is on one of its blockers."""

    to: Square
    score: int
    blockers: frozenset[Square]


@dataclass(frozen=True)
class Move:
    """One turn of a play. Pieces count from 1. Only mistaken rules have a move that `passes`."""

    die: int
    piece: int
    origin: Square
    to: Square
    score: int
    passes: bool = False


class Search(IntFlag):
    """How a depth-first search differs from trying every play.

    Mistake ids store the first four flags as bits, so their values must not change.
    """

    # Styles, which change no answer until the search has a fault.
    SCANS = auto()  # It looks at the other pieces, and keeps no marks.
    DEAD_ENDS_COUNT = auto()
    SKIPS_SECOND_START = auto()
    ENDS_AFTER_START = auto()
    # Faults.
    MARK_NOT_SET = auto()
    MARK_LEFT_BEHIND = auto()
    MARK_NOT_CLEARED = auto()
    MARK_NOT_RESTORED = auto()
    POSITION_NOT_STORED = auto()
    FINISHING_NOT_STORED = auto()
    POSITION_NOT_RESTORED = auto()
    SCORE_NOT_RESTORED = auto()
    FIRST_PIECE_UNSEEN = auto()
    LAST_PIECE_UNSEEN = auto()
    LATER_PIECES_UNSEEN = auto()
    STOPS_AT_BLOCKED = auto()
    STOPS_AT_FINISHED = auto()
    STOPS_AT_FINISHING = auto()
    STOPS_AFTER_FINISHING = auto()


class NotModelled(ValueError):
    """An engine cannot play by these rules."""


Play = tuple[Move, ...]
Options = dict[tuple[Square, int], tuple[Option, ...]]


@dataclass(frozen=True)
class Rules:
    """Engines read the `options`. The three fields after them let one mistake build on another."""

    options: Options
    landings: Mapping[Square, Option]
    arrows: Mapping[Square, Square]
    shortcuts: Mapping[Square, Square]
    pieces: int = 4
    dice_used: int = LENGTH
    may_pass: tuple[str, ...] = ()  # Any of "finished", "blocked" and "any".
    passing_scores: bool = False  # A piece that passes scores its square again.
    search: int = 0  # Search flags.

    def ensure_every_play_is_tried(self) -> None:
        """Raise NotModelled if the rules have search flags, which most engines cannot simulate."""
        if self.search:
            raise NotModelled(Search(self.search))

    def open_options(self, square: Square, die: int, others: Collection[Square]) -> list[Option]:
        return [
            option for option in self.options[square, die] if option.blockers.isdisjoint(others)
        ]

    def pass_score(self, square: Square) -> int:
        return self.landings.get(square, self.landings[FINISH]).score * self.passing_scores

    def allows_pass(self, square: Square, blocked: bool) -> bool:
        kind = "finished" if real(square) == FINISH else "blocked" if blocked else "any"
        return kind in self.may_pass or "any" in self.may_pass


def _true_rules(arrows: Mapping[Square, Square]) -> Rules:
    landings = {
        square: Option(square, number(square), copies(real(square)).intersection(arrows))
        for square in (*arrows, FINISH)
    }
    options: Options = {
        (square, die): (landings[path(square, die, arrows)[-1]],)
        for square in arrows
        for die in FACES
    }
    return Rules(options | {(FINISH, die): () for die in FACES}, landings, arrows, SHORTCUTS)


RULES = _true_rules(NEXT)
LANED = _true_rules(LANED_NEXT)  # The same game, in which a mistake can tell the lanes apart.


def total(play: Play) -> int:
    return sum(move.score for move in play)
