"""The candidates for `tools.revealing`, chosen from the suite: `python -m tools.situations`.

A situation is a move from one square with one die while a piece stands on another, with each
lane's copy of a shared square taken apart. An input *shows* it if wrongly refusing that move, or
wrongly allowing it, changes the gains that the plays can have.
"""

from pathlib import Path

import numpy as np

from oracle import suite
from oracle.dice import SAMPLES, Dice
from oracle.jit import Ints
from oracle.mistakes import Mistake, rules_for
from oracle.packing import square_of
from oracle.plays import CODE, GAIN, PARENT, PIECE, POSITION, TURN, among, every_play
from oracle.rules import LANED

TRACED = Path(__file__).with_name("traced.txt")
SPAN = 1 << 15  # A situation's number lies below this.
NO_COLLISIONS = rules_for(Mistake("no-collisions"), lanes=True)


def _situations(rows: Ints, dice: Dice) -> Ints:
    """By row: those of its last move, one for each other piece."""
    before, piece = rows[rows[:, PARENT]], rows[:, PIECE, None]
    squares = square_of(before[:, POSITION, None], (piece + np.arange(4)) % 4)
    die = np.array(dice)[before[:, TURN], None]
    return np.asarray((squares[:, :1] * 8 + die) * 64 + squares[:, 1:])


def shown(dice: Dice) -> set[int]:
    """Those that are refused count from SPAN."""
    legal = every_play(dice, LANED)
    # A false block shows where every play with some code ends in the situation.
    scoring = legal[:, GAIN] > 0
    _, code, plays = np.unique(legal[scoring, CODE], return_inverse=True, return_counts=True)
    made = np.sort(_situations(legal, dice)[scoring])
    once = np.diff(made, prepend=-1) != 0
    pairs, counts = np.unique((code[:, None] * SPAN + made)[once], return_counts=True)
    false = pairs[counts == plays[pairs // SPAN]] % SPAN
    # A missed block shows where a legal play, with one refused move more, has a new code.
    loose = every_play(dice, NO_COLLISIONS)
    before = loose[loose[:, PARENT]]
    first = among(
        before[:, CODE] * 61 + before[:, POSITION], legal[:, CODE] * 61 + legal[:, POSITION]
    )
    missed = _situations(loose, dice)[first & ~among(loose[:, CODE], legal[:, CODE])]
    return {*false.tolist(), *(missed.ravel() + SPAN).tolist()}


def offered() -> list[Dice]:
    """Return the inputs to choose from.

    Those for the lanes are left out, so that they do not change the inputs that a check traces.
    """
    data = suite.load()
    return [dice for dice in (*SAMPLES, *data.inputs) if dice not in data.by_lane]


def traced() -> list[Dice]:
    """Return the committed choice: the inputs whose traces show the most, best first."""
    return [tuple(map(int, digits)) for digits in TRACED.read_text().split()]


def chosen() -> list[Dice]:
    """Each shows the most that those before it leave unshown."""
    offers = {dice: shown(dice) for dice in offered()}
    inputs, seen = [], set[int]()
    while new := offers[best := max(offers, key=lambda dice: len(offers[dice] - seen))] - seen:
        inputs.append(best)
        seen |= new
    return inputs


if __name__ == "__main__":
    TRACED.write_bytes(b"".join(b"%d" * 10 % dice + b"\n" for dice in chosen()))
