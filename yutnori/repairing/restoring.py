"""Give a proposal the original's names, comments and layout, so that only its changes remain.

This works on tokens, and can go wrong. Its result is run like any other text.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Name, String, is_token_subtype

MOST_TOKENS = 10_000  # Matching them takes quadratic time. Real solutions have under 3,000.
MOST_SPREAD = 4  # Lines, as in a guard with its two braces.


class Token(NamedTuple):
    text: str
    is_name: bool


class Line(NamedTuple):
    indent: str
    pieces: tuple[Token, ...]  # With the spaces between them, and no comments.

    @property
    def tokens(self) -> list[Token]:
        return [Token(text.strip(), is_name) for text, is_name in self.pieces if text.strip()]

    @property
    def code(self) -> str:
        return "".join(text for text, _ in self.pieces).strip()

    @property
    def words(self) -> list[str]:
        return [token.text for token in self.tokens]


def _lexed(lines: Sequence[str], lexer: Lexer) -> list[Line]:
    pieces: list[list[Token]] = [[] for _ in range(len(lines) + 1)]
    number = 0
    code = "".join(line.rstrip("\r\n") + "\n" for line in lines)
    for _, kind, text in lexer.get_tokens_unprocessed(code):
        is_directive = kind in (Comment.Preproc, Comment.PreprocFile)
        is_comment = is_token_subtype(kind, Comment) and not is_directive
        for place, part in enumerate(text.split("\n")):
            number += place > 0
            if not (is_comment or kind is String.Doc):
                pieces[number].append(Token(part, is_token_subtype(kind, Name)))
    indents = (line[: len(line) - len(line.lstrip(" \t"))] for line in lines)
    return [Line(indent, tuple(own)) for indent, own in zip(indents, pieces, strict=False)]


def _matches(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int]]:
    for first, second, size in SequenceMatcher(
        None, old, new, autojunk=False
    ).get_matching_blocks():
        yield from ((first + step, second + step) for step in range(size))


def _commonest(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Return, for each first item, the second that it is most often paired with."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for first, second in pairs:
        votes[first][second] += 1
    return {first: counts.most_common(1)[0][0] for first, counts in votes.items()}


def _with_the_old_names(old: Sequence[Line], new: Sequence[Line]) -> list[Line]:
    """Undo each renaming: a new name that mostly stands where a vanished one stood."""
    before = [token for line in old for token in line.tokens]
    after = [token for line in new for token in line.tokens]
    shapes = [["" if is_name else text for text, is_name in side] for side in (before, after)]
    old_words, new_words = {text for text, _ in before}, {text for text, _ in after}
    pairs = [(after[j].text, before[i].text) for i, j in _matches(*shapes)]
    names = {
        name: earlier
        for name, earlier in _commonest(pairs).items()
        if name not in old_words and earlier not in new_words
    }

    def renamed(token: Token) -> Token:
        return Token(names.get(token.text, token.text), True) if token.is_name else token

    return [Line(line.indent, tuple(map(renamed, line.pieces))) for line in new]


def _common_starts(old: Sequence[Line], new: Sequence[Line]) -> list[tuple[int, int]]:
    """Return the pairs of lines, one of each text, that begin with the same token."""

    def starts(lines: Sequence[Line]) -> dict[int, int]:
        found, count = {}, 0
        for number, line in enumerate(lines):
            if line.words:
                found[count] = number
                count += len(line.words)
        return found

    old_starts, new_starts = starts(old), starts(new)
    words = [[word for line in side for word in line.words] for side in (old, new)]
    return [
        (old_starts[i], new_starts[j])
        for i, j in _matches(*words)
        if i in old_starts and j in new_starts
    ]


def _reindented(line: Line, indents: dict[str, str]) -> Line:
    known = max(
        (indent for indent in indents if line.indent.startswith(indent)), key=len, default=""
    )
    return Line(indents.get(known, "") + line.indent[len(known) :], line.pieces)


def restored(original: str, proposal: str, language: str) -> str:
    """Return the original, with the proposal's lines wherever their tokens differ."""
    lexer = get_lexer_by_name(language)
    newline = "\r\n" if "\r\n" in original else "\n"
    written = [line + "\n" for line in original.split("\n")]
    old, new = _lexed(written, lexer), _lexed(proposal.split("\n"), lexer)
    if max(sum(len(line.words) for line in side) for side in (old, new)) > MOST_TOKENS:
        return proposal
    new = _with_the_old_names(old, new)
    starts = _common_starts(old, new)
    indents = _commonest((new[j].indent, old[i].indent) for i, j in starts)
    new = [_reindented(line, indents) for line in new]

    def meaning(lines: Sequence[Line]) -> list[str]:
        """Return what the compiler sees of some lines. In Python, that includes the indent."""
        code = [line for line in lines if line.words]
        indent = [code[0].indent] if code and lexer.name == "Python" else []
        return [*indent, *(word for line in code for word in line.words)]

    result: list[str] = []
    for (a, c), (b, d) in pairwise([(0, 0), *starts, (len(old), len(new))]):
        if meaning(old[a:b]) == meaning(new[c:d]):
            result += written[a:b]
            continue
        kept = {tuple(meaning([old[number]])): written[number] for number in range(a, b)}
        waiting = [line for line in new[c:d] if line.words]
        while waiting:
            # An old line may have been spread over several.
            counts = range(1, min(len(waiting), MOST_SPREAD) + 1)
            count = next((n for n in counts if tuple(meaning(waiting[:n])) in kept), 1)
            same = kept.get(tuple(meaning(waiting[:count])))
            result.append(same or waiting[0].indent + waiting[0].code + newline)
            del waiting[:count]
        result += [written[number] for number in range(a, b) if not old[number].words]
    return "".join(result).removesuffix("\n")
