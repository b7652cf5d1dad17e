"""The inputs to trace, chosen from the suite: `python -m tools.situations`.

A situation is a move from one square with one die while a piece stands on another, with each
lane's copy of a shared square taken apart. An input *shows* it if wrongly refusing that move, or
wrongly allowing it, changes the gains that the plays can have.
"""

import numpy as np

from oracle import suite
from oracle.compiled import Ints
from oracle.dice import SAMPLES, Dice
from oracle.mistakes import Mistake, rules_for
from oracle.plays import CODE, GAIN, PARENT, PIECE, POSITION, TURN, every_play
from oracle.rules import LANED

SPAN = 1 << 15  # A situation's number lies below this.
NO_COLLISIONS = rules_for(Mistake("no-collisions"), lanes=True)


def _situations(rows: Ints, dice: Dice) -> Ints:
    """By row: those of its last move, one for each other piece."""
    before, piece = rows[rows[:, PARENT]], rows[:, PIECE, None]
    squares = before[:, POSITION, None] >> 6 * ((piece + np.arange(4)) % 4) & 63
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
    first = np.isin(
        before[:, CODE] * 61 + before[:, POSITION], legal[:, CODE] * 61 + legal[:, POSITION]
    )
    missed = _situations(loose, dice)[first & ~np.isin(loose[:, CODE], legal[:, CODE])]
    return {*false.tolist(), *(missed.ravel() + SPAN).tolist()}


def chosen() -> list[Dice]:
    """Each shows the most that those before it leave unshown."""
    offers = {dice: shown(dice) for dice in (*SAMPLES, *suite.load().inputs)}
    inputs, seen = [], set[int]()
    while new := offers[best := max(offers, key=lambda dice: len(offers[dice] - seen))] - seen:
        inputs.append(best)
        seen |= new
    return inputs


if __name__ == "__main__":
    suite.TRACED.write_bytes(b"".join(b"%d" * 10 % dice + b"\n" for dice in chosen()))
