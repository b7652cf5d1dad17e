"""The wide tier: inputs that expose every single false block, and every single missed one.

An atom is one square, one die and one square with another piece on it. A false block refuses that
move, so an input exposes it if every best play makes the move. A missed block allows it.
On the board where each lane has its own copy of the shared squares, an atom applies only to pieces
that came by particular lanes. Missed blocks are taken on that board, and false ones on both.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from oracle.arrays import Indexes, Moves, Table
from oracle.board import SHARED, copies, real
from oracle.compiled import answers
from oracle.dice import FACES, INPUT_COUNT, LENGTH, Dice, dice_at, index_of
from oracle.mistakes import Mistake, rules_for
from oracle.rules import LANED, RULES, Rules
from oracle.table import all_answers, backwards, layers, right_answers

CHOICES = 500  # How many of its exposing inputs an atom is covered from.
SPAN = 64 * len(FACES) * 64  # The numbers of the false blocks lie below this.


class BestPlays:
    """Every best play of any input, read off the tables that all the answers come from."""

    def __init__(self, rules: Rules) -> None:
        self.by_lane = rules is LANED
        self.moves, self.layers = Moves(rules), list(layers(rules))
        self.values = list(backwards(self.layers))[::-1]

    def _best_plays(self, indexes: Indexes) -> tuple[Indexes, Table]:
        """By best play: its input's place in `indexes`, and the atoms that its moves make."""
        inputs = np.arange(len(indexes))
        positions, atoms = np.zeros_like(inputs), np.zeros((len(inputs), 0), np.int16)
        for turn, layer in enumerate(self.layers):
            dice_left = indexes[inputs] % 5 ** (LENGTH - turn)
            die, dice_after = np.divmod(dice_left, 5 ** (LENGTH - turn - 1))
            following = layer.rows[:, positions, die]
            totals = self.values[turn + 1][following, dice_after] + layer.scores[:, positions, die]
            # Each play goes on with every piece whose move keeps the best total in reach.
            piece, play = np.nonzero(totals == self.values[turn][positions, dice_left])
            squares = np.stack(self.moves.pieces(layer.positions))[:, positions[play]]
            origin, *others = (squares[(piece + i) % 4, np.arange(len(play))] for i in range(4))
            made = [(origin * len(FACES) + die[play]) * 64 + other for other in others]
            atoms = np.column_stack([atoms[play], *made]).astype(np.int16)
            inputs, positions = inputs[play], following[piece, play]
        return inputs, atoms

    def exposed(self, indexes: Indexes) -> tuple[Indexes, Indexes]:
        """Pairs of an input's place in `indexes` and an atom that all its best plays make."""
        inputs, atoms = self._best_plays(indexes)
        atoms.sort(axis=1)
        first_in_its_play = np.diff(atoms, axis=1, prepend=-1) != 0
        pairs = (inputs[:, None] * SPAN + atoms)[first_in_its_play]
        pairs, plays_with_it = np.unique(pairs, return_counts=True)
        place, atom = np.divmod(pairs, SPAN)
        in_all = plays_with_it == np.bincount(inputs)[place]
        return place[in_all], atom[in_all]

    def false_blocks(self, indexes: Sequence[int]) -> list[set[int]]:
        """For each input, those that it exposes."""
        found: list[set[int]] = [set() for _ in indexes]
        owners, atoms = self.exposed(np.array(indexes))
        for owner, atom in zip(owners.tolist(), atoms.tolist(), strict=True):
            found[owner].add(atom)
        return found

    def mistake(self, atom: int) -> Mistake:
        move, standing = divmod(atom, 64)
        origin, die = divmod(move, len(FACES))
        squares = self.moves.squares
        if self.by_lane:
            squares = [exactly(square) for square in squares]
        return Mistake("entry-blocked", (squares[origin], die + 1, squares[standing]))


def exactly(square: str) -> str:
    """Return the name by which a mistake means only this square of the board with lanes."""
    return f"{square}@ring" if square == SHARED[-1] else square


def missed_blocks() -> Iterator[Mistake]:
    unreachable = SHARED[:-1]  # Where each shortcut has its copies, no lane leads to these.
    for (origin, die), options in LANED.options.items():
        if options and options[0].blockers and origin not in unreachable:
            for standing in sorted(copies(real(options[0].to)).difference(unreachable)):
                yield Mistake("entry-misses", (exactly(origin), die, exactly(standing)))


def _exposing(plays: BestPlays) -> dict[int, list[int]]:
    """For each harmful false block, inputs that expose it, spread over all of them."""
    found: dict[int, list[int]] = defaultdict(list)
    counts = np.zeros(SPAN, np.int64)
    for start in range(0, INPUT_COUNT, 5**6):
        indexes = np.arange(start, start + 5**6) * 1_000_003 % INPUT_COUNT
        owners, atoms = plays.exposed(indexes)
        wanted = counts[atoms] < CHOICES
        counts += np.bincount(atoms, minlength=SPAN)
        for atom, index in zip(
            atoms[wanted].tolist(), indexes[owners[wanted]].tolist(), strict=True
        ):
            found[atom].append(index)
    return {atom: indexes[:CHOICES] for atom, indexes in found.items()}


def _cover_false(have: Sequence[int], rules: Rules) -> tuple[list[int], int]:
    """More inputs, and how many false blocks are harmful. The rarest left picks each input."""
    plays = BestPlays(rules)
    exposing = _exposing(plays)
    left = exposing.keys() - set().union(*plays.false_blocks(have))
    chosen: dict[int, set[int]] = {}
    missing = set(left)
    for atom in sorted(left, key=lambda each: (len(exposing[each]), each)):
        if atom in left:
            offers = dict(zip(exposing[atom], plays.false_blocks(exposing[atom]), strict=True))
            best = max(
                offers, key=lambda i: sum(9 + CHOICES // len(exposing[a]) for a in offers[i] & left)
            )
            chosen[best] = offers[best] & missing
            left -= offers[best]
    times = Counter(atom for atoms in chosen.values() for atom in atoms)
    for index in list(chosen):
        if all(times[atom] > 1 for atom in chosen[index]):
            times.subtract(chosen.pop(index))
    # The most useful first, so that a check that runs out of time loses the least.
    ordered = []
    while chosen:
        ordered.append(best := max(chosen, key=lambda index: len(chosen[index] & missing)))
        missing -= chosen.pop(best)
    return ordered, len(exposing)


def cover(have: Sequence[Dice]) -> tuple[list[Dice], dict[str, int]]:
    """The inputs to add to those we `have`, and how many harmful atoms there are."""
    added, false = _cover_false([index_of(dice) for dice in have], RULES)
    inputs = [*have, *map(dice_at, added)]
    missed = 0
    for mistake in missed_blocks():
        rules = rules_for(mistake)
        if (answers(inputs, rules) != right_answers()[list(map(index_of, inputs))]).any():
            missed += 1
        elif (wrong := all_answers(rules) != right_answers()).any():
            inputs.append(dice_at(int(wrong.argmax())))
            missed += 1
    return inputs[len(have) :], {"false": false, "missed": missed}


def cover_by_lane(have: Sequence[Dice]) -> tuple[list[Dice], int]:
    """Return the inputs to add for the false blocks taken lane by lane, and how many do harm."""
    added, harmful = _cover_false([index_of(dice) for dice in have], LANED)
    return [dice_at(index) for index in added], harmful
