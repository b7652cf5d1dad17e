"""Every play of one input, each with its code (see `packing`)."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from oracle.board import Square, real
from oracle.compiled import BLOCKERS, CODES, FAULTS, FINISHED, SCORE, TO, searched, tables
from oracle.dice import Dice
from oracle.jit import Ints, compiled, jitable
from oracle.packing import begins_with, extended, parent, placed, square_of
from oracle.rules import Move, NotModelled, Play, Rules

MOST = 1 << 20  # Rows. Rules that allow more plays than this are explained from answers alone.
PARENT, POSITION, TURN, TOTAL, CODE, PIECE, GAIN, BLOCKED, COMPLETES = range(9)
_SQUARES = list(CODES)


@jitable
def _grow(rows: Ints, dice: Ints, moves: Ints, passes: Ints, pieces: int, only: int) -> int:
    """Fill in a row for each play, shorter ones first, and return how many there are."""
    rows[0], at, count = 0, 0, 1
    while at < count < len(rows) - 3 * pieces:
        position, turn, code = rows[at, POSITION], rows[at, TURN], rows[at, CODE]
        passed = 0  # The scores of its passes: one of each is enough.
        for piece in range(pieces if turn < len(dice) else 0):
            square = square_of(position, piece)
            others, repeats = 0, False
            for other in range(pieces):
                if other != piece:
                    others |= 1 << square_of(position, other)
                repeats |= other < piece and square_of(position, other) == square
            blocked = True
            for option in range(0 if repeats else 3):  # The third is to pass.
                to, score = square, passes[square, int(blocked)]
                if option < 2:
                    to = moves[square, dice[turn], option, TO]
                    score = moves[square, dice[turn], option, SCORE]
                    if to < 0 or moves[square, dice[turn], option, BLOCKERS] & others:
                        continue
                    blocked = False
                elif score < 0 or passed >> score & 1:
                    continue
                else:
                    passed |= 1 << score
                new = extended(code, score)
                if only < 0 or begins_with(only, new):
                    rows[count, PARENT], rows[count, PIECE], rows[count, GAIN] = at, piece, score
                    rows[count, POSITION] = placed(position, piece, to)
                    rows[count, TURN], rows[count, TOTAL] = turn + 1, rows[at, TOTAL] + score
                    rows[count, CODE], rows[count, BLOCKED] = new, 0
                    rows[count, COMPLETES] = turn + 1 == len(dice)
                    count += 1
            rows[at, BLOCKED] |= blocked and not repeats and square < FINISHED
        at += 1
    for row in range(count - 1, 0, -1):
        rows[rows[row, PARENT], COMPLETES] |= rows[row, COMPLETES]
    return count if at == count else -1


_fill = compiled(_grow)


@compiled
def _allowed(codes: Ints, dice: Ints, moves: Ints, passes: Ints, pieces: int) -> Ints:
    rows, found = np.empty((MOST >> 4, COMPLETES + 1), np.int64), np.zeros_like(codes)
    for i, code in enumerate(codes):
        count = _grow(rows, dice[i], moves, passes, pieces, code)
        found[i] = (rows[:count, CODE] == code).any()
    return found


def every_play(dice: Dice, rules: Rules, only: int = -1) -> Ints:
    """Return a row for each play and each prefix of one.

    With `only`, return just the rows that lead to that code.

    BLOCKED says that some piece cannot make the next move, and COMPLETES that all dice can be used.
    """
    rules.ensure_every_play_is_tried()
    rows = np.empty((MOST, COMPLETES + 1), np.int64)
    faces = np.array(dice[: rules.dice_used], np.int64) - 1
    count = _fill(rows, faces, *tables(rules), rules.pieces, only)
    if count < 0:
        raise NotModelled("too many plays")
    return rows[:count]


def distinct(keys: Ints) -> Ints:
    keys = np.sort(keys[keys > 0])  # Several times quicker than `np.unique`, which hashes.
    return keys[np.diff(keys, prepend=0) > 0]


def with_beginnings(some: Ints) -> Ints:
    found = [distinct(some)]
    while len(found[-1]):
        found.append(distinct(parent(found[-1])))
    return distinct(np.concatenate(found))


def among(keys: Ints, others: Ints) -> NDArray[np.bool_]:
    """Return which keys occur among the others. `np.isin` would hash both, which is slower."""
    others = np.sort(others)
    return np.asarray(
        np.searchsorted(others, keys, "left") < np.searchsorted(others, keys, "right")
    )


def scoring(rows: Ints, keys: Ints) -> tuple[Ints, Ints]:
    """Return the keys of the rows that end in a gain, and those of them that can use every die."""
    scores = rows[:, GAIN] > 0
    return distinct(keys[scores]), distinct(keys[scores & (rows[:, COMPLETES] > 0)])


def codes(dice: Dice, rules: Rules) -> tuple[Ints, Ints]:
    """Return the codes of all plays, and the codes of the prefixes of complete plays.

    Unlike `every_play`, this also works under a faulty search.
    """
    if rules.search & FAULTS:
        found = searched(dice, rules)
        return distinct(np.abs(found)), with_beginnings(-found)
    rows = every_play(dice, replace(rules, search=0))
    return scoring(rows, rows[:, CODE])


def allowed(inputs: Ints, wanted: Ints, rules: Rules) -> Ints:
    """Return, for each input, whether some play has the corresponding code in `wanted`."""
    if not rules.search & FAULTS:
        return _allowed(wanted, inputs[:, : rules.dice_used] - 1, *tables(rules), rules.pieces)
    plays = {dice: codes(dice, rules)[0] for dice in set(map(tuple, inputs))}
    return np.array([code in plays[tuple(dice)] for dice, code in zip(inputs, wanted, strict=True)])


def pieces_at(row: Ints, rules: Rules) -> tuple[Square, ...]:
    return tuple(real(_SQUARES[square_of(row[POSITION], piece)]) for piece in range(rules.pieces))


def play_at(rows: Ints, row: int, dice: Dice) -> Play:
    moves = []
    while row:
        before, piece = int(rows[row, PARENT]), int(rows[row, PIECE])
        origin, to = (_SQUARES[square_of(rows[at, POSITION], piece)] for at in (before, row))
        die, score = dice[rows[before, TURN]], int(rows[row, GAIN])
        passes = origin == to or real(origin) == real(to) == "finish"
        moves.append(Move(die, piece + 1, real(origin), real(to), score, passes))
        row = before
    return tuple(reversed(moves))
