"""Edits of a program that reads a file, or prints more than its answer."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, islice

from tree_sitter import Node

from yutnori.languages import syntax as s
from yutnori.languages.edits import removed, replaced
from yutnori.languages.syntax import Parsed, part, parts, text

TRIES = 12  # Choices of the prints to keep. Each costs a build.


def _without(program: Parsed, statements: Sequence[Node]) -> bytes:
    """Remove these statements, and each loop or `if` that holds nothing else."""
    gone = set(statements)
    for node in reversed(program.every(s.LOOP - {"while_statement"} | {"if_statement"})):
        body = part(node, "body", "consequence")
        inner = parts(body) if body and body.type in s.BLOCK else [body]
        if inner and gone.issuperset(inner) and not part(node, "alternative"):
            gone = gone.difference(inner) | {node}
    data = program.data
    for edit in sorted((removed(program, statement) for statement in gone), reverse=True):
        data = edit.applied_to(data)
    return data


def _unlabelled(program: Parsed, statement: Node) -> bytes:
    label = r"""["'][^"'%{]*\w[^"'%{]*["']\s*(<<|\+|,)\s*(?=\w)"""
    plain = re.sub(label, "", text(statement), count=1)
    plain = re.sub(r"""(["'])[^"'%{]+(?=[%{])""", r"\1", plain, count=1)
    return replaced(statement, plain, "text").applied_to(program.data)


def tidied(program: Parsed) -> Iterator[bytes]:
    """Yield it without its input file and with ever fewer prints, and then without a label."""
    opens = program.statements(program.language.reads_a_file)
    prints = program.statements(program.language.prints)
    few = (chosen for size in (1, 2) for chosen in combinations(prints[::-1], size))
    for kept in islice([prints, *few], TRIES):
        text = _without(
            program, [*opens, *(statement for statement in prints if statement not in kept)]
        )
        yield text
        if len(kept) == 1:
            rest = Parsed(text.decode(), program.language)
            yield from (
                _unlabelled(rest, statement) for statement in rest.statements(rest.language.prints)
            )
