"""Blocks as one HTML file that loads nothing."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import jinja2

from oracle import board
from reports import code, drawing, names, patches, stories
from reports.blocks import Block, Columns, Heading, Listing, PageBlock, Plays
from reports.findings import Facts
from reports.outline import outline, provenance
from texts.words import Words, visible


def _in_columns(blocks: list[Block]) -> Iterator[PageBlock]:
    """Set each story beside its plays, with the paragraph that explains their table."""
    start = 0
    for place, block in enumerate(blocks):
        if isinstance(block, Plays):
            has_a_legend = any(side.marked for side in block.shown)
            end = place + 2 if has_a_legend else place + 1
            yield Columns(blocks[start:place], blocks[place:end])
            start = end
    yield from blocks[start:]


def for_a_page(findings: Facts, say: Words) -> Iterator[PageBlock]:
    """Yield the whole report, with each solver's source after its section."""
    sections: list[tuple[Heading | None, list[Block]]] = [(None, [])]
    for block in outline(findings, say):
        if isinstance(block, Heading):
            sections.append((block, []))
        else:
            sections[-1][1].append(block)
    results = {f"solver-{place}": result for place, result in enumerate(findings.solvers, 1)}
    for heading, blocks in sections:
        yield from filter(None, [heading])
        yield from _in_columns(blocks)
        result = results.get(heading.anchor) if heading else None
        if heading and result and result.trace and result.trace.source:
            lines = {story.leads[0].line for story in stories.stories(result) if story.leads}
            yield Listing(result.name, result.trace.source, lines, heading.anchor)
    yield from provenance(findings, say)


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.globals.update(
        board=board, code=code, drawing=drawing, names=names, patches=patches
    )
    environment.filters["kind"] = lambda block: type(block).__name__
    return environment.get_template("page.html")


def render(blocks: Iterable[PageBlock], say: Words, subject: str) -> str:
    """`subject` begins the title."""
    return _template().render(blocks=list(blocks), say=say, subject=visible(subject))
