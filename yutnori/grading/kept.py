"""Results cached by content, so that repeating a command checks only what is new."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from oracle.dice import Dice
from reports import files, stored
from reports.findings import Facts
from yutnori.running.solvers import Source
from yutnori.sandbox.entrance import OUR_FOLDERS

FORMAT = 1
_DAMAGE = (OSError, ValueError, LookupError, TypeError, RecursionError)


@cache
def method() -> str:
    """Return a digest of yutnori's own code and data, which changes whenever the check does."""
    files = (file for folder in OUR_FOLDERS for file in sorted(folder.rglob("*")) if file.is_file())
    own = (file.read_bytes() for file in files if "__pycache__" not in file.parts)
    return hashlib.sha256(b"".join(own)).hexdigest()


def _key(solver: Source) -> list[object]:
    contents = {path: hashlib.sha256(data).hexdigest() for path, data in solver.files.items()}
    return [solver.path, solver.arguments, contents]


def _name(*parts: object) -> str:
    return hashlib.sha256(json.dumps([method(), *parts]).encode()).hexdigest()[:32]


def path_for(folder: Path, solver: Source, setting: str) -> Path:
    """Return the path of a solver's cached result. `setting` identifies the inputs and options."""
    return folder / f"{_name(setting, *_key(solver))}.json"


def _could_be_true(findings: Facts, right: int, common: Sequence[Dice]) -> bool:
    """Return whether a finished grading on the `common` inputs could have given this result."""
    (result,) = findings.solvers
    if findings.interrupted or result.problem or result.verdict in (None, "proved"):
        return False
    if result.ok:
        return right == len(common) <= result.runs and not result.discrepancies
    failed = {discrepancy.dice for discrepancy in result.discrepancies}
    if result.runs and not failed:
        return False
    return 0 <= right <= min(result.runs - len(failed), len(set(common) - failed))


def load(path: Path, toolchain: str, common: Sequence[Dice]) -> tuple[Facts, int] | None:
    """Return the cached findings and the number of right answers on the `common` inputs.

    Return None if the file is missing, damaged or impossible, or was made with another toolchain.
    """
    with suppress(*_DAMAGE):
        record = json.loads(path.read_bytes())
        usable = (record["kept"], record["toolchain"]) == (FORMAT, toolchain)
        if usable and type(right := record["right"]) is int:
            findings = stored.load(path)
            if _could_be_true(findings, right, common):
                return findings, right
    return None


def save(path: Path, findings: Facts, right: int, toolchain: str) -> None:
    """Save the findings as a JSON report with three more fields."""
    record = json.loads(stored.dumps(findings)) | {
        "kept": FORMAT,
        "right": right,
        "toolchain": toolchain,
    }
    files.write_text(path, json.dumps(record))


def choice_path(
    folder: Path, candidates: Sequence[Source], setting: str, toolchains: Sequence[str]
) -> Path:
    """Return the path of the file that says which of these candidates answer."""
    return folder / f"{_name(setting, toolchains, *map(_key, candidates))}.choice"


def load_choice(path: Path, candidates: Sequence[Source]) -> list[Source] | None:
    """Return the candidates that answer, or None if the file is missing or damaged."""
    by_path = {candidate.path: candidate for candidate in candidates}
    with suppress(*_DAMAGE):
        return [by_path[name] for name in json.loads(path.read_bytes())["answering"]]
    return None


def save_choice(path: Path, answering: Sequence[Source]) -> None:
    record = {"kept": FORMAT, "answering": [solver.path for solver in answering]}
    files.write_text(path, json.dumps(record))
