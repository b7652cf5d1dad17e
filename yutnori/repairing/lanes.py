"""Edits for a board that is a list of scores per lane, where squares are shared or look alike."""

from collections.abc import Iterator, Mapping
from itertools import permutations

from tree_sitter import Node

from yutnori.languages import syntax as s
from yutnori.languages.syntax import Parsed, parts, text
from yutnori.repairing.clues import Clues
from yutnori.repairing.edits import Edit, edit, inserted

Table = Mapping[tuple[int, int], int]


def _reads(program: Parsed, name: str) -> dict[tuple[str, str], Node]:
    """Each lane and index at which the program reads this table."""
    return {
        (text(s.index_of(row)), text(s.index_of(node))): node
        for node in program.every(s.INDEXED)
        if (row := parts(node)[0]).type in s.INDEXED and text(parts(row)[0]) == name
    }


def _boards(clues: Clues) -> Iterator[tuple[str, Table]]:
    return ((name, table) for name, table in clues.places.tables().items() if 35 in table.values())


def _joins(table: Table) -> list[tuple[int, int, int, int]]:
    """From a lane and index on, the lane and index that stand for the same squares."""
    after = {25: 0, 35: 2}
    centres = sorted({(lane, at - after[n]) for (lane, at), n in table.items() if n in after})
    (lane, centre), *others = centres
    ends = [(ring, at + (40 - n) // 2) for (ring, at), n in table.items() if n in (34, 36, 38)]
    return [(*each, lane, centre) for each in others] + [
        (lane, centre + 3, *each) for each in ends[:1]
    ]


def lanes_joined(program: Parsed, clues: Clues) -> Iterator[Edit]:
    """A piece that reaches a shared square is put into one and the same lane."""
    syntax = program.syntax
    for name, table in _boards(clues):
        for (lane, index), node in _reads(program, name).items():
            lines = []
            for own, first, to, at in _joins(table):
                steps = [f"{lane} = {to}", f"{index} {'+-'[at < first]}= {abs(at - first)}"]
                action = "; ".join(steps[: 1 + (at != first)])
                test = f"{lane} == {own} {syntax.both} {index} >= {first}"
                action = f"{{ {action}; }}" if syntax.end else action
                lines.append(syntax.guard.format(condition=test, action=action))
            function = program.function_of(node)
            stores = [
                each
                for each in s.inside(function, s.ASSIGNMENT | s.DECLARATOR)
                if index in text(parts(each)[0])
            ]
            for anchor in program.statements_in(function) if stores else ():
                if anchor.start_byte > stores[0].start_byte and program.can_be_used(
                    node, anchor, anchor.start_byte
                ):
                    yield edit(0, inserted(program, anchor, *lines))


def same_square(program: Parsed, clues: Clues, condition: Node) -> Iterator[str]:
    """Tests that part two squares with one number, for a condition that compares two pieces."""
    either = program.syntax.either
    for name, _ in _boards(clues):
        near = program.function_of(condition)
        reads = [
            key
            for key, node in _reads(program, name).items()
            if program.function_of(node) == near
            and program.can_be_used(node, condition, condition.start_byte)
        ]
        for (a, i), (b, j) in permutations(reads[:4], 2):
            if (a, i) < (b, j):
                yield f"{i} == {j}"
                same_next = f"{name}[{a}][{i} + 1] == {name}[{b}][{j} + 1]"
                yield f"({name}[{a}][{i}] != 30 {either} {same_next})"
