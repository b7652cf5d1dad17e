"""Edits of conditions, and new ones. They are made of what the program already says."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from yutnori.languages.syntax import (
    ASSIGNMENT,
    BINARY,
    BLOCK,
    BRANCH,
    CALL,
    COMPARISONS,
    INDEXED,
    JUMP,
    LOOP,
    NUMBER,
    PLACE,
    Parsed,
    around,
    bare,
    inside,
    names,
    operands,
    part,
    parts,
    text,
    value,
)
from yutnori.repairing.clues import Clues
from yutnori.repairing.edits import Edit, edit, inserted, removed, replaced

_NEAREST = {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": ">=", "!=": "<"}
_OPPOSITE = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_END = re.compile(r"(?i)end|fin|goal|last|arriv|dest|done|out|len|size|null|none|도착")
_MARK = re.compile(r"(?i)vis|occup|used|check|taken|exist|busy|mark|empty")
MOST = 10  # Of the things to test, and of the things to test them against, at one place.


def operator_changed(program: Parsed, clues: Clues) -> Iterator[Edit]:
    both, either = program.syntax.both, program.syntax.either
    for node in program.every(BINARY):
        for _, operator, _ in () if program.tests_the_dice(node) else operands(node):
            old = text(operator)
            others = {both: [either], either: [both], "+": ["-"], "-": ["+"]}.get(old, [])
            for new in COMPARISONS if old in COMPARISONS else others:
                cost = 0.2 if new in (_NEAREST.get(old), both, either) else 1.5
                if new != old:
                    yield edit(cost, replaced(operator, new, "expression", node))


def condition_dropped(program: Parsed, clues: Clues) -> Iterator[Edit]:
    for node in program.every(BINARY):
        for left, operator, right in operands(node):
            if text(operator) in (program.syntax.both, program.syntax.either):
                kept = (
                    each
                    for each in (left, right)
                    if not any(map(program.tests_the_dice, inside(each, BINARY)))
                )
                yield from (edit(0.6, replaced(node, text(each), "expression")) for each in kept)
            elif text(operator) in "+-" and value(right) == 1:
                yield edit(0.4, replaced(node, text(left), "expression"))
    for node in program.every({"conditional_expression", "ternary_expression"}):
        # Python has its test in the middle.
        for branch in parts(node)[1:] if program.syntax.end else parts(node)[::2]:
            yield edit(0.15, replaced(node, text(branch), "expression"))
    for node in program.every({"if_statement"}):
        if not part(node, "alternative") and node.end_point[0] - node.start_point[0] < 4:
            yield edit(
                0.1 if "false-collision" in clues.kinds else 1, removed(program, node, "statement")
            )


def _subjects(program: Parsed, node: Node, byte: int) -> dict[str, float]:
    """What could be a piece's position here, with its cost."""
    function, loop = program.function_of(node), around(node, LOOP)
    body = part(loop, "body") if loop else None
    counters = {
        v.name
        for v in program.variables
        if loop and v.scope == loop and body and v.since <= body.start_byte
    }
    ranged = bool(
        loop and part(loop, "right", "value") and "range" not in text(part(loop, "right"))
    )
    found: dict[str, float] = {}
    for place in inside(function, PLACE):
        outer = place.parent
        leads_on = outer and outer.type in PLACE | CALL and parts(outer)[0] == place
        if not leads_on and program.can_be_used(place, node, byte):
            found[text(place)] = 0 if names(place) & counters else 1
            if names(place) & program.off_limits:
                del found[text(place)]
    for variable in program.variables:
        if (
            variable.name in program.locals_at(node, byte)
            and variable.name not in program.off_limits
        ):
            copied = found.get(text(variable.value)) == 0 or (ranged and variable.name in counters)
            near = loop and loop.start_byte < variable.since <= byte
            cost = -0.1 if copied else 2 if variable.name in counters else 0.5 if near else 1.2
            found[variable.name] = min(cost, found.get(variable.name, 9))
    return dict(sorted(found.items(), key=lambda each: each[1])[:MOST])


def _bounds(program: Parsed, clues: Clues, node: Node, byte: int) -> dict[tuple[str, str], float]:
    """An operator, and what the program compares with or stores: the finish above all."""
    found: dict[tuple[str, str], float] = {}
    stored = [
        (right, "==")
        for each in program.every(ASSIGNMENT)
        if (right := part(each, "right"))
        and not names(right)
        and not around(right, INDEXED)
        and program.function_of(each) != program.root
        and around(each, BRANCH)
    ]
    compared = [
        (right, text(operator))
        for each in program.every(BINARY)
        for _, operator, right in operands(each)
        if text(operator) in (*COMPARISONS, "is", "is not")
    ]
    for bound, operator in compared + stored:
        n, said = value(bound), text(bound)
        if (
            len(said) > 40
            or names(bound) & program.off_limits
            or not program.can_be_used(bound, node, byte)
        ):
            continue
        ends = _END.search(said) or (n is not None and (n >= 20 or n < 0))
        cost = 0 if ends else 0.3 if n in clues.numbers else 1.5
        usual = {"is not": "is", "!=": "==", "<": ">=", "<=": ">"}.get(operator, operator)
        for other in [usual] if usual == "is" else ("==", ">=", ">"):
            found[other, said] = min(cost + 0.7 * (other != usual), found.get((other, said), 9))
    for variable in program.variables:
        if _END.search(variable.name) and variable.value and variable.value.type in NUMBER:
            found.setdefault(("==", variable.name), 0.1)
    if not any(_END.search(said) and not cost for (_, said), cost in found.items()):
        for n in 21, 32, 40:
            found.setdefault((">" if n == 40 else "==", str(n)), 0.9)
    return dict(sorted(found.items(), key=lambda each: each[1])[: MOST + 4])


def _tests(
    program: Parsed, clues: Clues, node: Node, byte: int
) -> Iterator[tuple[str, str, str, float]]:
    """A test, its opposite, what it is about, and its cost."""
    subjects, negated = _subjects(program, node, byte), program.syntax.negated.format
    bounds = _bounds(program, clues, node, byte)
    flags = {text(parts(each)[0]) for each in program.every(INDEXED)}
    flags = {
        name for name in flags if name.isidentifier() and (_MARK.search(name) or _END.search(name))
    }
    for subject, cost in subjects.items():
        for (operator, bound), more in bounds.items():
            if bound != subject:
                opposite = _OPPOSITE.get(operator, "is not")
                yield (
                    f"{subject} {operator} {bound}",
                    f"{subject} {opposite} {bound}",
                    subject,
                    cost + more,
                )
        if _MARK.search(subject) or _END.search(subject):
            yield subject, negated(subject), subject, cost
        for flag in sorted(flags) if subject.isidentifier() else ():
            yield f"{flag}[{subject}]", negated(f"{flag}[{subject}]"), subject, cost + 1
    # A condition from elsewhere in the function, as it is or about another variable.
    for branch in inside(program.function_of(node), BRANCH):
        condition = bare(part(branch, "condition") or branch)
        said, used = text(condition), names(condition)
        if (
            len(said) < 60
            and not used & program.off_limits
            and not program.tests_the_dice(condition)
        ):
            own = set(program.locals_at(condition, condition.start_byte)) & used
            lacking = own.difference(program.locals_at(node, byte))
            for old in sorted(lacking or own) if len(lacking) < 2 else ():
                for subject, cost in list(subjects.items())[:5]:
                    new = subject.join(re.split(rf"(?<![\w.]){old}\b", said))
                    yield new, negated(f"({new})"), subject, cost + 0.8


def _actions(program: Parsed, loop: Node) -> dict[str, float]:
    end, function = program.syntax.end, program.function_of(loop)
    recurses = any(
        loop.start_byte < call.start_byte < loop.end_byte for call in program.recursive_calls
    )
    found = {f"continue{end}": 0.0 if recurses else 0.5}
    if not recurses:
        jumps = [text(each) for each in inside(loop, JUMP) if len(text(each)) < 20]
        found |= {each: 0.1 for each in jumps[:3] if each not in found}
        if function != program.root:
            returns = any(parts(each) for each in inside(function, {"return_statement"}))
            found.setdefault(f"return 0{end}" if returns else f"return{end}", 0.3)
    return found


def guard_added(program: Parsed, clues: Clues) -> Iterator[Edit]:
    """In a loop, each test at the first place where it can stand, and before the search goes on."""
    for loop in program.every(LOOP):
        body = part(loop, "body")
        if not body or body.type not in BLOCK or not any(inside(body, BRANCH | LOOP | CALL)):
            continue
        searches = any(
            call.parent == body or around(call, LOOP) == loop for call in program.recursive_calls
        )
        base = 0 if searches or names(body) & program.dice else 1.5
        tried: set[str] = set()
        for place, anchor in enumerate(parts(body)[:12]):
            last_chance = anchor in program.recursive_calls or any(inside(anchor, JUMP))
            for test, _, _, cost in _tests(program, clues, anchor, anchor.start_byte):
                again = test in tried
                tried.add(test)
                for action, more in (
                    _actions(program, loop).items() if last_chance or not again else ()
                ):
                    guard = program.syntax.guard.format(condition=test, action=action)
                    yield edit(
                        base + cost + more + place / 50 + 2 * again,
                        inserted(program, anchor, guard),
                    )


def _atoms(program: Parsed, condition: Node) -> set[tuple[str, str]]:
    """The simple tests in the function's other conditions, each with its opposite."""
    found, joining = set(), (program.syntax.both, program.syntax.either)
    waiting = [part(each, "condition") for each in inside(program.function_of(condition), BRANCH)]
    while waiting:
        if not (node := waiting.pop()):
            continue
        left, operator, right = next(operands(node := bare(node)), (None, None, None))
        if text(operator) in joining:
            waiting += [left, right]
        elif not names(node) & program.off_limits and program.can_be_used(
            node, condition, condition.start_byte
        ):
            opposite = program.syntax.negated.format(text(node))
            if text(operator) in _OPPOSITE:
                opposite = f"{text(left)} {_OPPOSITE[text(operator)]} {text(right)}"
            found.add((text(node), opposite))
    return found


def condition_added(program: Parsed, clues: Clues) -> Iterator[Edit]:
    both, either = program.syntax.both, program.syntax.either
    for branch in program.every(BRANCH):
        condition = bare(part(branch, "condition") or branch)
        said = text(condition)
        if names(condition) & program.off_limits and not names(condition) - program.off_limits:
            continue
        tight = f"({said})" if any(text(op) == either for _, op, _ in operands(condition)) else said
        for test, opposite, subject, cost in _tests(
            program, clues, condition, condition.start_byte
        ):
            cost += 0.7 if subject in said else 2.5
            if test not in said and opposite not in said:
                yield edit(cost, replaced(condition, f"{opposite} {both} {tight}", "expression"))
                yield edit(cost + 0.3, replaced(condition, f"{said} {either} {test}", "expression"))
                yield edit(cost + 1, replaced(condition, f"{tight} {both} {test}", "expression"))
        for atom, opposite in sorted(_atoms(program, condition)):
            for test in (each for each in (atom, opposite) if each not in said):
                yield edit(0.5, replaced(condition, f"{test} {both} {tight}", "expression"))
                yield edit(0.9, replaced(condition, f"{said} {either} {test}", "expression"))
        # Two pieces that are compared in one respect, and not in another.
        for a, field, b in re.findall(r"([\w\[\].]+)\.(\w+) *== *([\w\[\].]+)\.\2\b", said):
            for other in sorted(set(re.findall(r"\.(\w+)\b(?!\()", text(program.root))) - {field}):
                test = f"{a}.{other} == {b}.{other}"
                yield edit(0.4, replaced(condition, f"{tight} {both} {test}", "expression"))
        subjects = list(_subjects(program, condition, condition.start_byte))
        for place in (each for each in subjects if not each.isidentifier() and "==" in said):
            for other in (each for each in subjects if each != place):
                yield edit(
                    2, replaced(condition, f"{tight} {both} {place} == {other}", "expression")
                )
