"""Edits of whole statements."""

import re
from collections.abc import Iterator
from itertools import combinations

from tree_sitter import Node

from yutnori.languages.syntax import (
    BLOCK,
    BRANCH,
    INDEXED,
    JUMP,
    LOOP,
    PLACE,
    WRAPPER,
    Parsed,
    around,
    inside,
    part,
    parts,
    text,
)
from yutnori.repairing.clues import Clues
from yutnori.repairing.edits import Edit, edit, inserted, removed, replaced
from yutnori.tracing.sites import Role

_FLIPPED = {"true": "false", "false": "true", "True": "False", "False": "True"}
_INVERSES = [
    (r"= true\b", "= false"),
    (r"= false\b", "= true"),
    (r"= True\b", "= False"),
    (r"= False\b", "= True"),
    (r"(?<![+-])= *1\b", "= 0"),
    (r"= *0\b", "= 1"),
    (r"\+=", "-="),
    (r"-=", "+="),
    (r"\+\+", "--"),
    (r"--", "++"),
    (r"\.add\(", ".remove("),
    (r"\.(remove|discard)\(", ".add("),
    (r"\.append\(.*", ".pop()"),
    (r"\.push_back\(.*\)", ".pop_back()"),
]


def statement_removed(program: Parsed, clues: Clues) -> Iterator[Edit]:
    for node in program.every({"if_statement", "expression_statement"}):
        if not part(node, "alternative") and node.end_point[0] - node.start_point[0] < 4:
            is_test = node.type == "if_statement"
            yield edit(-0.2 if is_test else 1, removed(program, node, "statement"))


def jumps(program: Parsed, at: Node) -> dict[str, float]:
    """Those that could stand here, with their costs."""
    end, (false, true), function = program.syntax.end, program.syntax.truth, program.function_of(at)
    returned = [text(n) for each in program.beside(at, {"return_statement"}) for n in parts(each)]
    found = {f"continue{end}": 0.0, f"break{end}": 1.0} if around(at, LOOP) else {}
    if returned:
        truths = {false, true, "true", "false"} & set(returned)
        values = [false, true] if truths else ["0", "-1", "-1000", *returned[-2:]]
        found |= {f"return {each}{end}": 0.8 + i / 10 for i, each in enumerate(values)}
    elif function != program.root:
        found[f"return{end}"] = 0.5
    return found


def jump_changed(program: Parsed, clues: Clues) -> Iterator[Edit]:
    """`continue`, `break`, `return`, and what is returned."""
    for jump in program.every(JUMP):
        for new, cost in jumps(program, jump).items():
            if new != text(jump):
                yield edit(cost, replaced(jump, new, "statement"))
    for truth in program.every({"true", "false"}):
        if truth.parent and truth.parent.type not in JUMP | WRAPPER:
            flipped = _FLIPPED.get(text(truth), program.syntax.truth[0])
            yield edit(1, replaced(truth, flipped, "expression"))


def _updates(program: Parsed, call: Node) -> Iterator[tuple[str, float]]:
    """Statements like those that the function has, but turned round or about another variable."""
    function, end = program.function_of(call), program.syntax.end
    variables = program.locals_at(call, call.start_byte)
    values = variables[:8]
    said = [
        text(each)
        for each in inside(function, {"expression_statement"})
        if each not in program.recursive_calls
        and len(text(each)) < 80
        and (any(inside(each, PLACE)) or re.search(r"[+-]=", text(each)))
    ]
    for variable in program.variables:  # `now = piece[i]` is undone by `piece[i] = now`.
        if variable.name in variables and (given := variable.value):
            if given.type in PLACE:
                said.append(f"{text(given)} = {variable.name}{end}")
            elif given.type == "expression_list" and given.parent:  # Python's `a, b = c[i], d[i]`.
                said.append(f"{text(given)} = {text(part(given.parent, 'left'))}")
    for branch in inside(function, BRANCH):  # A mark that is tested, and never set.
        for place in inside(part(branch, "condition") or branch, INDEXED):
            said.append(f"{text(place)} = {program.syntax.truth[1]}{end}")
    for statement in dict.fromkeys(said):
        turned = [re.sub(a, b, statement) for a, b in _INVERSES if re.search(a, statement)]
        for each in statement, *turned:
            yield each, 0.0
            used = [name for name in values if re.search(rf"(?<![\w.]){name}\b", each)]
            for old in used:
                for new in (name for name in values if name not in used):
                    yield re.sub(rf"(?<![\w.]){old}\b", new, each), 0.5


def undo_added(program: Parsed, clues: Clues) -> Iterator[Edit]:
    """A mark, a store or an undo, around the recursive call."""
    for call in program.recursive_calls:
        block = parts(call.parent) if call.parent else [call]
        present = {text(each) for each in block}
        later = [each for each in block[block.index(call) :] if each.type not in JUMP]
        places = [(call, False, 0.0), (later[-1], True, 0.05), (call, True, 0.1)] if later else []
        for statement, cost in _updates(program, call):
            for anchor, after, more in places:
                change = inserted(program, anchor, statement, after=after)
                yield edit(cost + more + (statement in present), change)


def statement_added(program: Parsed, clues: Clues) -> Iterator[Edit]:
    """One more like two that stand together and hold two numbers each, for a missing arrow."""
    for last in program.every({"expression_statement", "if_statement"}):
        shape, before = re.split(r"\b\d+\b", text(last)), last.prev_named_sibling
        alike = re.split(r"\b\d+\b", text(before)) == shape
        if len(shape) == 3 and alike and "\n" not in text(last):
            for a, b in sorted(clues.arrows):
                statement = f"{shape[0]}{a}{shape[1]}{b}{shape[2]}"
                yield edit(0.8, inserted(program, last, statement, after=True))


def step_counted(program: Parsed, clues: Clues) -> Iterator[Edit]:
    """One more or one less: as a statement in a branch, or in a value that is added or compared."""
    end = program.syntax.end
    for branch in program.every({"if_statement"}):
        body = part(branch, "consequence")
        last = parts(body)[-1] if body and body.type in BLOCK and parts(body) else None
        if last and last.type not in JUMP:
            for name in program.locals_at(last, last.start_byte)[:5]:
                for sign in "-+":
                    step = f"{name}{sign * 2};" if end else f"{name} {sign}= 1"
                    yield edit(1.2, inserted(program, last, step, after=True))
    for site in clues.places.sites:
        if site.role in (Role.OPERAND, Role.RANKED):
            for sign in "-+":
                yield edit(1.5, replaced(site.node, f"{text(site.node)} {sign} 1", "expression"))


def input_and_output_removed(program: Parsed) -> Iterator[Edit]:
    """The redirection of the input, with all the prints but the fewest that must stay."""
    language = program.language
    opens = [removed(program, each, "text") for each in program.statements(language.reads_a_file)]
    prints = [removed(program, each, "text") for each in program.statements(language.prints)]
    for kept in [prints, *(each for size in (1, 2) for each in combinations(prints[::-1], size))][
        :12
    ]:
        if changes := [*opens, *(each for each in prints if each not in kept)]:
            yield edit(0, *changes)
    # A label before the answer.
    for statement in program.statements(language.prints)[-1:]:
        bare = re.sub(
            r"""["'][^"'%{]*\w[^"'%{]*["']\s*(<<|\+|,)\s*(?=\w)""", "", text(statement), count=1
        )
        bare = re.sub(r"""(["'])[^"'%{]+(?=[%{])""", r"\1", bare, count=1)
        if bare != text(statement):
            yield edit(0, *opens, replaced(statement, bare, "text"))
