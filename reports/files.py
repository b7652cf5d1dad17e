"""Report files: the suffix picks the format, and a file is written whole or not at all."""

import errno
import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from reports import markdown, stored
from reports.findings import Findings
from reports.outline import outline
from reports.words import Problem, Words, os_errors_as


def _html(findings: Findings, say: Words) -> str:
    from reports import page  # Only this format needs Jinja.

    return page.render(outline(findings, say), say)


FORMATS: dict[str, Callable[[Findings, Words], str]] = {
    ".json": lambda findings, _: stored.dumps(findings),
    ".md": lambda findings, say: markdown.render(outline(findings, say)),
    ".html": _html,
}


@contextmanager
def _beside(path: Path) -> Iterator[tuple[Path, Path]]:
    """The real target, and a new empty file in its folder."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".yutnori-{secrets.token_hex(8)}")
    with os_errors_as("cannot-write", path=str(path)):
        if target.is_dir():
            raise OSError(errno.EISDIR, "")
        if target.exists() and not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, "")
        draft.touch(exist_ok=False)
        try:
            yield target, draft
        finally:
            draft.unlink(missing_ok=True)


def ensure_writable(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise Problem("output-suffix", path=str(path))
    with _beside(path):
        pass


def write(findings: Findings, path: Path, say: Words) -> None:
    # A file name that is not UTF-8 holds lone surrogates; escaped, they are still valid JSON.
    data = FORMATS[path.suffix.lower()](findings, say).encode("utf-8", "backslashreplace")
    with _beside(path) as (target, draft):
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
