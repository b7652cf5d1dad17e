"""A folder or a zip as one list of entries. A zip is read in place, and never unpacked."""

import os
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from reports.encoding import decode
from reports.words import Message, Problem, message, os_errors_as, reason

MOST_ENTRIES = 20_000
MOST_BYTES = 500 << 20  # In a zip, unpacked.
MOST_BYTES_A_FILE = 4 << 20
# What systems, editors and IDEs leave among a student's files.
_JUNK = re.compile(
    r"\..*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|venv|site-packages|node_modules"
    r"|cmake-build-.*|CMakeFiles|tempCodeRunnerFile\..*",
    re.I | re.S,
)


class Entry(NamedTuple):
    parts: tuple[str, ...]
    read: Callable[[], bytes] | None  # None for a folder. It raises Problem.


def _readable(name: bytes) -> str:
    """In the composed form, which a Mac does not use."""
    return unicodedata.normalize("NFC", decode(name))


def _capped(data: bytes, name: str) -> bytes:
    if len(data) > MOST_BYTES_A_FILE:
        raise Problem("submission-too-large", path=name, limit=MOST_BYTES_A_FILE >> 20)
    return data


def _read_file(path: Path) -> bytes:
    name = _readable(os.fsencode(path.name))
    if path.is_symlink() or not path.is_file():
        raise Problem("not-a-plain-file", path=name)
    with os_errors_as("cannot-read", path=name), path.open("rb") as file:
        return _capped(file.read(MOST_BYTES_A_FILE + 1), name)


def _refuse(name: str, error: OSError) -> bytes:
    raise Problem("cannot-read", path=name, reason=reason(error))


def _in_folder(folder: Path, parts: tuple[str, ...], ours: Path) -> Iterator[Entry]:
    for path in sorted(folder.iterdir()):
        own = *parts, _readable(os.fsencode(path.name))
        if _JUNK.fullmatch(path.name) or path.resolve() == ours:
            continue
        if path.is_symlink() or not path.is_dir():
            yield Entry(own, partial(_read_file, path))
            continue
        yield Entry(own, None)
        try:
            yield from _in_folder(path, own, ours)
        except OSError as error:
            yield Entry((*own, "?"), partial(_refuse, own[-1], error))


def _name_in_zip(info: zipfile.ZipInfo) -> bytes:
    """Without the flag for UTF-8, a name is in whatever encoding its maker's system had."""
    return info.orig_filename.encode("utf-8" if info.flag_bits & 0x800 else "cp437")


def _read_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo, name: str) -> bytes:
    try:
        with archive.open(info) as file:
            return _capped(file.read(MOST_BYTES_A_FILE + 1), name)
    except Problem:
        raise
    except Exception as error:  # Each method of compression has errors of its own.
        detail = "password" if info.flag_bits & 1 else type(error).__name__
        raise Problem("cannot-unpack", path=name, detail=detail) from None


def _in_zip(archive: zipfile.ZipFile, path: Path, warnings: list[Message]) -> Iterator[Entry]:
    members = archive.infolist()
    if len(members) > MOST_ENTRIES or sum(each.file_size for each in members) > MOST_BYTES:
        raise Problem("zip-too-large", path=str(path), entries=MOST_ENTRIES, size=MOST_BYTES >> 20)
    for info in members:
        name = _readable(_name_in_zip(info)).replace("\\", "/")
        parts = tuple(each for each in name.split("/") if each not in ("", "."))
        if parts and (".." in parts or re.match(r"/|\w:/", name)):
            warnings.append(message("entry-outside", path=name))
        elif kept := tuple(
            parts[: next((i for i, p in enumerate(parts) if _JUNK.fullmatch(p)), None)]
        ):
            is_file = kept == parts and not name.endswith("/")
            yield Entry(kept, partial(_read_member, archive, info, parts[-1]) if is_file else None)


@contextmanager
def entries(path: Path, ours: Path, warnings: list[Message]) -> Iterator[list[Entry]]:
    """`ours` is the folder that the results go to, which may lie among the submissions."""
    if path.is_dir():
        with os_errors_as("cannot-read", path=str(path)):
            found = list(_in_folder(path, (), ours.resolve()))
        yield found
        return
    try:
        with os_errors_as("cannot-read", path=str(path)):
            archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, UnicodeError, NotImplementedError):
        raise Problem("not-a-zip", path=str(path)) from None
    with archive:
        yield list(_in_zip(archive, path, warnings))
