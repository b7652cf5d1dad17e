"""What a command prints, and its exit status."""

import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from texts.words import Message, Words, message

if TYPE_CHECKING:
    from reports.blocks import Block

AGREED, FAILED, MISUSED, INTERRUPTED = 0, 1, 2, 130


def show(blocks: "Iterable[Block]") -> None:
    from reports import text

    print(text.render(blocks), end="", flush=True)


def warn(warnings: Sequence[Message], say: Words, most: int = 8) -> None:
    rest = [message("and-more", count=len(warnings) - most)] if len(warnings) > most else []
    for warning in (*warnings[:most], *rest):
        print(f"yutnori: {say.of(warning)}", file=sys.stderr, flush=True)
