"""Results kept by content, so that the same command checks only what is new."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from reports import files, stored
from reports.findings import Facts
from yutnori import __version__
from yutnori.running.solvers import Source

FORMAT = 1


def path_for(folder: Path, solver: Source, setting: str) -> Path:
    """`setting` stands for the inputs and the options."""
    contents = {path: hashlib.sha256(data).hexdigest() for path, data in solver.files.items()}
    key = json.dumps([__version__, setting, solver.path, solver.arguments, contents])
    return folder / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.json"


def load(path: Path, toolchain: str) -> tuple[Facts, int] | None:
    """The findings and the number of right answers. None if it must be checked again.

    That is where it is damaged, or is another compiler's. The first results named no compiler, and
    could blame a student for a broken one.
    """
    with suppress(OSError, ValueError, LookupError, TypeError):
        record = json.loads(path.read_bytes())
        if record["kept"] == FORMAT and type(record["right"]) is int:
            findings = stored.load(path)
            blamed = findings.solvers[0].verdict == "compile-error"
            if record.get("toolchain", None if blamed else toolchain) == toolchain:
                return findings, record["right"]
    return None


def save(path: Path, findings: Facts, right: int, toolchain: str) -> None:
    """As a JSON report with three more fields."""
    record = json.loads(stored.dumps(findings)) | {
        "kept": FORMAT,
        "right": right,
        "toolchain": toolchain,
    }
    files.write_text(path, json.dumps(record))
