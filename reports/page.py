"""Blocks as one HTML file that loads nothing."""

from collections.abc import Iterable
from pathlib import Path

import jinja2

from oracle import board
from reports import drawing, names
from reports.blocks import Block
from reports.words import Words


def render(blocks: Iterable[Block], say: Words) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.globals.update(say=say, board=board, drawing=drawing, names=names)
    kinds = [(type(block).__name__, block) for block in blocks]
    return environment.get_template("page.html").render(blocks=kinds)
