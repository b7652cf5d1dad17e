"""Source code for a page, as pieces of text with a class each. The template escapes them."""

import difflib
import re
from collections.abc import Iterator, Sequence

from pygments.lexers import find_lexer_class_for_filename
from pygments.lexers.special import TextLexer
from pygments.token import Token, is_token_subtype

from reports.blocks import Listing
from reports.explanations import Line
from texts.words import visible

Pieces = list[tuple[str, str]]
CLASSES = {Token.Keyword: "keyword", Token.Literal: "literal", Token.Comment: "comment"}


def highlighted(listing: Listing) -> list[Pieces]:
    """Return the highlighted pieces of each line."""
    file = re.sub(r"(:\w+)?( \(\d+\))?$", "", listing.name).lower()
    lexer = (find_lexer_class_for_filename(file) or TextLexer)(stripnl=False)
    lines: list[Pieces] = [[]]
    # Only a line feed ends a line for the trace.
    for token, text in lexer.get_tokens(listing.text.replace("\r", "").expandtabs(4)):
        name = next((name for kind, name in CLASSES.items() if is_token_subtype(token, kind)), "")
        first, *rest = text.split("\n")
        lines[-1].append((name, visible(first)))
        lines += [[(name, visible(remainder))] for remainder in rest]
    return lines[:-1]


def _words(line: Line) -> list[str]:
    return re.findall(r"\w+|\W", visible(line.text.expandtabs(4)))


def changes(shown: Sequence[Line]) -> Iterator[tuple[Line, Pieces]]:
    """Yield each line of a patch with its pieces of text.

    In a line that replaces another, the words that differ have the class "changed".
    """
    for line in shown:
        words = _words(line)
        others = [
            _words(other_line) for other_line in shown if {other_line.sign, line.sign} == {"+", "-"}
        ]
        matchers = [difflib.SequenceMatcher(None, other, words, autojunk=False) for other in others]
        nearest = max(matchers, key=lambda matcher: matcher.ratio(), default=None)
        if not nearest or nearest.ratio() < 0.5:
            yield line, [("", "".join(words))]
            continue
        spans = [(tag != "equal", "".join(words[a:b])) for tag, _, _, a, b in nearest.get_opcodes()]
        yield line, [("changed" if differs else "", text) for differs, text in spans if text]
