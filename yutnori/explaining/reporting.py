"""A report's `explanation`, `diagnosis` and `trace`, all derived from the records of the faults."""

from collections.abc import Sequence

from oracle import suite
from oracle.dice import simplicity
from oracle.mistakes import Mistake, rules_for
from oracle.replay import replay
from oracle.rules import RULES, total
from oracle.search import best_play
from oracle.table import right_answers
from reports.findings import Departure, Diagnosis, Explanation, Line, Match, Part, Scene, Trace
from yutnori.explaining.accounts import Account
from yutnori.explaining.evidence import Evidence
from yutnori.explaining.faults import Fault
from yutnori.explaining.trials import table_of

LINES = 3  # Of source, for a fault.


def _scene(made: Mistake, evidence: Evidence) -> Scene | None:
    """Show it on the simplest wrong answer that it gives alone, unless the search is at fault."""
    rules = rules_for(made)
    given = set(evidence.misses(())).difference(() if rules.search else evidence.misses((made,)))
    if rules.search or not given:
        return None
    dice = min(given, key=simplicity)
    right, mistaken = best_play(dice), best_play(dice, rules)
    if total(mistaken) > total(right):
        return Scene(dice, right, mistaken, "mistaken", replay(mistaken, RULES))
    return Scene(dice, right, mistaken, "right", replay(right, rules))


def _same_as(made: Mistake, account: Account) -> tuple[str, ...]:
    for behaviour in suite.load().behaviours:
        if account.fit == behaviour.mistakes[:1]:
            return tuple(each.id for each in behaviour.mistakes[1:])
    others = [each[-1] for each in account.equals if each[:-1] == account.fit[:-1]]
    # Another name for the same change is no news.
    news = [each.id for each in others if (each.kind, each.squares) != (made.kind, made.squares)]
    return tuple(news[:2]) if made == account.fit[-1] else ()


def explanation(faults: Sequence[Fault], account: Account) -> Explanation | None:
    evidence, fit, exact, _ = account
    parts = tuple(
        Part(made.id, made.kind, made.squares, _same_as(made, account), _scene(made, evidence))
        for fault in faults
        if (made := fault.mistake)
    )
    wrong, table = set(evidence.misses(())), table_of(fit) if exact else None
    explained, right = (
        len(wrong.difference(evidence.misses(fit))),
        len(evidence.answers) - len(wrong),
    )
    count = None if table is None else int((table != right_answers()).sum())
    return Explanation(exact, explained, len(wrong), parts, right, count) if parts else None


def diagnosis(told: Explanation | None) -> Diagnosis | None:
    """Return one for an exact explanation by a single known mistake."""
    if not (told and told.exact and told.wrong_inputs and len(told.parts) == 1):
        return None
    (part,) = told.parts
    if not (part.scene and any(part.made in each.mistakes for each in suite.load().behaviours)):
        return None
    scene, matches = part.scene, tuple(map(Match, (part.id, *part.same_as)))
    counts = told.wrong_inputs, told.wrong_answers, told.right_answers
    return Diagnosis(matches, *counts, scene.mistaken, scene.marked, scene.objection)


def trace(faults: Sequence[Fault], evidence: Evidence) -> Trace | None:
    if not (evidence.traces and (tracer := evidence.tracer)):
        return None
    departures = tuple(
        Departure(
            seen.kind,
            seen.trace.dice,
            seen.play,
            fault.line,
            fault.mistake.id if fault.mistake else None,
            tuple(Line(n, " ", tracer.parsed.line_at(n)) for n in sorted(fault.lines[:LINES])),
            seen.cut_off,
            seen.is_best,
        )
        for fault in faults
        if (seen := fault.seen)
    )
    plays = [each for each in evidence.traced.values() if isinstance(each, int)]
    source = tracer.parsed.data.decode() if departures else ""
    return Trace(len(plays), sum(plays), departures, source)
