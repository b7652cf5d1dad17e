"""Blocks as Markdown for a GitHub issue or a blog."""

import re
from collections.abc import Iterable

from tabulate import tabulate

from reports.blocks import Block, Code, Heading, Paragraph

# Entities, because not every blog lets a backslash escape these.
ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "~": "&#126;", "$": "&#36;", "@": "&#64;"}
MARKUP = re.compile(r"[&<>~$@\\`*_\[\]|#]|^[-+=](?=.)")


def escape(text: str) -> str:
    text = MARKUP.sub(lambda found: ENTITIES.get(found[0], "\\" + found[0]), text.strip())
    # A line that begins like "1. " would start a list.
    return re.sub(r"^(\d+)([.)] )", r"\1\\\2", text)


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        verdict = f": {block.verdict}" if block.verdict else ""
        summary = f". {escape(block.summary)}" if block.summary else ""
        return f"### {escape(block.text)}{verdict}{summary}"
    if isinstance(block, Paragraph):
        return "  \n".join(map(escape, block.lines))
    if isinstance(block, Code):
        text = "\n".join(block.lines)
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        return f"{block.label}\n\n{fence}text\n{text}\n{fence}".lstrip()
    rows = [[escape(cell) for cell in row] for row in block.rows]
    if not block.header:
        return "\n".join(f"- **{label}**: {value}" for label, value in rows)
    header = [escape(cell) for cell in block.header]
    return tabulate(rows, header, "pipe", disable_numparse=True, colalign=block.alignments)


def render(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_block, blocks)) + "\n"
