"""The record kept in a folder of grades, so that the next grading destroys nothing."""

import csv
import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import filelock
import msgspec

from reports import files
from reports.classes import Grade
from texts import words
from texts.encoding import decode
from texts.problems import Problem, os_errors_as
from texts.words import Message, message

SHEET, INDEX, PAGES = "grades.csv", "index.html", "students"
UNFINISHED_SHEET = "grades-unfinished.csv"
KEPT, RECORD, LOCK = ".results", ".grading.json", ".grading.lock"
FORMAT = 1


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


@dataclass
class Record:
    format: int = FORMAT
    source: str = ""  # The digest of the submissions' path.
    # The digest of each sheet and page as it was written, by its path in the folder.
    sheets: dict[str, str] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)  # By student, the digest of their files.
    verdicts: dict[str, str | None] = field(default_factory=dict)

    def ensure_same_class(self, source: str, now: Mapping[str, str], into: Path) -> None:
        """Raise Problem unless at least half of the recorded students are present again.

        If the submissions come from another path, those students' files must be the same too.
        """
        again = [student for student in self.files if student in now]
        if self.source not in ("", source):
            again = [student for student in again if now[student] == self.files[student]]
        if len(again) < len(self.files) / 2:
            raise Problem("another-class", path=str(into), again=len(again), count=len(self.files))

    def write(self, into: Path, name: str, data: bytes) -> str:
        """Write `name`, or a numbered name if someone has edited that file.

        Return the name used. After grades.csv comes grades-2.csv, and after students/kim.html,
        students-2/kim.html.
        """
        for number in count(1):
            free = name if number == 1 else re.sub(r"(?=[./])", f"-{number}", name, count=1)
            path, ours = into / free, (self.sheets.get(free), digest(data))
            if not path.exists() or digest(path.read_bytes()) in ours:
                break
        path.parent.mkdir(exist_ok=True)
        files.write_bytes(path, data)
        self.sheets[free] = digest(data)
        return free

    def remove(self, into: Path, name: str) -> None:
        """Delete a file that we wrote, unless someone has edited it."""
        with suppress(OSError):
            if digest((into / name).read_bytes()) == self.sheets.get(name):
                (into / name).unlink()

    def changes(self, grades: Sequence[Grade], checked: Sequence[str]) -> Iterator[Message]:
        new = [grade.student for grade in grades if grade.student not in self.files]
        again = [student for student in sorted(checked) if student not in new]
        gone = sorted(self.files.keys() - {grade.student for grade in grades})
        for id, students in ("new", new), ("checked-again", again), ("gone", gone):
            if students and self.files:
                yield message(f"students-{id}", names=", ".join(students))
        for row in grades:
            if (before := self.verdicts.get(row.student, row.verdict)) != row.verdict:
                was, now = (message(f"verdict-{name or 'none'}") for name in (before, row.verdict))
                yield message("verdict-changed", name=row.student, was=was, now=now)

    def save(self, into: Path) -> None:
        files.write_bytes(into / RECORD, msgspec.json.encode(self))


def _stored(into: Path) -> Record | None:
    """Return the folder's record, or None if it is missing or damaged."""
    try:
        record = msgspec.json.decode((into / RECORD).read_bytes(), type=Record)
    except (OSError, ValueError, RecursionError, msgspec.DecodeError):
        return None
    if record.format > FORMAT:
        raise Problem("report-newer", path=str(into / RECORD), found=record.format, known=FORMAT)
    try:
        for verdict in filter(None, record.verdicts.values()):
            words.entry(f"verdict-{verdict}")
    except words.MissingWords:
        return None
    return record if record.sheets else None


def _earlier(into: Path) -> Record:
    if record := _stored(into):
        return _with_its_pages(record, into)
    # The sheet still says who was graded. With no digests, every page counts as edited.
    with suppress(OSError, csv.Error):
        rows = list(csv.reader(decode((into / SHEET).read_bytes()).splitlines()))
        return Record(files={row[0].removeprefix("'"): "" for row in rows[1:] if row})
    return Record()


def _with_its_pages(record: Record, into: Path) -> Record:
    """Add the digests of pages to a record from release 0.2, which stored none.

    A page that is older than the record has not been edited.
    """
    with suppress(OSError):
        pages = [*into.glob(INDEX), *into.glob(f"{PAGES}/*.html")]
        for page in () if any(name.endswith(".html") for name in record.sheets) else pages:
            if page.stat().st_mtime_ns <= (into / RECORD).stat().st_mtime_ns:
                record.sheets[page.relative_to(into).as_posix()] = digest(page.read_bytes())
    return record


@contextmanager
def held(into: Path) -> Iterator[Record]:
    """Lock the folder against other gradings, and yield its record."""
    lock = filelock.FileLock(into / LOCK, blocking=False)
    with os_errors_as("cannot-write", path=str(into)):
        try:
            lock.acquire()
        except filelock.Timeout:
            raise Problem("grading-already", path=str(into)) from None
    try:
        yield _earlier(into)
    finally:
        lock.release()
