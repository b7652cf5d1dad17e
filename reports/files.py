"""Report files: the suffix picks the format, and a file is written whole or not at all."""

import errno
import os
import re
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import combinations, product
from pathlib import Path

from reports import markdown, stored
from reports.findings import Facts
from reports.outline import outline, provenance
from texts.encoding import decode
from texts.problems import Problem, os_errors_as
from texts.words import Words


def _html(findings: Facts, say: Words) -> str:
    from reports import page  # Only this format needs Jinja.

    return page.render(
        page.for_a_page(findings, say),
        say,
        ", ".join(result.name for result in findings.solvers[:3]),
    )


FORMATS: dict[str, Callable[[Facts, Words], str]] = {
    ".json": lambda findings, _: stored.dumps(findings),
    ".md": lambda findings, say: markdown.render(
        [*outline(findings, say), *provenance(findings, say)]
    ),
    ".html": _html,
}


@contextmanager
def _beside(path: Path) -> Iterator[tuple[Path, Path]]:
    """Yield the resolved target, and a new empty file in its folder that is removed afterwards."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".yutnori-{secrets.token_hex(8)}")
    with os_errors_as("cannot-write", path=str(path)):
        if target.is_dir():
            raise OSError(errno.EISDIR, "")
        if target.exists() and not target.is_file():  # Such as a pipe, which we would replace.
            raise Problem("not-a-plain-file", path=str(path))
        if target.exists() and not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, "")
        draft.touch(exist_ok=False)
        try:
            yield target, draft
        finally:
            draft.unlink(missing_ok=True)


def _is_same(first: Path, second: Path) -> bool:
    """Return whether two resolved paths name one file, which need not exist yet."""
    if os.path.exists(first) and os.path.exists(second):
        return os.path.samefile(first, second)
    return first == second


def is_within(path: Path, place: Path) -> bool:
    """Return whether `path` is `place` or lies under it, by any of their names."""
    path, place = Path(os.path.realpath(path)), Path(os.path.realpath(place))
    return any(_is_same(ancestor, place) for ancestor in (path, *path.parents))


def ensure_apart(outputs: Sequence[Path], inputs: Iterable[str]) -> None:
    """Raise Problem if an output would land on an input or on another output.

    An output may be a folder, and then stands for everything in it.
    """
    existing = [path for path in outputs if os.path.exists(path)]
    for path, name in product(existing, filter(os.path.exists, inputs)):
        if is_within(Path(name), path):
            raise Problem("output-is-input", path=str(path), input=name)
    for first, second in combinations(outputs, 2):
        if is_within(first, second) or is_within(second, first):
            raise Problem("outputs-collide", first=str(first), second=str(second))


def ensure_writable(
    reports: Sequence[Path], inputs: Iterable[str], others: Sequence[Path] = ()
) -> None:
    """Raise Problem unless the reports can be written, and nothing is lost by writing them.

    `others` are the files and folders that the command writes besides its reports.
    """
    ensure_apart([*dict.fromkeys(reports), *others], inputs)
    for path in reports:
        if path.suffix.lower() not in FORMATS:
            raise Problem("output-format", path=str(path), all=", ".join(FORMATS))
        ensure_replaceable(path)


def ensure_replaceable(path: Path) -> None:
    with _beside(path):
        pass


def write(findings: Facts, path: Path, say: Words) -> None:
    # The Python API learns where a report goes only after the check.
    ensure_apart([path], findings.command)
    write_text(path, FORMATS[path.suffix.lower()](findings, say))


def encoded(text: str) -> bytes:
    # A file name that is not UTF-8 holds lone surrogates; escaped, they are still valid JSON.
    return text.encode("utf-8", "backslashreplace")


def write_text(path: Path, text: str) -> None:
    write_bytes(path, encoded(text))


def write_bytes(path: Path, data: bytes) -> None:
    with _beside(path) as (target, draft):
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


def is_a_report(path: Path, most_bytes: int) -> bool:
    """Return whether a file begins like a saved report. Other JSON may be a list of cases.

    Raise Problem for a report in a format that is only for reading.
    """
    suffix = path.suffix.lower()
    with os_errors_as("cannot-read", path=str(path)):
        if not (suffix in FORMATS and path.is_file()):
            return False
        with path.open("rb") as file:
            text = decode(file.read(most_bytes))
    if suffix == ".json":
        return '"solvers"' in text
    if re.search(r"(?m)^(<p>)?yutnori \d+\.\d+", text):
        raise Problem("replay-needs-json", path=str(path))
    return False
