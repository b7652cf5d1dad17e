"""Findings as JSON, and back."""

import json
from pathlib import Path
from typing import Any

import msgspec

from oracle.board import SQUARES
from oracle.dice import FACES, LENGTH
from reports.findings import Findings
from reports.outline import outline
from reports.words import LANGUAGES, Problem, Words, reason

FORMAT = 1


def dumps(findings: Findings) -> str:
    data: dict[str, Any] = {"format": FORMAT, **msgspec.to_builtins(findings)}
    # These two sentences are for scripts. Reading ignores them.
    for record, result in zip(data["solvers"], findings.solvers, strict=True):
        record["error"] = result.error
        if result.diagnosis:
            record["diagnosis"]["summary"] = result.diagnosis.summary
    return json.dumps(data, ensure_ascii=False) + "\n"


def _verify(findings: Findings) -> None:
    """Raise where the types are right but the values are not."""
    if not findings.solvers:
        raise ValueError("solvers: []")
    for result in findings.solvers:
        for each in result.discrepancies:
            if len(each.dice) != LENGTH or not set(each.dice) <= set(FACES):
                raise ValueError(f"dice: {list(each.dice)}")
        for move in result.play + (result.diagnosis.play if result.diagnosis else ()):
            if not ({move.origin, move.to} <= set(SQUARES) and 1 <= move.piece <= LENGTH):
                raise ValueError(str(move))
        if result.diagnosis and not result.diagnosis.matches:
            raise ValueError("matches: []")
        if result.diagnosis and result.play and len(result.play) < len(result.diagnosis.play):
            raise ValueError(f"play: {len(result.play)}")
    if any(len(row.answers) != len(findings.solvers) for row in findings.side_by_side):
        raise ValueError("side_by_side")
    for lang in LANGUAGES:
        list(outline(findings, Words(lang)))


def load(path: Path) -> Findings:
    try:
        data = json.loads(path.read_bytes())
        version = data.get("format") if isinstance(data, dict) else None
        if type(version) is not int or version < 1:
            raise Problem("report-foreign", path=str(path))
        if version > FORMAT:
            raise Problem("report-newer", path=str(path), found=version, known=FORMAT)
        findings = msgspec.convert(data, Findings)
        _verify(findings)
    except OSError as error:
        raise Problem("cannot-read", path=str(path), reason=reason(error)) from None
    except Problem:
        raise
    except (ValueError, LookupError, RecursionError, msgspec.ValidationError) as error:
        raise Problem("report-damaged", path=str(path), detail=str(error)) from None
    return findings
