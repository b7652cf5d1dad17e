"""Which mistakes are worth trying. The moves that go wrong say which squares and numbers to try."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

from oracle import suite
from oracle.board import COPIES, LANES, NUMBERED, START, TWIN, Square, number, path, real
from oracle.mistakes import Fit, Mistake, listed


class Turn(NamedTuple):
    """A turn at which a program may go wrong."""

    pieces: tuple[Square, ...]
    origin: Square
    die: int
    gain: int  # What the program scored there, or what it should have.


@cache
def usual() -> Fit:
    """Return the known and usual mistakes, the likeliest and most general first.

    Of two that fit equally well, the earlier one is named.
    """
    data = suite.load()
    # Mistakes that give the same answers may still try different plays.
    known = (mistake for behaviour in data.behaviours for mistake in behaviour.mistakes)
    return *known, *data.harmless, *listed("usual")


@cache
def _mentions(mistake: Mistake) -> frozenset[int | str]:
    """Return the squares and numbers that a turn must involve for this mistake to affect it.

    The set is empty for a mistake that names more than two squares.
    """
    squares = {real(parameter) for parameter in mistake.params if isinstance(parameter, str)} - {
        "ring",
        *LANES,
    }
    numbers = {parameter for parameter in mistake.params if isinstance(parameter, int) and squares}
    return frozenset(squares | numbers if len(squares) <= 2 else ())


def _involved(turn: Turn) -> set[int | str]:
    squares = {*turn.pieces, *path(turn.origin, turn.die + 1)}
    squares |= {square for square in NUMBERED if number(square) == turn.gain}
    return {turn.die, turn.gain, *squares, *(TWIN[square] for square in squares & TWIN.keys())}


def _in_each_lane(square: Square) -> list[str]:
    return [square, *(copy for copy in COPIES if real(copy) == square)]


def false_blocks(turns: Iterable[Turn]) -> Iterator[Mistake]:
    """Yield the false blocks that would refuse one of these moves.

    There are too many to list all.
    """
    for pieces, origin, die, _ in turns:
        standing = [
            name for at in sorted({*pieces, START} - {origin}) for name in _in_each_lane(at)
        ]
        for params in product(_in_each_lane(origin), [die], standing):
            yield Mistake("entry-blocked", params)


def at_work_in(turns: Iterable[Turn], mistakes: Iterable[Mistake]) -> list[Mistake]:
    """Return the mistakes whose squares and numbers are all involved in one of these turns."""
    involved = {frozenset(_involved(turn)) for turn in turns}
    return [mistake for mistake in mistakes if any(map(_mentions(mistake).issubset, involved))]
