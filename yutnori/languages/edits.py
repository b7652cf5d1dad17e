"""An edit replaces some of a program's bytes."""

import re
from typing import Literal, NamedTuple

from tree_sitter import Node

from yutnori.languages.syntax import BLOCK, Parsed, parts, text

# How one build can switch an edit on. A "text" edit is never switched.
Form = Literal["number", "expression", "statement", "insertion", "text"]
Switch = tuple[int, int, Form]


class Edit(NamedTuple):
    start: int
    end: int
    text: str
    switch: Switch  # The whole number, expression or statement that the edit lies in.
    code: str = ""  # What stands there when the edit is switched on.

    def applied_to(self, data: bytes) -> bytes:
        return data[: self.start] + self.text.encode() + data[self.end :]


def replaced(node: Node, new: str, form: Form, within: Node | None = None) -> Edit:
    """`within` is the expression to switch, where the node is only a piece of one."""
    whole = within or node
    data, start = text(whole).encode(), whole.start_byte
    code = data[: node.start_byte - start] + new.encode() + data[node.end_byte - start :]
    return Edit(node.start_byte, node.end_byte, new, (start, whole.end_byte, form), code.decode())


def _margins(program: Parsed, node: Node) -> tuple[int, str | None, int | None]:
    """Where its first line begins; and if it stands alone, its indentation and the next line."""
    data = program.data
    start = data.rfind(b"\n", 0, node.start_byte) + 1
    before = data[start : node.start_byte].decode()
    rest = re.compile(rb"[ \t]*((//|#).*)?\r?\n").match(data, node.end_byte)
    return start, None if before.strip() else before, rest.end() if rest else None


def inserted(program: Parsed, anchor: Node, *statements: str, after: bool = False) -> Edit:
    start, indent, following = _margins(program, anchor)
    at, gap = following if after else start, " " if program.syntax.end else "; "
    code = gap.join(statements)
    if indent is not None and at is not None:
        lines = "".join(f"{indent}{statement}{program.newline}" for statement in statements)
        return Edit(at, at, lines, (at, at, "insertion"), code)
    at = anchor.end_byte if after else anchor.start_byte
    return Edit(at, at, gap + code if after else code + gap, (at, at, "insertion"), code)


def removed(program: Parsed, statement: Node) -> Edit:
    start, indent, following = _margins(program, statement)
    span, block = (statement.start_byte, statement.end_byte), statement.parent
    switch: Switch = (*span, "statement")
    if not block or block.type not in BLOCK or (len(parts(block)) == 1 and not program.syntax.end):
        return Edit(*span, "{}" if program.syntax.end else "pass", switch)
    if indent is not None and following is not None:
        return Edit(start, following, "", switch)
    return Edit(*span, "" if program.syntax.end else "pass", switch)
