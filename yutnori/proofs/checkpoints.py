"""Records of finished chunks.

Each run of a proof appends to a new file of its own, so two runs never write to the same one,
and nothing is ever rewritten. Each line proves itself with a checksum over the solver's key.
"""

import hashlib
import json
import os
import secrets
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

import numpy as np
from platformdirs import user_state_path

from oracle.dice import INPUT_COUNT
from texts.problems import os_errors_as

FORMAT = 1


def default_folders() -> list[Path]:
    """Return the system's usual folder for state, and then the one that the first release used."""
    released = Path(os.getenv("XDG_STATE_HOME") or os.path.expanduser("~/.local/state"), "yutnori")
    return list(dict.fromkeys([user_state_path("yutnori", appauthor=False), released]))


def _using(folder: Path) -> AbstractContextManager[None]:
    return os_errors_as("state-unusable", path=str(folder))


def ensure_usable(folder: Path) -> None:
    with _using(folder):
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()


def new_folder(parent: Path, identity: str) -> Path:
    """Create a folder for one proof, whose records must never be mixed with an earlier one's."""
    folder = parent / f"{identity}-{secrets.token_hex(4)}"
    ensure_usable(folder)
    return folder


def latest_folder(parents: Sequence[Path], keys: Sequence[str]) -> Path | None:
    """Return which of these folders, or of those in them, has the latest record under a key."""
    with _using(parents[0]):
        files = [
            file
            for parent in parents
            for key in keys
            for pattern in (f"*-{key}-*.jsonl", f"*/*-{key}-*.jsonl")
            for file in parent.glob(pattern)
        ]
        return max(files, key=os.path.getmtime).parent if files else None


def _checksum(key: str, start: int, stop: int) -> str:
    return hashlib.sha256(f"{FORMAT} {key} {start} {stop}".encode()).hexdigest()[:16]


class Checkpoints:
    """The finished chunks, read from every folder and key, and written to the first of each."""

    def __init__(self, folders: Sequence[Path], identity: str, keys: Sequence[str]) -> None:
        self._key = keys[0]
        self._file = folders[0] / f"{identity}-{self._key}-{secrets.token_hex(4)}.jsonl"
        self.done = np.zeros(INPUT_COUNT, bool)
        self.ignored = 0  # Lines that are torn, damaged or of a newer format.
        with _using(folders[0]):
            files = [
                (file, key)
                for folder in folders
                for key in keys
                for file in sorted(folder.glob(f"*-{key}-*.jsonl"))
            ]
            self.changed = not files and any(folders[0].glob(f"{identity}-*.jsonl"))
            for file, key in files:
                with file.open("rb") as lines:
                    for line in lines:
                        self._read(line, key)

    def add(self, chunk: range) -> None:
        record = {"format": FORMAT, "start": chunk.start, "stop": chunk.stop}
        line = json.dumps(record | {"check": _checksum(self._key, chunk.start, chunk.stop)})
        with _using(self._file.parent), self._file.open("a") as file:
            file.write(line + "\n")
        self.done[chunk.start : chunk.stop] = True

    def count(self, inputs: range) -> int:
        return int(np.count_nonzero(self.done[inputs.start : inputs.stop]))

    def remaining(self, inputs: range, size: int) -> Iterator[range]:
        """Yield the inputs that are not done, in chunks of at most `size`."""
        for start in range(inputs.start, inputs.stop, size):
            waiting = ~self.done[start : min(start + size, inputs.stop)]
            edges = (start + np.flatnonzero(np.diff(waiting, prepend=False, append=False))).tolist()
            yield from map(range, edges[::2], edges[1::2])

    def _read(self, line: bytes, key: str) -> None:
        try:
            record = json.loads(line)
            start, stop = record["start"], record["stop"]
            if record["format"] == FORMAT and record["check"] == _checksum(key, start, stop):
                self.done[start:stop] = True
                return
        except (ValueError, LookupError, TypeError, RecursionError):
            pass
        self.ignored += 1
