"""Edits for code that is missing: a guard, or the joining of lanes."""

from collections.abc import Iterator

from tree_sitter import Node

from yutnori.explaining.entrance import Board, Name
from yutnori.languages import syntax as s
from yutnori.languages.edits import Edit, inserted
from yutnori.languages.syntax import Parsed, part, parts, text
from yutnori.repairing import conditions

SHARED = 4  # The squares from 25 to 40.
CALLS = 3  # At most, between the loop over the pieces and the sum.


def _choosing_loop(program: Parsed, total: Node) -> Node | None:
    """Return the loop over the pieces, which is around this sum or a call that leads to it."""
    nodes = [total]
    for _ in range(CALLS):
        # A `while` inside a `for` counts the steps.
        for kinds in s.LOOP - {"while_statement"}, s.LOOP:
            if loop := next(filter(None, (s.around(node, kinds) for node in nodes)), None):
                return loop
        functions = {program.function_of(node) for node in nodes}
        nodes = [n for n in program.every(s.CALL) if any(program.calls(n, f) for f in functions)]
    return None


def _statements(node: Node) -> list[Node]:
    body = part(node, "body")
    return parts(body) if body and body.type in s.BLOCK else []


def _jumps(program: Parsed, at: Node) -> list[str]:
    """Return the jumps that could stand here."""
    end, truths = program.syntax.end, {*program.syntax.truth, "true", "false"}
    found = [f"continue{end}", f"break{end}"] if s.around(at, s.LOOP) else []
    returned = [text(n) for jump in program.beside(at, {"return_statement"}) for n in parts(jump)]
    if truths.intersection(returned):
        return found + [f"return {truth}{end}" for truth in program.syntax.truth]
    if returned:
        return found + [f"return {number}{end}" for number in ("0", "-1")]
    if program.function_of(at) != program.root:
        found.append(f"return{end}")
    return found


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
    searches = any(s.contains(region, call.start_byte) for call in program.recursive_calls)
    if region.type in s.LOOP and (searches or not found):
        return [f"continue{program.syntax.end}"]
    return list(dict.fromkeys(found))[:2] or _jumps(program, _statements(region)[0])[:2]


def guard_added(program: Parsed, total: Node, board: Board) -> Iterator[Edit]:
    """Each test goes where a person would put it: as soon as its variables have their values."""
    loop = _choosing_loop(program, total)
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
    steps = [f"{name} = {to}" for name, to in zip(lane, original, strict=False)]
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
        are_stored = all(index.type in s.PLACE | {"identifier"} for index in indexes)
        if joins and text(table) == board.table and are_stored and len(indexes) == len(joins[0][0]):
            lines = [_join(program, list(map(text, indexes)), *join) for join in joins]
            for anchor in program.statements_in(program.function_of(read)):
                if anchor.start_byte <= read.start_byte and conditions.can_be_used(
                    program, text(read), anchor
                ):
                    yield inserted(program, anchor, *lines)
