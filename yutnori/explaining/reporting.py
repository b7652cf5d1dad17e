"""A report's `explanation`, `diagnosis` and `trace`, all derived from the records of the faults."""

from collections.abc import Sequence

from oracle import suite
from oracle.mistakes import Mistake
from oracle.table import right_answers
from reports.explanations import Departure, Diagnosis, Explanation, Lead, Line, Match, Part, Trace
from yutnori.explaining.accounts import Account
from yutnori.explaining.evidence import Evidence
from yutnori.explaining.faults import Fault
from yutnori.explaining.trials import table_of


def _same_as(made: Mistake, account: Account) -> tuple[str, ...]:
    for behaviour in suite.load().behaviours:
        if account.fit == behaviour.mistakes[:1]:
            return tuple(mistake.id for mistake in behaviour.mistakes[1:])
    others = [rival[-1] for rival in account.equals if rival[:-1] == account.fit[:-1]]
    # Another name for the same change is no news.
    news = [
        other.id for other in others if (other.kind, other.squares) != (made.kind, made.squares)
    ]
    return tuple(news[:2]) if made == account.fit[-1] else ()


def explanation(faults: Sequence[Fault], account: Account) -> Explanation | None:
    evidence, fit, exact, _ = account
    parts = tuple(
        Part(made.id, made.kind, made.squares, _same_as(made, account), fault.scene)
        for fault in faults
        if (made := fault.mistake)
    )
    wrong = set(evidence.misses(()))
    explained = len(wrong.difference(evidence.misses(fit)))
    right = len(evidence.answers) - len(wrong)
    table = table_of(fit) if exact else None
    count = None if table is None else int((table != right_answers()).sum())
    return Explanation(exact, explained, len(wrong), parts, right, count) if parts else None


def diagnosis(told: Explanation | None) -> Diagnosis | None:
    """Return one for an exact explanation by a single known mistake."""
    if not (told and told.exact and told.wrong_inputs and len(told.parts) == 1):
        return None
    (part,) = told.parts
    if not (
        part.scene and any(part.made in behaviour.mistakes for behaviour in suite.load().behaviours)
    ):
        return None
    scene, matches = part.scene, tuple(map(Match, (part.id, *part.same_as)))
    counts = told.wrong_inputs, told.wrong_answers, told.right_answers
    return Diagnosis(matches, *counts, scene.mistaken, scene.marked, scene.objection)


def trace(faults: Sequence[Fault], leads: Sequence[Lead], evidence: Evidence) -> Trace | None:
    tracer = evidence.tracer
    if not (evidence.traces and tracer):
        return None
    departures = []
    for fault in faults:
        id = fault.mistake.id if fault.mistake else None
        lines = tuple(Line(lead.line, " ", lead.text) for lead in leads if lead.mistake == id)
        if seen := fault.seen:
            departure = Departure(
                seen.kind,
                seen.trace.dice,
                seen.play,
                line=lines[0].number if lines else None,
                mistake=id,
                shown=lines,
                cut_off=seen.cut_off,
                scores=seen.scores,
                whole=seen.whole,
            )
            departures.append(departure)
    plays = [outcome for outcome in evidence.traced.values() if isinstance(outcome, int)]
    source = tracer.parsed.data.decode() if leads else ""
    return Trace(len(plays), sum(plays), tuple(departures), source)
