"""Remove a guard that a patch has made unreachable, as a person would."""

from collections.abc import Iterator

from tree_sitter import Node

from yutnori.languages import syntax as s
from yutnori.languages.edits import removed, replaced
from yutnori.languages.language import Language
from yutnori.languages.syntax import Parsed, TooLarge
from yutnori.repairing import patches
from yutnori.repairing.reduction import Test

FOLLOWING = 3  # So many statements after a new line are tried. Each try costs a build.


def _exit_of(statement: Node) -> Node | None:
    """Return the statement if it is a jump, or the jump that ends it if it is a guard."""
    if statement.type in s.JUMP:
        return statement
    body = s.part(statement, "consequence")
    if statement.type != "if_statement" or not body or s.part(statement, "alternative"):
        return None
    last = s.parts(body)[-1] if body.type in s.BLOCK and s.parts(body) else body
    return last if last.type in s.JUMP else None


def _suspects(program: Parsed, new_lines: set[int]) -> Iterator[tuple[Node, Node]]:
    """Yield each old jump or guard that closely follows a new one, with its jump."""
    for block in program.every(s.BLOCK):
        statements = s.parts(block)
        for place, statement in enumerate(statements):
            earlier = statements[max(place - FOLLOWING, 0) : place]
            follows = any(s.line(other) in new_lines and _exit_of(other) for other in earlier)
            if follows and s.line(statement) not in new_lines and (jump := _exit_of(statement)):
                yield statement, jump


def without_dead_code(original: bytes, text: bytes, language: Language, passes: Test) -> bytes:
    """Remove what the text never reaches. A jump is dead if the text passes with a trap for it."""
    if not language.syntax:
        return text
    try:
        program = Parsed(text.decode(), language)
    except TooLarge:
        return text
    dead = [
        removed(program, statement)
        for statement, jump in _suspects(program, patches.new_lines(original, text))
        if passes(replaced(jump, language.syntax.trap, "text").applied_to(text))
    ]
    for edit in sorted(dead, reverse=True):
        text = edit.applied_to(text)
    return text
