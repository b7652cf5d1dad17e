"""The rules as one value, so that one engine plays the true game and every mistaken one."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from oracle.board import FINISH, NEXT, SHORTCUTS, Square, number, path
from oracle.dice import FACES, LENGTH


class Option(NamedTuple):
    """One way to use a die. It is closed while another piece stands on one of its blockers."""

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


Play = tuple[Move, ...]
Options = dict[tuple[Square, int], tuple[Option, ...]]


@dataclass(frozen=True)
class Rules:
    options: Options
    pieces: int = 4
    dice_used: int = LENGTH
    may_pass: tuple[str, ...] = ()  # Any of "finished", "blocked" and "any".

    def open_options(self, square: Square, die: int, others: Collection[Square]) -> list[Option]:
        return [each for each in self.options[square, die] if each.blockers.isdisjoint(others)]

    def allows_pass(self, square: Square, blocked: bool) -> bool:
        kind = "finished" if square == FINISH else "blocked" if blocked else "any"
        return kind in self.may_pass or "any" in self.may_pass


def landing(square: Square) -> Option:
    return Option(square, number(square), frozenset({square} - {FINISH}))


def rules_of(
    arrows: Mapping[Square, Square] = NEXT, shortcuts: Mapping[Square, Square] = SHORTCUTS
) -> Rules:
    options: Options = {
        (square, die): (landing(path(square, die, arrows, shortcuts)[-1]),)
        for square in arrows
        for die in FACES
    }
    return Rules(options | {(FINISH, die): () for die in FACES})


RULES = rules_of()


def total(play: Play) -> int:
    return sum(move.score for move in play)
