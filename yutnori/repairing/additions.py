"""Edits for code that is missing: a guard, an undo, or the joining of lanes."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from yutnori.languages import syntax as s
from yutnori.languages.syntax import Parsed, part, parts, text
from yutnori.mutating.edits import Edit, inserted
from yutnori.repairing import conditions
from yutnori.repairing.changes import jumps
from yutnori.tracing.values import Board, Name, choosing_loop

SHARED = 4  # The squares from 25 to 40.
_OPPOSITES = [
    ("= true", "= false"),
    ("= True", "= False"),
    (" = 1", " = 0"),
    ("+=", "-="),
    ("++", "--"),
    (".add(", ".remove("),
]


def _statements(node: Node) -> list[Node]:
    body = part(node, "body")
    return parts(body) if body and body.type in s.BLOCK else []


def _refusals(program: Parsed, region: Node) -> list[str]:
    """Return the ways to turn a move away.

    A search goes on to its next piece. Code that plays one whole order gives that order up, and
    shows how where a piece is blocked.
    """
    found = []
    for jump in s.inside(region, {"return_statement", "break_statement"}):
        before = jump.prev_named_sibling
        if jump.type == "return_statement" and s.around(jump, s.BRANCH):
            found.append(text(jump))
        elif s.around(jump, s.LOOP) == region and before and before.type == "expression_statement":
            both = text(before), text(jump)
            found.append("{{ {} {} }}".format(*both) if program.syntax.end else "; ".join(both))
    searches = any(s.contains(region, each.start_byte) for each in program.recursive_calls)
    if region.type in s.LOOP and (searches or not found):
        return [f"continue{program.syntax.end}"]
    return list(dict.fromkeys(found))[:2] or jumps(program, _statements(region)[0])[:2]


def guard_added(program: Parsed, total: Node, board: Board) -> Iterator[Edit]:
    """Each test goes where a person would put it: as soon as its variables have their values."""
    loop = choosing_loop(program, total)
    is_inside = loop and s.contains(loop, total.start_byte)
    for region in filter(None, [loop, None if is_inside else s.around(total, s.FUNCTION)]):
        if not (anchors := _statements(region)):
            continue
        refusals = _refusals(program, region)
        found = conditions.candidates(program, conditions.subjects(program, region, board.counters))
        for test in dict.fromkeys(test for test, _ in found if conditions.is_readable(test)):
            anchor = next((at for at in anchors if conditions.can_be_used(program, test, at)), None)
            for action in refusals if anchor else ():
                assert anchor
                guard = program.syntax.guard.format(condition=test, action=action)
                yield inserted(program, anchor, guard)


def _updates(program: Parsed, call: Node) -> Iterator[str]:
    """Yield the function's stores into tables, also turned round or about another variable."""
    known = program.locals_at(call, call.start_byte)[:6]
    stores = program.beside(call, {"expression_statement"})
    said = [
        text(n) for n in stores if any(s.inside(n, s.PLACE)) and n not in program.recursive_calls
    ]
    for variable in program.variables:  # `now = piece[i]` is undone by `piece[i] = now`.
        if variable.name in known and variable.value and variable.value.type in s.PLACE:
            said.append(f"{text(variable.value)} = {variable.name}{program.syntax.end}")
    for statement in filter(conditions.is_readable, said):
        pairs = [pair[::way] for pair in _OPPOSITES for way in (1, -1)]
        for each in {statement, *(statement.replace(old, new) for old, new in pairs)}:
            yield each
            for old in set(known) & set(re.findall(r"\w+", each)):
                yield from (re.sub(rf"\b{old}\b", new, each) for new in known)


def undo_added(program: Parsed, total: Node) -> Iterator[Edit]:
    """A store before the recursive call, or an undo after it."""
    for call in program.recursive_calls:
        if program.function_of(call) != program.function_of(total):
            continue  # It only lists the orders of the pieces.
        block = parts(call.parent) if call.parent else [call]
        last = [each for each in block if each.type not in s.JUMP or each == call][-1]
        for statement in sorted({*_updates(program, call)}):
            yield inserted(program, call, statement)
            yield inserted(program, last, statement, after=True)


def _joins(board: Board) -> list[tuple[Name, int, Name]]:
    """Return each run of squares that is a copy: its first name, its length, and the original's."""
    if not board.names:
        return []
    centre, *copies = board.names["inner-25"]
    ends = [(*at[:-1], at[-1] + SHARED - 1) for at in (centre, *copies)]
    rings = [at for at in board.names["ring-40"] if at not in ends]
    forty = [(ends[0], 1, rings[0])] if rings and ends[0] in board.names["ring-40"] else []
    return [(at, SHARED, centre) for at in copies] + forty


def _join(program: Parsed, indexes: list[str], copy: Name, length: int, original: Name) -> str:
    *lane, index = indexes
    steps = [f"{each} = {to}" for each, to in zip(lane, original, strict=False)]
    if shift := original[-1] - copy[-1]:
        steps.append(f"{index} += {shift}" if shift > 0 else f"{index} -= {-shift}")
    tests = [f"{lane[0]} == {copy[0]}"] if lane else []
    if length == 1:
        tests.append(f"{index} == {copy[-1]}")
    else:
        tests += [f"{index} >= {copy[-1]}", f"{index} < {copy[-1] + length}"]
    action = "; ".join(steps) + program.syntax.end
    action = f"{{ {action} }}" if program.syntax.end and steps[1:] else action
    return program.syntax.guard.format(
        condition=f" {program.syntax.both} ".join(tests), action=action
    )


def lanes_joined(program: Parsed, board: Board) -> Iterator[Edit]:
    """A piece that reaches a shared square is given one and the same name for it."""
    joins = _joins(board)
    for read in filter(s.is_entry, program.every(s.INDEXED | s.CALL)):
        table, indexes = s.indexes_of(read)
        are_stored = all(each.type in s.PLACE | {"identifier"} for each in indexes)
        if joins and text(table) == board.table and are_stored and len(indexes) == len(joins[0][0]):
            lines = [_join(program, list(map(text, indexes)), *each) for each in joins]
            for anchor in program.statements_in(program.function_of(read)):
                if anchor.start_byte <= read.start_byte and conditions.can_be_used(
                    program, text(read), anchor
                ):
                    yield inserted(program, anchor, *lines)
