"""Edits for a board that is a list of scores per lane, where squares are shared or look alike."""

from collections.abc import Collection, Iterator
from itertools import combinations
from typing import NamedTuple

from tree_sitter import Node

from yutnori.languages import syntax as s
from yutnori.languages.syntax import Parsed, bare, operands, part, parts, text
from yutnori.repairing.clues import Clues
from yutnori.repairing.edits import Edit, as_conjunct, edit, inserted, replaced
from yutnori.repairing.places import Board

SHARED = 25, 30, 35, 40
At = tuple[int, ...]  # The lane, unless all are in one list, and the index.


class Piece(NamedTuple):
    """Where a program looks up a piece's square."""

    row: str
    place: str

    def score(self, ahead: str = "") -> str:
        return f"{self.row}[{self.place}{ahead}]"


def _piece(board: str, *at: str) -> Piece:
    return Piece(board + "".join(f"[{each}]" for each in at[:-1]), at[-1])


def _reads(program: Parsed, name: str, board: Board) -> dict[tuple[str, ...], Node]:
    """Each lane and index at which the program reads this table."""
    reads = ((node, *s.indexes_of(node)) for node in program.every(s.INDEXED))
    return {
        tuple(map(text, at)): node
        for node, table, at in reads
        if text(table) == name and len(at) == len(max(board, key=len)) and s.names(at[-1])
    }


def _joins(board: Board) -> list[tuple[At, int, At]]:
    """From where on so many squares are copies, and of which."""
    after = {25: 0, 35: 2}
    centre, *others = sorted(
        {(*at[:-1], at[-1] - after[n]) for at, n in board.items() if n in after}
    )
    lanes = {each[:-1] for each in (centre, *others)}
    ends = [
        (*at[:-1], at[-1] + (40 - n) // 2)
        for at, n in board.items()
        if n in (32, 34, 36, 38) or (n in (2, 4, 6, 8) and at[:-1] not in lanes)
    ]
    forty = *centre[:-1], centre[-1] + 3
    return [(each, len(SHARED), centre) for each in others] + [(forty, 1, e) for e in ends[:1]]


def lanes_joined(program: Parsed, clues: Clues) -> Iterator[Edit]:
    """A piece that reaches a shared square is put into one and the same lane."""
    syntax = program.syntax
    for name, board in clues.places.boards.items():
        for (*lane, index), node in _reads(program, name, board).items():
            lines = []
            for (*own, first), count, (*to, at) in _joins(board):
                steps = [f"{lane[0]} = {to[0]}"] if lane else []
                steps += [f"{index} {'+-'[at < first]}= {abs(at - first)}"] * (at != first)
                within = f"{lane[0]} == {own[0]}" if lane else f"{index} < {first + count}"
                test = f"{within} {syntax.both} {index} >= {first}"
                action = f"{{ {'; '.join(steps)}; }}" if syntax.end else "; ".join(steps)
                lines.append(syntax.guard.format(condition=test, action=action))
            function = program.function_of(node)
            stores = s.inside(function, s.ASSIGNMENT | s.DECLARATOR)
            since = next((each for each in stores if index in text(parts(each)[0])), None)
            for anchor in program.statements_in(function) if since else ():
                byte = anchor.start_byte
                if since and byte > since.start_byte and program.can_be_used(node, anchor, byte):
                    yield edit(0.3, inserted(program, anchor, *lines))


def _conjuncts(program: Parsed, condition: Node) -> Iterator[Node]:
    sides = next(operands(node := bare(condition)), None)
    if sides and text(sides[1]) == program.syntax.both:
        yield from (each for side in sides[::2] for each in _conjuncts(program, side))
    else:
        yield node


def _pairs(program: Parsed, name: str, board: Board, test: Node) -> Iterator[tuple[Piece, Piece]]:
    """The two pieces that a test may compare: as it names them, or as they are looked up."""
    equal = [
        (text(left), text(right))
        for node in s.inside(test, s.BINARY)
        for left, operator, right in operands(node)
        if text(operator) == "==" and s.names(left) and s.names(right) and name not in s.names(node)
    ]
    if len(max(board, key=len)) == 1:
        yield from ((_piece(name, a), _piece(name, b)) for a, b in equal)
    else:
        for (a, b), (i, j) in combinations(equal[:3], 2):
            yield _piece(name, a, i), _piece(name, b, j)
        for both in equal[:1]:
            fields = (".first", ".second") if program.syntax.end else ("[0]", "[1]")
            one, other = (_piece(name, *(each + field for field in fields)) for each in both)
            yield one, other
    reads = [
        _piece(name, *at)
        for at, node in _reads(program, name, board).items()
        if program.function_of(node) == program.function_of(test)
        and program.can_be_used(node, test, test.start_byte)
    ]
    yield from combinations(reads[:5], 2)


def _on_one_square(program: Parsed, a: Piece, b: Piece, scores: Collection[int]) -> Iterator[str]:
    """That both stand on one of these shared squares: plainly, and if either may have finished."""
    both, either = f" {program.syntax.both} ", f" {program.syntax.either} "
    thirty = f"{a.score()} == 30{both}{a.score(' + 1')} == {b.score(' + 1')}"
    ways = [thirty if each == 30 else f"{a.score()} == {each}" for each in sorted(scores)]
    test = f"{a.score()} == {b.score()}{both}" + (f"({either.join(ways)})" if ways[1:] else ways[0])
    yield test
    inside = [f"{each.place} < {program.syntax.length.format(each.row)}" for each in (a, b)]
    yield both.join([*inside, test])
    yield both.join([f"{b.place} >= 0", test])


def squares_compared(program: Parsed, clues: Clues) -> Iterator[Edit]:
    """A test of two pieces takes in the squares that lanes share, or leaves out mere twins."""
    both, either = program.syntax.both, program.syntax.either
    missed = clues.scores.intersection(SHARED)
    for branch in (each for each in program.every(s.BRANCH) if clues.is_near(s.line(each))):
        test = bare(part(branch, "condition") or branch)
        said, conjuncts = text(test), list(_conjuncts(program, test))
        rest = [text(each) for each in conjuncts if "==" not in text(each)]
        tight = as_conjunct(program, test)
        for name, board in clues.places.boards.items():
            for rank, (a, b) in enumerate(dict.fromkeys(_pairs(program, name, board, test))):
                ways = [f"{tight} {both} {a.place} == {b.place}"]
                same_next = f"{a.score(' + 1')} == {b.score(' + 1')}"
                ways.append(f"{tight} {both} ({a.score()} != 30 {either} {same_next})")
                for same in _on_one_square(program, a, b, missed) if missed else ():
                    ways.append(f"{said} {either} ({f' {both} '.join([*rest, same])})")
                    ways.append(f"{tight} {both} {program.syntax.negated.format(f'({same})')}")
                for same in _on_one_square(program, a, b, SHARED):
                    lane = f"{a.row} == {b.row} {both} {a.place} == {b.place}"
                    ways.append(f"{tight} {both} ({lane} {either} {same})")
                for later, way in enumerate(ways):
                    yield edit((rank + later) / 10, replaced(test, way, "expression"))
