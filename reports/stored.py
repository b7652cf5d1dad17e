"""Save findings as JSON, and load them again."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from oracle.board import SQUARES
from oracle.dice import FACES, LENGTH, Dice
from oracle.mistakes import Mistake
from reports import outcomes
from reports.explanations import Explanation, Part, Scene
from reports.findings import Facts, Result
from reports.outline import outline
from texts.encoding import decode
from texts.problems import Problem, reason
from texts.words import LANGUAGES, MissingWords, Words

FORMAT = 1


def dumps(findings: Facts) -> str:
    # The sentences are for people and scripts. Reading ignores them.
    outcome, step = outcomes.in_words(findings, Words("en"))
    data: dict[str, Any] = {"outcome": outcome, "next": step, "format": FORMAT}
    data |= msgspec.to_builtins(findings)
    for record, result in zip(data["solvers"], findings.solvers, strict=True):
        record["error"] = result.error
        if result.diagnosis:
            record["diagnosis"]["summary"] = result.diagnosis.summary
        for place, part in enumerate(result.explanation.parts if result.explanation else ()):
            record["explanation"]["parts"][place]["summary"] = part.summary
    return json.dumps(data, ensure_ascii=False) + "\n"


def _completed(result: Result) -> Result:
    """Fill in the fields that reports from the first release lack, from those that they have."""
    found = tuple(
        replace(failed, alone=False) if failed.cause and failed.cause.id == "batch-only" else failed
        for failed in result.discrepancies
    )
    told, known = result.explanation, result.diagnosis
    if known and not told:
        first, *others = (match.id for match in known.matches)
        dice = tuple(move.die for move in result.play)
        scene = (
            Scene(dice, result.play, known.play, known.marked, known.objection) if dice else None
        )
        made = Mistake.parse(first)
        parts = (Part(first, made.kind, made.squares, tuple(others), scene),)
        wrong = known.wrong_answers
        told = Explanation(True, wrong, wrong, parts, known.right_answers, known.wrong_inputs)
    return replace(result, discrepancies=found, explanation=told)


def _dice_in(result: Result) -> Iterator[tuple[Dice, int]]:
    """Yield each list of dice in a result, with its minimum length."""
    yield from ((failed.dice, LENGTH) for failed in result.discrepancies)
    yield result.sweep.prefix if result.sweep else (), 0


def _verify(findings: Facts) -> None:
    """Raise an error if the findings have the right types but invalid values."""
    if not findings.solvers:
        raise ValueError("solvers: []")
    inputs = [(row.dice, LENGTH) for row in findings.side_by_side]
    for result in findings.solvers:
        parts = result.explanation.parts if result.explanation else ()
        scenes = [part.scene for part in parts if part.scene]
        inputs += [*_dice_in(result), *((scene.dice, LENGTH) for scene in scenes)]
        plays = [result.play, *(play for scene in scenes for play in (scene.right, scene.mistaken))]
        departures = result.trace.departures if result.trace else ()
        inputs += [(departure.dice, LENGTH) for departure in departures]
        plays += [play for departure in departures for play in (departure.play, departure.whole)]
        for move in (move for play in plays for move in play):
            if not ({move.origin, move.to} <= set(SQUARES) and 1 <= move.piece <= LENGTH):
                raise ValueError(str(move))
        if any(len(scene.right) != LENGTH or len(scene.mistaken) > LENGTH for scene in scenes):
            raise ValueError("play")
    for dice, fewest in inputs:
        if not (fewest <= len(dice) <= LENGTH and set(dice) <= set(FACES)):
            raise ValueError(f"dice: {list(dice)}")
    if any(len(row.answers) != len(findings.solvers) for row in findings.side_by_side):
        raise ValueError("side_by_side")
    # Whatever else is damaged shows here, and not halfway through someone's report.
    dumps(findings)
    for lang in LANGUAGES:
        list(outline(findings, Words(lang)))


def load(path: Path) -> Facts:
    try:
        data = json.loads(decode(path.read_bytes()))
        version = data.get("format") if isinstance(data, dict) else None
        if type(version) is not int or version < 1:
            raise Problem("report-foreign", path=str(path))
        if version > FORMAT:
            raise Problem("report-newer", path=str(path), found=version, known=FORMAT)
        findings = msgspec.convert(data, Facts)
        findings = replace(findings, solvers=tuple(map(_completed, findings.solvers)))
        _verify(findings)
    except OSError as error:
        raise Problem("cannot-read", path=str(path), reason=reason(error)) from None
    except MissingWords as missing:
        raise Problem("report-unworded", path=str(path), id=missing.id) from None
    except Problem:
        raise
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        OverflowError,
        RecursionError,
        msgspec.ValidationError,
    ) as error:
        raise Problem("report-damaged", path=str(path), detail=str(error)) from None
    return findings
