"""Compute the answers for some inputs under any rules, fast enough to try thousands of rules.

A square is a number below 64, so a set of squares is the bits of one integer.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from oracle.board import FINISH, FINISHES, LANED_NEXT, START, Square, copies, real
from oracle.dice import FACES, LENGTH, Dice
from oracle.jit import Ints, compiled, jitable
from oracle.packing import extended, placed, square_of, tagged
from oracle.rules import NotModelled, Option, Rules, Search

CODES = {square: code for code, square in enumerate((*LANED_NEXT, *FINISHES))}
FINISHED = len(LANED_NEXT)  # The first code of a finished piece. The start's is 0.
FAULTS = -Search.MARK_NOT_SET.value  # That bit and all above it.
SCANNING = sum(flag.value for flag in Search if str(flag.name).endswith(("SCANS", "UNSEEN")))
TO, SCORE, BLOCKERS = range(3)
STUCK = -1_000_000  # The value of a play that cannot go on: no scores lift it above zero.
MEMO = 1 << 14  # Slots for a simulated search's calls. A clash costs only time.
MOST_SEARCHED = 1 << 21  # Plays. Four pieces and ten dice make at most 1.4 million.
_NO_PASSES = np.full((len(CODES), 2), -1, np.int64)
_KEYS = [(square, die) for square in CODES for die in FACES]


def _bits(squares: frozenset[Square]) -> int:
    return int(np.uint64(sum(1 << CODES[square] for square in squares)).view(np.int64))


# A position's key is the sum of its squares' keys, whatever the order of the pieces.
SQUARE_KEYS = np.random.default_rng(0).integers(0, 2**60, len(CODES))
MARKS = np.array([_bits(copies(real(square))) for square in CODES])


@cache
def _packed(options: tuple[Option, ...] | None) -> bytes:
    rows = [(CODES[option.to], option.score, _bits(option.blockers)) for option in options or ()]
    if len(rows) > 2:
        raise NotModelled(options)
    return np.array([*rows, (-1, 0, 0), (-1, 0, 0)][:2], np.int64).tobytes()


def _passes(rules: Rules) -> Ints:
    """Return the score of a pass by [square, whether blocked], or -1 where it is not allowed."""
    allowed = np.empty(_NO_PASSES.shape, bool)
    allowed[:FINISHED] = [rules.allows_pass(START, blocked) for blocked in (False, True)]
    allowed[FINISHED:] = rules.allows_pass(FINISH, True)
    scores = [[rules.pass_score(square)] for square in CODES] if rules.passing_scores else 0
    return np.where(allowed, scores, _NO_PASSES)


def tables(rules: Rules) -> tuple[Ints, Ints]:
    """Return the table of moves, by [square, die - 1, option], and the table of passes."""
    data = b"".join(map(_packed, map(rules.options.get, _KEYS)))
    moves = np.frombuffer(data, np.int64).reshape(len(CODES), len(FACES), 2, 3)
    return moves, _passes(rules) if rules.may_pass else _NO_PASSES


def answers(inputs: Sequence[Dice] | Ints, rules: Rules) -> Ints:
    moves, passes = tables(rules)
    dice = np.asarray(inputs, np.int64).reshape(-1, LENGTH)[:, : rules.dice_used] - 1
    if not rules.search & FAULTS:
        dead_ends_count = bool(rules.search & Search.DEAD_ENDS_COUNT)
        return _by_layers(dice, moves, passes, rules.pieces, dead_ends_count)
    _ensure_one_way(rules, moves)
    return _depth_first(dice, moves, passes, rules.pieces, rules.search, np.zeros(0, np.int64))


def _ensure_one_way(rules: Rules, moves: Ints) -> None:
    if "any" in rules.may_pass or (moves[:, :, 1, TO] >= 0).any():
        raise NotModelled("the simulated search gives a piece one way to use a die")


def searched(dice: Dice, rules: Rules) -> Ints:
    """Return the code of each play that a faulty search tries, negated if it uses the last die."""
    (moves, passes), plays = tables(rules), np.zeros(MOST_SEARCHED, np.int64)
    _ensure_one_way(rules, moves)
    faces = np.array([dice[: rules.dice_used]], np.int64) - 1
    _depth_first(faces, moves, passes, rules.pieces, rules.search, plays)
    if plays[0] >= len(plays) or rules.search & Search.SCORE_NOT_RESTORED:
        raise NotModelled("too many plays, or totals that are no play's")
    return plays[1 : plays[0] + 1]


@compiled
def _by_layers(inputs: Ints, moves: Ints, passes: Ints, pieces: int, dead_ends_count: bool) -> Ints:
    """Return each input's answer, by keeping the best total of each position after each die."""
    found = np.zeros(len(inputs), np.int64)
    for row in range(len(inputs)):
        # Each row is a key, a position, and a total.
        layer, count = np.zeros((1, 3), np.int64), 1
        for turn in range(inputs.shape[1]):
            die, last = inputs[row, turn], turn == inputs.shape[1] - 1
            size = 16
            while size < 2 * count * pieces and not last:
                size *= 2
            slots = np.zeros(size * 2, np.int32)
            after, filled = np.empty((size * 2, 3), np.int64), 0
            for at in range(count):
                key, position, total = layer[at, 0], layer[at, 1], layer[at, 2]
                taken = shared = 0
                for piece in range(pieces):
                    bit = 1 << square_of(position, piece)
                    shared |= taken & bit
                    taken |= bit
                tried = 0
                for piece in range(pieces):
                    square = square_of(position, piece)
                    if tried >> square & 1:
                        continue
                    tried |= 1 << square
                    others, blocked = taken & ~(1 << square) | shared, True
                    for option in range(3):  # The third is to pass.
                        if option < 2:
                            to = moves[square, die, option, TO]
                            score = moves[square, die, option, SCORE]
                            if to < 0 or moves[square, die, option, BLOCKERS] & others:
                                continue
                            blocked = False
                        elif passes[square, int(blocked)] >= 0:
                            to, score = square, passes[square, int(blocked)]
                        else:
                            continue
                        if last or dead_ends_count:
                            found[row] = max(found[row], total + score)
                        if last:
                            continue
                        new = key - SQUARE_KEYS[square] + SQUARE_KEYS[to]
                        slot = new & len(slots) - 1
                        while slots[slot] and after[slots[slot] - 1, 0] != new:
                            slot = slot + 1 & len(slots) - 1
                        if not slots[slot]:
                            after[filled, 0], after[filled, 2] = new, 0
                            after[filled, 1] = placed(position, piece, to)
                            filled += 1
                            slots[slot] = filled
                        after[slots[slot] - 1, 2] = max(after[slots[slot] - 1, 2], total + score)
            layer, count = after, filled
    return found


@jitable
def _has(how: int, flag: Search) -> bool:
    return how & flag.value != 0


@jitable
def _seen(how: int, position: int, pieces: int, piece: int, marks: int) -> int:
    """Return the squares that the search treats as occupied when it tries this piece."""
    if not how & SCANNING:
        return marks
    first = 1 if _has(how, Search.FIRST_PIECE_UNSEEN) else 0
    last = pieces - 1 if _has(how, Search.LAST_PIECE_UNSEEN) else pieces
    seen = 0
    for other in range(first, piece if _has(how, Search.LATER_PIECES_UNSEEN) else last):
        seen |= (other != piece) << square_of(position, other)
    return seen


@jitable
def _skips(how: int, position: int, piece: int) -> bool:
    if _has(how, Search.SKIPS_SECOND_START) and not square_of(position, piece):
        for other in range(piece):
            if not square_of(position, other):
                return True
    return False


@jitable
def _gives_up(how: int, square: int, to: int, refused: bool) -> bool:
    """Return whether the search leaves the loop over the pieces instead of making this move."""
    if not refused:
        return to >= FINISHED and _has(how, Search.STOPS_AT_FINISHING)
    return _has(how, Search.STOPS_AT_FINISHED if square >= FINISHED else Search.STOPS_AT_BLOCKED)


@jitable
def _made(how: int, position: int, marks: int, piece: int, to: int) -> tuple[int, int]:
    """Return the position and the marks of occupied squares after a move."""
    if not _has(how, Search.MARK_LEFT_BEHIND):
        marks &= ~MARKS[square_of(position, piece)]
    if not _has(how, Search.MARK_NOT_SET):
        marks |= MARKS[to]
    lost = to >= FINISHED and _has(how, Search.FINISHING_NOT_STORED)
    if lost or _has(how, Search.POSITION_NOT_STORED):
        return position, marks
    return placed(position, piece, to), marks


@jitable
def _undone(
    how: int, position: int, marks: int, piece: int, origin: int, to: int
) -> tuple[int, int]:
    if not _has(how, Search.POSITION_NOT_RESTORED):
        position = placed(position, piece, origin)
    if not _has(how, Search.MARK_NOT_CLEARED):
        marks &= ~MARKS[to]
    if not _has(how, Search.MARK_NOT_RESTORED):
        marks |= MARKS[origin]
    return position, marks


@jitable
def _slot(call: int, marks: int) -> int:
    return (call * 0x2545F4914F6CDD1D + marks) * 0x5851F42D4C957F2D >> 40 & MEMO - 1


@compiled
def _depth_first(
    inputs: Ints, moves: Ints, passes: Ints, pieces: int, how: int, plays: Ints
) -> Ints:
    """Simulate the search that most students write, with its faults, and return its answers.

    The arrays indexed by turn are its stack. Unless `plays` is empty, it is filled with the number
    of plays and then their codes.
    """
    found, turns = np.zeros(len(inputs), np.int64), inputs.shape[1]
    floor = 0 if _has(how, Search.DEAD_ENDS_COUNT) else STUCK
    memo = np.zeros((MEMO, 4), np.int64)  # A call, its marks, its value, the marks that it leaves.
    for row in range(len(inputs)):
        position = marks = turn = 0
        stack = np.zeros((8, turns + 1), np.int64)
        piece, origin, target, gained, best = stack[0], stack[1], stack[2], stack[3], stack[4]
        call, marked, code = stack[5], stack[6], stack[7]
        best[0] = floor
        while turn or piece[0] < pieces:
            if turn == turns or piece[turn] >= pieces:  # The call returns.
                value = 0 if turn == turns else best[turn]
                if turn < turns and not (len(plays) or _has(how, Search.POSITION_NOT_RESTORED)):
                    memo[_slot(call[turn], marked[turn])] = call[turn], marked[turn], value, marks
                turn -= 1
                best[turn] = max(best[turn], gained[turn] + value)
                position, marks = _undone(
                    how, position, marks, piece[turn], origin[turn], target[turn]
                )
                ends = _has(how, Search.ENDS_AFTER_START) and not origin[turn]
                ends |= _has(how, Search.STOPS_AFTER_FINISHING) and target[turn] >= FINISHED
                piece[turn] = pieces if ends else piece[turn] + 1
                continue

            if _skips(how, position, piece[turn]):
                piece[turn] += 1
                continue
            square, die = square_of(position, piece[turn]), inputs[row, turn]
            to, score = moves[square, die, 0, TO], moves[square, die, 0, SCORE]
            seen = _seen(how, position, pieces, piece[turn], marks)
            refused = to < 0 or moves[square, die, 0, BLOCKERS] & seen != 0
            if refused:
                to, score = square, passes[square, 1]
            gives_up = _gives_up(how, square, to, refused)
            if gives_up or score < 0:
                piece[turn] = pieces if gives_up else piece[turn] + 1
                continue
            origin[turn], target[turn] = square, to
            position, marks = _made(how, position, marks, piece[turn], to)
            gained[turn] = score + (gained[turn] if _has(how, Search.SCORE_NOT_RESTORED) else 0)

            turn += 1  # The next call begins.
            if len(plays):
                code[turn] = extended(code[turn - 1], score)
                plays[0] += 1
                if plays[0] < len(plays):
                    plays[plays[0]] = -code[turn] if turn == turns else code[turn]
            piece[turn], gained[turn], best[turn] = 0, 0, floor
            call[turn] = tagged(position, pieces, row * (LENGTH + 1) + turn)
            marked[turn] = marks
            slot = _slot(call[turn], marks)
            if turn < turns and memo[slot, 0] == call[turn] and memo[slot, 1] == marks:
                piece[turn], best[turn], marks = pieces, memo[slot, 2], memo[slot, 3]
        found[row] = max(best[0], 0)
    return found
