"""Blocks as text for a terminal."""

from collections.abc import Iterable
from textwrap import indent

from tabulate import tabulate

from reports.blocks import Block, Code, Heading, Paragraph, Table


def _body(block: Paragraph | Code | Table) -> str:
    if isinstance(block, Paragraph):
        return "\n".join(block.lines)
    if isinstance(block, Code):
        text = "\n".join(block.lines)
        return (
            f"{block.label} {text}" if block.label else indent(text, block.margin, lambda _: True)
        )
    style = "simple" if block.header else "plain"
    rows = [[str(cell) for cell in row] for row in block.rows]
    return tabulate(rows, block.header, style, disable_numparse=True, colalign=block.alignments)


def render(blocks: Iterable[Block]) -> str:
    parts, margin, before = [], "", None
    for block in blocks:
        if isinstance(block, Heading):
            parts.append(f"{block.text}  {block.verdict}  {block.summary}".rstrip())
            margin = "  "
        elif isinstance(before, Heading) and before.summary and len(parts) == 1:
            parts[-1] += "\n" + indent(_body(block), margin)  # The next step follows the outcome.
        elif all(isinstance(neighbour, Code) and neighbour.label for neighbour in (before, block)):
            parts[-1] += "\n" + indent(_body(block), margin)  # Commands stand together.
        else:
            parts.append(indent(_body(block), margin))
        before = block
    return "\n\n".join(parts) + "\n"
