"""Plays and positions as one integer each. No other module knows how they are laid out.

From outside, a play is known only by its *gains*: the scores of its moves that are not 0. Its
*code* holds them at six bits each, the last one lowest. Plays of different pieces may share a code.

A position holds the number of each piece's square at six bits each, the first piece's lowest.
"""

from collections.abc import Iterable
from functools import reduce
from typing import TypeVar

import numpy as np

from oracle.dice import LENGTH
from oracle.jit import Ints, jitable

Packed = TypeVar("Packed", int, Ints)

_BITS = 6
_MASK = (1 << _BITS) - 1  # A larger gain is stored as this one. No square scores so much.
_EVERY_LENGTH = _BITS * np.arange(LENGTH)[:, None]


@jitable
def extended(code: int, gain: int) -> int:
    """Return the code of a play after one more move."""
    if not gain:
        return code
    return code << _BITS | min(gain, _MASK)


def joined(parents: Ints, gains: Ints) -> Ints:
    """Return the codes with these parents and last gains."""
    return np.asarray(parents << _BITS | gains.clip(0, _MASK))


def code_of(scores: Iterable[int]) -> int:
    return reduce(extended, scores, 0)


def parent(code: Packed) -> Packed:
    """Return the code of the play before its last gain."""
    return code >> _BITS


def last_gain(code: Packed) -> Packed:
    return code & _MASK


def beginnings(codes: Ints | int) -> Ints:
    """Return each play less its last 0 to 9 gains, by [gains left out, play]."""
    return codes >> _EVERY_LENGTH


def gains_of(codes: Ints) -> Ints:
    """Return the gains by [move, play]. A play with fewer than ten begins with zeros."""
    return last_gain(beginnings(codes))[::-1]


@jitable
def has_every_gain(code: int) -> bool:
    """Return whether a play has ten gains, so that no move can follow."""
    return code >> _BITS * (LENGTH - 1) != 0


@jitable
def begins_with(code: int, start: int) -> bool:
    while code > start:
        code >>= _BITS
    return code == start


@jitable
def square_of(position: Packed, piece: Packed) -> Packed:
    return position >> _BITS * piece & _MASK


@jitable
def placed(position: int, piece: int, square: int) -> int:
    """Return the position with one piece on another square."""
    return position + (square - square_of(position, piece) << _BITS * piece)


@jitable
def tagged(position: int, pieces: int, tag: int) -> int:
    """Return one number for a position of so many pieces together with a tag."""
    return (tag << _BITS * pieces) + position
