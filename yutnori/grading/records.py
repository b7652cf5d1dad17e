"""What a folder of grades remembers, so that the next grading destroys nothing."""

import csv
import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import filelock
import msgspec

from reports import files
from reports.classes import Grade
from reports.encoding import decode
from reports.words import Message, Problem, message, os_errors_as

SHEET, RECORD, LOCK = "grades.csv", ".grading.json", ".grading.lock"
FORMAT = 1


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


@dataclass
class Record:
    format: int = FORMAT
    source: str = ""  # The digest of the submissions' path.
    sheets: dict[str, str] = field(default_factory=dict)  # Each one's digest, as it was written.
    files: dict[str, str] = field(default_factory=dict)  # By student, the digest of their files.
    verdicts: dict[str, str | None] = field(default_factory=dict)

    def ensure_same_class(self, source: str, now: Mapping[str, str], into: Path) -> None:
        """Most students must be there again, and from another place with the same files too."""
        elsewhere = self.source not in ("", source)
        again = [s for s in self.files if s in now and not (elsewhere and now[s] != self.files[s])]
        if len(again) < len(self.files) / 2:
            raise Problem("another-class", path=str(into), again=len(again), count=len(self.files))

    def free_sheet(self, into: Path, data: bytes) -> Path:
        """The first that is missing, or that no one has changed."""
        names = (SHEET if number == 1 else f"grades-{number}.csv" for number in count(1))
        return next(
            path
            for path in (into / name for name in names)
            if not path.exists()
            or digest(path.read_bytes()) in (self.sheets.get(path.name), digest(data))
        )

    def changes(self, grades: Sequence[Grade], checked: Sequence[str]) -> Iterator[Message]:
        new = [each.student for each in grades if each.student not in self.files]
        again = [student for student in sorted(checked) if student not in new]
        gone = sorted(self.files.keys() - {each.student for each in grades})
        for id, students in ("new", new), ("checked-again", again), ("gone", gone):
            if students and self.files:
                yield message(f"students-{id}", names=", ".join(students))
        for each in grades:
            if (before := self.verdicts.get(each.student, each.verdict)) != each.verdict:
                was, now = (message(f"verdict-{name or 'none'}") for name in (before, each.verdict))
                yield message("verdict-changed", name=each.student, was=was, now=now)

    def save(self, into: Path) -> None:
        files.write_bytes(into / RECORD, msgspec.json.encode(self))


def _earlier(into: Path) -> Record:
    with suppress(OSError, msgspec.DecodeError):
        record = msgspec.json.decode((into / RECORD).read_bytes(), type=Record)
        if record.format > FORMAT:
            raise Problem(
                "report-newer", path=str(into / RECORD), found=record.format, known=FORMAT
            )
        return record
    # An earlier release kept none, but its sheet says who was graded.
    with suppress(OSError, csv.Error):
        rows = list(csv.reader(decode((into / SHEET).read_bytes()).splitlines()))
        return Record(files={row[0].removeprefix("'"): "" for row in rows[1:] if row})
    return Record()


@contextmanager
def held(into: Path) -> Iterator[Record]:
    """No other grading may use the folder meanwhile."""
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
