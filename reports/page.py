"""Blocks as one HTML file that loads nothing."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import jinja2

from oracle import board
from reports import code, drawing, names
from reports.blocks import PageBlock
from reports.words import Words, visible


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.globals.update(board=board, code=code, drawing=drawing, names=names)
    return environment.get_template("page.html")


def render(blocks: Iterable[PageBlock], say: Words, subject: str) -> str:
    """`subject` begins the title."""
    named = [(type(block).__name__, block) for block in blocks]
    return _template().render(blocks=named, say=say, subject=visible(subject))
