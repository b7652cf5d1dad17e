"""Edits of conditions, and new ones. They are made of what the program already says."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from yutnori.languages import syntax as s
from yutnori.languages.syntax import Parsed, bare, inside, operands, part, parts, text, value
from yutnori.repairing.clues import Clues
from yutnori.repairing.edits import Edit, as_conjunct, edit, inserted, replaced
from yutnori.repairing.statements import jumps

_NEAREST = {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": ">=", "!=": "<"}
_OPPOSITE = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">", "is": "is not"}
MOST = 6  # Of the things at one place that could be a piece's square.


def operator_changed(program: Parsed, clues: Clues) -> Iterator[Edit]:
    both, either = program.syntax.both, program.syntax.either
    for node in program.every(s.BINARY):
        for _, operator, _ in operands(node):
            old = text(operator)
            others = {both: [either], either: [both], "+": ["-"], "-": ["+"]}.get(old, [])
            for new in s.COMPARISONS if old in s.COMPARISONS else others:
                cost = 0.5 if new in (_NEAREST.get(old), both, either) else 2
                if new != old:
                    yield edit(cost, replaced(operator, new, "expression", node))


def condition_dropped(program: Parsed, clues: Clues) -> Iterator[Edit]:
    for node in program.every(s.BINARY):
        for left, operator, right in operands(node):
            if text(operator) in (program.syntax.both, program.syntax.either):
                yield from (edit(0, replaced(node, text(n), "expression")) for n in (left, right))
            elif text(operator) in "+-" and value(right) == 1:
                yield edit(0.5, replaced(node, text(left), "expression"))
    for node in program.every({"conditional_expression", "ternary_expression"}):
        # Python has its test in the middle.
        for branch in parts(node)[1:] if program.syntax.end else parts(node)[::2]:
            yield edit(0, replaced(node, text(branch), "expression"))


def _simple_tests(program: Parsed) -> Iterator[tuple[Node, str, str]]:
    """Each that the program makes, as the way in which it can be said: plainly, and negated."""
    joining = program.syntax.both, program.syntax.either
    waiting = [part(each, "condition") for each in program.every(s.BRANCH)]
    while waiting:
        if node := waiting.pop():
            left, operator, right = next(operands(node := bare(node)), (None, None, None))
            if text(operator) in joining:
                waiting += [left, right]
            elif text(operator) in _OPPOSITE:
                yield node, text(node), f"{text(left)} {_OPPOSITE[text(operator)]} {text(right)}"
            elif node.type in ("unary_expression", "not_operator"):
                yield node, text(node), text(parts(node)[0])
            elif not any(inside(node, s.CALL)):
                yield node, text(node), program.syntax.negated.format(text(node))


def _subjects(program: Parsed, at: Node) -> list[str]:
    """What could be the chosen piece's square here: an entry or a field, or a copy of one."""
    loop = s.around(at, s.LOOP) or program.function_of(at)
    own = [each for each in program.variables if each.name in program.locals_at(at, at.start_byte)]
    copies = [each.name for each in own if each.value and each.value.type in s.PLACE]
    places = [
        text(node)
        for node in inside(loop, s.PLACE)
        if program.can_be_used(node, at, at.start_byte) and s.names(node) & {v.name for v in own}
    ]
    return list(dict.fromkeys([*copies[::-1][:3], *places]))[:MOST]


def _before_the_move(program: Parsed, at: Node) -> Iterator[tuple[str, str]]:
    """Each test of what a move will store, made of what is stored now, and its opposite."""
    known = set(program.locals_at(at, at.start_byte))
    copies = {text(v.value): v.name for v in program.variables[::-1] if v.name in known}
    now = {
        text(part(store, "right")): copies.get(text(place), text(place))
        for store in program.beside(at, s.ASSIGNMENT)
        if (place := part(store, "left")) and place.type in s.PLACE
        if program.can_be_used(place, at, at.start_byte)
    }
    for node in program.beside(at, s.BINARY):
        unknown = s.names(node) & set(program.locals_at(node, node.start_byte)) - known - set(now)
        for comparison in operands(node) if s.names(node) & set(now) and not unknown else ():
            left, operator, right = (
                re.sub(r"(?<![\w.])[^\W\d]\w*", lambda name: now.get(name[0], name[0]), text(each))
                for each in comparison
            )
            if operator in _OPPOSITE:
                yield f"{left} {operator} {right}", f"{left} {_OPPOSITE[operator]} {right}"


def _tests(program: Parsed, clues: Clues, at: Node) -> dict[tuple[str, str], float]:
    """Tests that could stand here, each with its opposite, and their costs."""
    found: dict[tuple[str, str], float] = {}
    subjects, byte = _subjects(program, at), at.start_byte
    compared = {text(right) for each in program.every(s.BINARY) for *_, right in operands(each)}
    # The values that part the departing moves from the others.
    for rank, (node, seen) in enumerate(clues.places.parting()):
        if not isinstance(seen, bool):
            named = [v.name for v in program.variables if v.value and value(v.value) == seen]
            said = next((name for name in named if name.isupper()), seen)
            copies = [v.name for v in program.variables if text(v.value) == text(node)]
            usable = [text(node)] if program.can_be_used(node, at, byte) else []
            for subject in *(each for each in copies if each in subjects), *usable:
                # A person would use the name that the program gives it.
                unnamed = bool(copies) and subject not in copies
                cost = rank / 10 + unnamed + (str(said) not in compared)
                found.setdefault((f"{subject} == {said}", f"{subject} != {said}"), cost)
    # The program's own tests, as they are or about something else.
    parting = {bare(node): seen for node, seen in clues.places.parting()}
    for node, test, opposite in _simple_tests(program):
        cost = 0.3 if node in parting else 1
        if parting.get(node) is False:
            test, opposite = opposite, test
        ways = {(test, opposite): cost} if program.can_be_used(node, at, byte) else {}
        about = text(next(operands(node), [next(inside(node, {"identifier"}), None)])[0])
        for subject in subjects if about and len(test) < 60 else ():
            new = [
                re.sub(rf"(?<![\w.]){re.escape(about)}(?!\w)", subject, each, count=1)
                for each in (test, opposite)
            ]
            lacking = s.names(node) & set(program.locals_at(node, node.start_byte)) - s.names(
                parts(node)[0] if parts(node) else node
            )
            if lacking <= set(program.locals_at(at, byte)):
                ways.setdefault((new[0], new[1]), cost + 0.5)
        for (one, other), cost in ways.items():
            found.setdefault((one, other), cost)
            found.setdefault((other, one), cost + 0.2)
    for one, other in _before_the_move(program, at):
        found.setdefault((one, other), 1)
        found.setdefault((other, one), 1)
    return found


def _refusals(program: Parsed, clues: Clues, at: Node) -> dict[str, float]:
    """Ways to turn a move away here. The likeliest is what the program does with a blocked one."""
    end, function = program.syntax.end, program.function_of(at)
    recurses = any(program.function_of(call) == function for call in program.recursive_calls)
    searches = recurses or clues.places.keeps_plays_waiting
    # A search goes on with its next piece. A function that plays one order gives that order up.
    usual = "continue" if searches and s.around(at, s.LOOP) else "return"
    fitting = [each for each in jumps(program, at) if each.startswith(usual)] or jumps(program, at)
    found = dict.fromkeys(list(fitting)[:2], 0.0 if searches else 0.5)
    for branch in program.beside(at, {"if_statement"}):
        body = part(branch, "consequence")
        lines = [] if not body else parts(body) if body.type in s.BLOCK else [body]
        if 0 < len(lines) < 4 and lines[-1].type in s.JUMP and not any(inside(lines[0], s.BRANCH)):
            action = (" " if end else "; ").join(map(text, lines))
            action = f"{{ {action} }}" if end and lines[1:] else action
            cost = 0.1 if branch in clues.places.refusing() else 0.8
            found[action] = min(cost, found.get(action, cost))
    return found


def guard_added(program: Parsed, clues: Clues) -> Iterator[Edit]:
    for function in dict.fromkeys(map(program.function_of, program.every(s.BRANCH))):
        # A person would put a test at the first place after its variables got their values.
        offered: set[tuple[Node | None, str]] = set()
        for anchor in program.statements_in(function):
            if clues.is_near(s.line(anchor)):
                refusals = _refusals(program, clues, anchor)
                for (test, _), cost in _tests(program, clues, anchor).items():
                    cost += 0.9 * ((anchor.parent, test) in offered)
                    offered.add((anchor.parent, test))
                    for action, more in refusals.items():
                        guard = program.syntax.guard.format(condition=test, action=action)
                        yield edit(cost + more, inserted(program, anchor, guard))
            stored = {text(parts(each)[0]) for each in inside(anchor, s.ASSIGNMENT)}
            offered = {each for each in offered if stored.isdisjoint(re.findall(r"\w+", each[1]))}


def refusal_copied(program: Parsed, clues: Clues) -> Iterator[Edit]:
    """In place of a jump that lets a play go on."""
    for jump in program.every(s.JUMP):
        for action, cost in _refusals(program, clues, jump).items():
            if action != text(jump):
                yield edit(cost - 0.2, replaced(jump, action, "statement"))


def condition_added(program: Parsed, clues: Clues) -> Iterator[Edit]:
    both, either = program.syntax.both, program.syntax.either
    for branch in (each for each in program.every(s.BRANCH) if clues.is_near(s.line(each))):
        condition = bare(part(branch, "condition") or branch)
        said, tight = text(condition), as_conjunct(program, condition)
        for (test, opposite), cost in _tests(program, clues, condition).items():
            if test not in said and opposite not in said:
                yield edit(
                    cost + 0.5, replaced(condition, f"{opposite} {both} {tight}", "expression")
                )
                yield edit(cost + 0.8, replaced(condition, f"{said} {either} {test}", "expression"))
        # Two pieces that are compared in one respect, and not in another.
        fields = sorted(set(re.findall(r"\.(\w+)\b(?!\()", text(program.root))))
        pairs = re.findall(r"([\w\[\].]+)\.(\w+) *== *([\w\[\].]+)\.\2\b", said)
        tests = [
            f"{a}.{each} == {b}.{each}" for a, own, b in pairs for each in fields if each != own
        ]
        for test in tests:
            yield edit(0.2, replaced(condition, f"{tight} {both} {test}", "expression"))
