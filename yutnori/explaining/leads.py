"""From the mutants' scores to the lines that a report shows."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from tree_sitter import Node

from oracle.board import Square
from oracle.mistakes import STYLE, Fit, without
from oracle.rules import RULES
from reports.findings import Lead, LeadKind, Value
from yutnori.checking.log import Log
from yutnori.explaining.evidence import Evidence
from yutnori.explaining.faults import Fault
from yutnori.languages import syntax as s
from yutnori.languages.syntax import Parsed
from yutnori.mutating.bench import Lab, Subject
from yutnori.mutating.locating import Experiment, Located, Suspect, experiment
from yutnori.running.process import Cancelled
from yutnori.running.protection import protection
from yutnori.tracing import values
from yutnori.tracing.sites import Role, Site
from yutnori.tracing.tracer import NoTrace, Tracer

SURE = 0.95  # With such a score, a mutant changes the failing tests and hardly any other.
PARTLY = 0.3  # A mutant that fixes so much is worth showing beside the code of a rule.
NEARLY = 0.9  # Other lines are shown if they reach this share of the best score.
BUILD = 1.0  # Seconds. With less left, the mutants are not even built.
LINES, EXPRESSIONS, VALUES = 3, 6, 4  # At most: for a fault, a line and an expression.


def subject_of(evidence: Evidence) -> Subject | None:
    if not ((tracer := evidence.tracer) and evidence.traces):
        return None
    first = evidence.traces[0]
    reading = replace(tracer.reading, best=first.best_sites, moves=first.move_sites)
    return Subject(replace(tracer.solver, files=tracer.files), tracer.parsed, reading)


def mutated(log: Log, evidence: Evidence, fit: Fit) -> Experiment:
    """Run the mutants of a user's own text, but only where the sandbox stops their writes."""
    subject, budget = subject_of(evidence), log.budget.for_mutants()
    is_confined = protection() and not log.solver.unconfined
    if not (subject and is_confined) or log.solver.altered or budget.left() < BUILD:
        return Experiment()
    lab = Lab(log.pool, budget, log.progress)
    with suppress(Cancelled):  # After Ctrl-C, the mistake is still reported.
        return experiment(subject, log.runs, without(fit, STYLE), evidence.prunes, lab)
    return Experiment()


def _directness(program: Parsed, node: Node) -> int:
    """A flag, a call or a store only passes on what a comparison elsewhere finds."""
    functions = program.every(s.FUNCTION)
    if node.type == "expression_statement" or any(
        program.calls(call, each) for call in s.inside(node, s.CALL) for each in functions
    ):
        return 0
    return len(s.names(node)) + any(s.inside(node, s.PLACE))


def _lines(program: Parsed, suspects: Sequence[Suspect]) -> list[Suspect]:
    """Keep one for each line that scores nearly as well as the best. Ties go to the most direct."""
    near = [each for each in suspects if each.rank >= NEARLY * suspects[0].rank]
    near.sort(key=lambda e: (e.rank < SURE * suspects[0].rank, -_directness(program, e.node)))
    lines: dict[int, Suspect] = {}
    for suspect in near:
        lines.setdefault(s.line(suspect.node), suspect)
    return list(lines.values())


def _chosen(
    fault: Fault, found: Located | None, program: Parsed, choice: Node | None
) -> list[tuple[LeadKind, Suspect]]:
    """No mutant finds code that is missing, so such a fault leads to the code of its rule."""
    changes: list[tuple[LeadKind, Suspect]] = []
    rule: list[tuple[LeadKind, Suspect]] = []
    if found:
        changes = [("mutant", each) for each in _lines(program, found.suspects)]
    if fault.kind == "passing" and choice:
        rule = [("choice", Suspect(choice))]
    elif fault.kind.endswith("collision") and found:
        rule = [("occupancy", each) for each in _lines(program, found.blocking)]
    fixes = changes[0][1].fixes if changes else 0
    # Many a mutant stops a pass, by forbidding the move that would have led to it.
    if not rule or (fixes >= SURE and fault.kind != "passing"):
        ranked = changes + rule
    else:
        ranked = rule[:1] + changes[:1] * (fixes >= PARTLY) + rule[1:]
    lines = {s.line(suspect.node): (kind, suspect) for kind, suspect in reversed(ranked)}
    return [each for each in ranked if each in lines.values()][:LINES]


def _values(seen: Sequence[tuple[Site, int]], line: int) -> tuple[Value, ...]:
    """Return the variables and entries on this line, each with the values that it took."""
    found: dict[Site, list[int]] = defaultdict(list)
    for site, value in seen:
        is_plain = site.node.type in s.PLACE | {"identifier"} and site.role is not Role.TEST
        if site.line == line and is_plain:
            found[site].append(value)
    named = {s.text(site.node): tuple(each[:VALUES]) for site, each in found.items()}
    return tuple(Value(*each) for each in named.items())[:EXPRESSIONS]


def _square(fault: Fault) -> Square:
    """Return the square that two pieces share, or else nothing."""
    return fault.seen.play[-1].to if fault.seen and fault.kind == "missed-collision" else ""


def leads_of(faults: Sequence[Fault], found: Experiment, evidence: Evidence) -> list[Lead]:
    tracer, leads = evidence.tracer, []
    # Only the main file is traced and mutated. With others, the fault may lie where no one looked.
    if not (tracer and evidence.traces) or len(tracer.files) > 1:
        return []
    board, choice = values.NO_BOARD, None
    if any(each.kind in ("passing", "missed-collision") for each in faults):
        with suppress(NoTrace):
            walks = tracer.beginning(values.WALKS)
            board = values.board_of(tracer.sites, walks)
            choice = values.taking_up(tracer, evidence.traces[0], walks)
    located = {each.mistake: each for each in found.faults}
    for fault in faults:
        own = located.get(fault.mistake) or (located.get(None) if len(faults) == 1 else None)
        chosen = _chosen(fault, own, tracer.parsed, choice)
        seen = _seen(fault, tracer) if chosen else []
        names = board.names.get(_square(fault), [])
        for kind, suspect in chosen:
            line = s.line(suspect.node)
            leads.append(
                Lead(
                    line,
                    tracer.parsed.line_at(line),
                    suspect.changed,
                    suspect.chosen,
                    kind,
                    found.finished and suspect.score >= SURE and chosen[0][0] == kind == "mutant",
                    fault.mistake.id if fault.mistake else None,
                    _values(seen, line),
                    tuple(board.table + "".join(f"[{i}]" for i in at) for at in names if names[1:]),
                )
            )
    return leads


def _seen(fault: Fault, tracer: Tracer) -> list[tuple[Site, int]]:
    """A trace shows only moves that were made and that gained something."""
    seen = fault.seen
    if seen and seen.kind == "illegal" and seen.play[-1].score and not seen.trace.layered:
        # Other pieces may have made the same gains by the rules.
        with suppress(NoTrace):
            is_illegal = seen.key in seen.trace.departures(RULES)[0]
            return values.at_the_move(tracer, seen.trace, seen.key) if is_illegal else []
    return []
