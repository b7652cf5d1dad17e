"""A folder or a zip as one list of entries. A zip is read in place, and never unpacked.

A zip among the submissions is listed as a folder. Zips within that one stay files.
"""

import io
import os
import re
import struct
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from texts.encoding import decode_name
from texts.problems import Problem, os_errors_as, our_fault

# Limits far beyond any class, so that a wrong folder or a zip bomb is refused quickly.
MOST_ENTRIES = 20_000
MOST_BYTES = 500 << 20  # In a zip, unpacked.
MOST_BYTES_A_FILE = 4 << 20
MOST_BYTES_A_ZIP = 64 << 20
MOST_DEPTH = 32
# What systems, editors and IDEs leave among a student's files.
_JUNK = re.compile(
    r"\..*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|venv|site-packages|node_modules"
    r"|cmake-build-.*|CMakeFiles|tempCodeRunnerFile\..*",
    re.I | re.S,
)

Parts = tuple[str, ...]
Read = Callable[[int], bytes]  # Given the most bytes that it may have. It raises Problem.


class Entry(NamedTuple):
    parts: Parts
    read: Read | None = None  # None for a folder.
    problem: Problem | None = None  # Why what it holds could not be listed.


class Listing(NamedTuple):
    entries: list[Entry]
    left_out: dict[str, None]  # Junk, and names that lead outside their zip.


def _readable(name: bytes) -> str:
    """Decode a file name and normalize it to the composed form, which macOS does not use."""
    return unicodedata.normalize("NFC", decode_name(name))


def _capped(data: bytes, name: str, most: int) -> bytes:
    if len(data) > most:
        raise Problem("submission-too-large", path=name, limit=most >> 20)
    return data


def _read_file(path: Path, name: str, most: int) -> bytes:
    if path.is_symlink() or not path.is_file():
        raise Problem("not-a-plain-file", path=name)
    with os_errors_as("cannot-read", path=name), path.open("rb") as file:
        return _capped(file.read(most + 1), name, most)


def _too_deep(parts: Parts) -> Entry:
    return Entry(parts[:MOST_DEPTH], problem=Problem("nested-too-deep", limit=MOST_DEPTH))


def _in_folder(folder: Path, parts: Parts, ours: Path, found: Listing) -> None:
    with os_errors_as("cannot-read", path=parts[-1] if parts else str(folder)):
        paths = sorted(folder.iterdir())
    for path in (child for child in paths if child.resolve() != ours):
        own = *parts, _readable(os.fsencode(path.name))
        if _JUNK.fullmatch(path.name):
            found.left_out["/".join(own)] = None
        elif path.is_symlink() or not path.is_dir():
            found.entries.append(Entry(own, partial(_read_file, path, own[-1])))
        elif len(own) >= MOST_DEPTH:
            found.entries.append(_too_deep(own))
        else:
            found.entries.append(Entry(own))
            try:
                _in_folder(path, own, ours, found)
            except Problem as problem:
                found.entries.append(Entry(own, problem=problem))


def _name_in_zip(info: zipfile.ZipInfo) -> bytes:
    """Return the bytes of a zip member's name, from its Unicode path field if it has one.

    With no flag or field for UTF-8, a name is in the encoding of the system that made the zip.
    """
    name, extra = (
        info.orig_filename.encode("utf-8" if info.flag_bits & 0x800 else "cp437"),
        info.extra,
    )
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        # The Unicode path field: a version, the checksum of the name that it is for, and its own.
        if kind == 0x7075 and extra[4:9] == struct.pack("<BI", 1, zlib.crc32(name)):
            return extra[9 : 4 + size]
        extra = extra[4 + size :]
    return name


def _read_member(
    opened: Callable[[], zipfile.ZipFile], info: zipfile.ZipInfo, name: str, most: int
) -> bytes:
    try:
        with opened().open(info) as file:
            return _capped(file.read(most + 1), name, most)
    except Problem:
        raise
    except Exception as error:  # Each method of compression has errors of its own.
        detail = "password" if info.flag_bits & 1 else type(error).__name__
        raise Problem("cannot-unpack", path=name, detail=detail) from None


def _opened(file: Path | io.BytesIO, name: str) -> zipfile.ZipFile:
    try:
        with os_errors_as("cannot-read", path=name):
            return zipfile.ZipFile(file)
    except (zipfile.BadZipFile, UnicodeError, NotImplementedError):
        raise Problem("not-a-zip", path=name) from None


def _in_zip(opened: Callable[[], zipfile.ZipFile], path: str, under: Parts, found: Listing) -> None:
    members = opened().infolist()
    if len(members) > MOST_ENTRIES or sum(member.file_size for member in members) > MOST_BYTES:
        raise Problem("zip-too-large", path=path, entries=MOST_ENTRIES, size=MOST_BYTES >> 20)
    for info in members:
        name = _readable(_name_in_zip(info)).replace("\\", "/")
        parts = (*under, *(piece for piece in name.split("/") if piece not in ("", ".")))
        junk = next((i for i, part in enumerate(parts) if _JUNK.fullmatch(part)), None)
        if ".." in parts or re.match(r"/.|\w:/", name):
            found.left_out["/".join((*under, name))] = None
        elif junk is not None:
            found.left_out["/".join(parts[: junk + 1])] = None
            found.entries.extend([Entry(parts[:junk])] if junk else [])
        elif len(parts) > MOST_DEPTH:
            found.entries.append(_too_deep(parts))
        elif parts:
            read = None if name.endswith("/") else partial(_read_member, opened, info, parts[-1])
            found.entries.append(Entry(parts, read))


def _with_zips_opened(listed: Listing) -> Listing:
    found = Listing([], listed.left_out)
    for parts, read, problem in listed.entries:
        if not (read and parts[-1].lower().endswith(".zip")):
            found.entries.append(Entry(parts, read, problem))
            continue

        def opened(read: Read = read, name: str = parts[-1]) -> zipfile.ZipFile:
            return _opened(io.BytesIO(read(MOST_BYTES_A_ZIP)), name)

        found.entries.append(Entry(parts))
        try:
            _in_zip(opened, parts[-1], parts, found)
        except Problem as refusal:
            found.entries.append(Entry(parts, problem=refusal))
        except Exception as error:  # One student's zip must not cost the class its sheet.
            fault = our_fault(error)
            found.entries.append(Entry(parts, problem=Problem(fault.id, **fault.params)))
    return found


@contextmanager
def listed(path: Path, ours: Path) -> Iterator[Listing]:
    """Yield the listing of a folder or a zip.

    `ours` is the folder for the results. It may lie among the submissions, and is skipped.
    """
    found = Listing([], {})
    if path.is_dir():
        _in_folder(path, (), ours.resolve(), found)
        yield _with_zips_opened(found)
        return
    with _opened(path, str(path)) as archive:
        _in_zip(lambda: archive, str(path), (), found)
        yield _with_zips_opened(found)
