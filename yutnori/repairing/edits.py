"""An edit is a few changes to a program's bytes."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from tree_sitter import Node

from yutnori.languages.syntax import BLOCK, Parsed, operands, parts, text

# How one build can switch a change on. A "text" change needs a build of its own.
Form = Literal["number", "expression", "statement", "insertion", "text"]


class Change(NamedTuple):
    start: int
    end: int
    text: str
    form: Form
    code: str = ""  # For an expression, the whole of it that the change lies in, and its place.
    span: tuple[int, int] | None = None

    @property
    def site(self) -> tuple[int, int, Form]:
        return *(self.span or (self.start, self.end)), self.form


class Edit(NamedTuple):
    cost: float  # The lower, the likelier it is the one, and the more as a person would write it.
    changes: tuple[Change, ...]


def edit(cost: float, *changes: Change) -> Edit:
    return Edit(cost, changes)


def applied(data: bytes, changes: Iterable[Change]) -> bytes:
    for change in sorted(changes, reverse=True):
        data = data[: change.start] + change.text.encode() + data[change.end :]
    return data


def replaced(node: Node, new: str, form: Form, within: Node | None = None) -> Change:
    """`within` is the expression to switch, where the node is only a piece of one."""
    whole = within or node
    data, start = text(whole).encode(), whole.start_byte
    code = data[: node.start_byte - start] + new.encode() + data[node.end_byte - start :]
    return Change(node.start_byte, node.end_byte, new, form, code.decode(), (start, whole.end_byte))


def as_conjunct(program: Parsed, condition: Node) -> str:
    """Its text, in parentheses if an `and` would split it."""
    is_loose = any(text(op) == program.syntax.either for _, op, _ in operands(condition))
    return f"({text(condition)})" if is_loose else text(condition)


def _margins(program: Parsed, node: Node) -> tuple[int, str | None, int | None]:
    """Where its first line begins; and if it stands alone, its indentation and the next line."""
    data = program.data
    start = data.rfind(b"\n", 0, node.start_byte) + 1
    before = data[start : node.start_byte].decode()
    rest = re.compile(rb"[ \t]*((//|#).*)?\r?\n").match(data, node.end_byte)
    return start, None if before.strip() else before, rest.end() if rest else None


def inserted(program: Parsed, anchor: Node, *statements: str, after: bool = False) -> Change:
    start, indent, following = _margins(program, anchor)
    at, gap = following if after else start, " " if program.syntax.end else "; "
    code = gap.join(statements)
    if indent is not None and at is not None:
        lines = "".join(f"{indent}{each}{program.newline}" for each in statements)
        return Change(at, at, lines, "insertion", code)
    at = anchor.end_byte if after else anchor.start_byte
    return Change(at, at, gap + code if after else code + gap, "insertion", code)


def removed(program: Parsed, node: Node, form: Form) -> Change:
    start, indent, following = _margins(program, node)
    span, block = (node.start_byte, node.end_byte), node.parent
    if not block or block.type not in BLOCK or (len(parts(block)) == 1 and not program.syntax.end):
        return Change(*span, "{}" if program.syntax.end else "pass", form, "", span)
    if indent is not None and following is not None:
        return Change(start, following, "", form, "", span)
    return Change(*span, "" if program.syntax.end else "pass", form, "", span)
