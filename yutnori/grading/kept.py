"""Results cached by content, so that repeating a command checks only what is new."""

import hashlib
import json
from contextlib import suppress
from functools import cache
from pathlib import Path

from reports import files, stored
from reports.findings import Facts
from yutnori.running.access import OUR_FOLDERS
from yutnori.running.solvers import Source

FORMAT = 1


@cache
def method() -> str:
    """Return a digest of yutnori's own code and data, which changes whenever the check does."""
    files = (file for folder in OUR_FOLDERS for file in sorted(folder.rglob("*")) if file.is_file())
    own = (file.read_bytes() for file in files if "__pycache__" not in file.parts)
    return hashlib.sha256(b"".join(own)).hexdigest()


def path_for(folder: Path, solver: Source, setting: str) -> Path:
    """Return the path of a solver's cached result. `setting` identifies the inputs and options."""
    contents = {path: hashlib.sha256(data).hexdigest() for path, data in solver.files.items()}
    key = json.dumps([method(), setting, solver.path, solver.arguments, contents])
    return folder / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.json"


def load(path: Path, toolchain: str) -> tuple[Facts, int] | None:
    """Return the cached findings and the number of right answers.

    Return None if the file is missing or damaged, or was made with another toolchain.
    """
    with suppress(OSError, ValueError, LookupError, TypeError):
        record = json.loads(path.read_bytes())
        usable = (record["kept"], record["toolchain"]) == (FORMAT, toolchain)
        if usable and type(record["right"]) is int:
            return stored.load(path), record["right"]
    return None


def save(path: Path, findings: Facts, right: int, toolchain: str) -> None:
    """Save the findings as a JSON report with three more fields."""
    record = json.loads(stored.dumps(findings)) | {
        "kept": FORMAT,
        "right": right,
        "toolchain": toolchain,
    }
    files.write_text(path, json.dumps(record))
