"""A patched text as the user's kind of file, and as a diff."""

import base64
import difflib
import hashlib
import re
import string
import subprocess
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from reports.explanations import Line, Patch
from texts.encoding import codec_of, decode

Hunk = tuple[int, int, int, int]  # The old lines from and to, and the new.
CONTEXT = 3  # Lines around a change, as `diff -u` gives.


def editable(data: bytes) -> bytes:
    """A file's text in UTF-8, with no BOM."""
    return decode(data).encode()


def saved_like(original: bytes, edited: bytes) -> bytes:
    codec = codec_of(original)
    mark = "\ufeff" * original.decode(codec).startswith("\ufeff")
    return (mark + edited.decode()).encode(codec)


def fitted_to(original: bytes, text: str) -> str:
    """Return a text with a file's line endings, and only characters that its encoding has."""
    codec, newline = codec_of(original), "\r\n" if "\r\n" in decode(original) else "\n"
    return re.sub(r"\r\n?|\n", newline, text).encode(codec, "replace").decode(codec)


def _lines(data: bytes) -> list[str]:
    return [line.decode() for line in data.splitlines(keepends=True)]


def hunks(old: bytes, new: bytes) -> list[Hunk]:
    matcher = difflib.SequenceMatcher(None, _lines(old), _lines(new), autojunk=False)
    return [(a, b, c, d) for tag, a, b, c, d in matcher.get_opcodes() if tag != "equal"]


def line_changes(old: bytes, new: bytes) -> list[Hunk]:
    """Return the hunks, cut into pieces that each replace, remove or add one line."""
    return [
        (min(a + step, b), min(a + step + 1, b), min(c + step, d), min(c + step + 1, d))
        for a, b, c, d in hunks(old, new)
        for step in range(max(b - a, d - c))
    ]


def applied(old: bytes, new: bytes, some: Sequence[Hunk]) -> bytes:
    """Return the old text with just some of its changes, which are given in order."""
    lines, after = _lines(old), _lines(new)
    for a, b, c, d in reversed(some):
        lines[a:b] = after[c:d]
    return "".join(lines).encode()


def changed_lines(old: bytes, new: bytes) -> Iterator[str]:
    before, after = _lines(old), _lines(new)
    for a, b, c, d in line_changes(old, new):
        yield from (f"{a + 1} - {line.strip()}" for line in before[a:b] if c == d)
        yield from (f"{a + 1} + {line.strip()}" for line in after[c:d])


def new_lines(old: bytes, new: bytes) -> set[int]:
    """Return the numbers of the lines that only the new text has."""
    return {at + 1 for _, _, c, d in hunks(old, new) for at in range(c, d)}


def is_a_rewrite(old: bytes, new: bytes) -> bool:
    """Return whether most of the old text's lines are gone, or most of the new one's are new."""
    before, after = _lines(old), _lines(new)
    gone = [line for a, b, _, _ in hunks(old, new) for line in before[a:b]]
    added = [line for _, _, c, d in hunks(old, new) for line in after[c:d]]
    return _count(gone) > _count(before) / 2 or _count(added) > _count(after) / 2


def _count(lines: Sequence[str]) -> int:
    return sum(bool(line.strip()) for line in lines)


def _binary(folder: Path, name: str, old: bytes, new: bytes) -> Iterator[str]:
    """Git's binary form, as JSON can hold no line in another encoding than its own."""
    # Git counts the paths in this form from the top of the repository that it is run in.
    top = next(
        (ancestor for ancestor in (folder, *folder.parents) if (ancestor / ".git").exists()), folder
    )
    name = (folder / name).relative_to(top).as_posix()
    ids = [
        hashlib.sha1(b"blob %d\0%s" % (len(content), content)).hexdigest() for content in (old, new)
    ]
    # Under core.autocrlf, Git knows the file by the hash of other line endings.
    with suppress(OSError, subprocess.CalledProcessError):
        asking = ["git", "hash-object", "--stdin", f"--path={name}"]
        told = subprocess.run(asking, input=old, cwd=top, capture_output=True, check=True)
        ids[0] = told.stdout.decode().strip()
    yield f"diff --git a/{name} b/{name}\nindex {ids[0]}..{ids[1]}\nGIT binary patch\n"
    for data in new, old:
        packed = zlib.compress(data)
        yield f"literal {len(data)}\n"
        for part in (packed[at : at + 52] for at in range(0, len(packed), 52)):
            size = (string.ascii_uppercase + string.ascii_lowercase)[len(part) - 1]
            yield f"{size}{base64.b85encode(part, pad=True).decode()}\n"
        yield "\n"


def _diff(file: Path, original: bytes, patched: bytes) -> str:
    """From the working directory, or where the file is not under it, from the file's own."""
    folder = Path.cwd() if file.is_relative_to(Path.cwd()) else file.parent
    name = file.relative_to(folder).as_posix()
    codec, tab = codec_of(original), "\t" * (" " in name)
    # Git ends a line at a line feed alone.
    old, new = (
        re.findall(r"[^\n]*\n|[^\n]+", version.decode(codec)) for version in (original, patched)
    )
    for context in (CONTEXT, 1) if not codec.startswith("utf_16") else ():
        lines = list(difflib.unified_diff(old, new, f"a/{name}{tab}", f"b/{name}{tab}", n=context))
        if codec == "utf_8" or "".join(lines[2:]).isascii():
            ending = "\n\\ No newline at end of file\n"
            return "".join(line if line.endswith("\n") else line + ending for line in lines)
    return "".join(_binary(folder, name, original, patched))


def patch(path: str, original: bytes, edited: bytes, inputs: int) -> Patch:
    before = editable(original)
    old, new = _lines(before), _lines(edited)
    shown = []
    for group in difflib.SequenceMatcher(None, old, new, autojunk=False).get_grouped_opcodes(1):
        for tag, start, end, new_start, new_end in group:
            if tag == "equal":
                shown += [Line(i + 1, " ", old[i].rstrip()) for i in range(start, end)]
            else:
                shown += [Line(i + 1, "-", old[i].rstrip()) for i in range(start, end)]
                shown += [Line(None, "+", line.rstrip()) for line in new[new_start:new_end]]
    lines: set[int] = set()
    for start, end, _, _ in hunks(before, edited):
        # An insertion counts as the line before which it stands.
        lines.update(range(start + 1, max(end, start + 1) + 1))
    diff = _diff(Path(path), original, saved_like(original, edited))
    text, rewrite = edited.decode(), is_a_rewrite(before, edited)
    return Patch(diff, tuple(sorted(lines)), inputs, tuple(shown), text=text, rewrite=rewrite)
