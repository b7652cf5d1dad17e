"""The line that a fault is on. A reader will follow it, so a doubtful one is left out.

docs/figures.md has the precision of each kind of lead on public programs.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from tree_sitter import Node

from oracle.mistakes import STYLE, Fit, without
from reports.explanations import Lead
from yutnori.checking.history import History
from yutnori.checking.more import Lab
from yutnori.explaining.evidence import Evidence
from yutnori.explaining.faults import Fault
from yutnori.explaining.mutating.bench import Subject
from yutnori.explaining.mutating.locating import Experiment, Suspect, experiment
from yutnori.languages import syntax as s
from yutnori.languages.syntax import Parsed
from yutnori.running.process import Cancelled
from yutnori.running.protection import protection
from yutnori.running.solvers import Solver

SURE = 0.95  # With such a score, a mutant changes the failing tests and hardly any other.
# For the other kinds, the fault is often missing code, and then some innocent line ranks first.
LOCATED = "score", "move"
BUILD = 1.0  # Seconds. With less left, the mutants are not even built.


def subject_of(evidence: Evidence) -> Subject | None:
    tracer = evidence.tracer
    if not (tracer and evidence.traces):
        return None
    first = evidence.traces[0]
    reading = replace(tracer.reading, best=first.best_sites, moves=first.move_sites)
    return Subject(replace(tracer.solver, files=tracer.files), tracer.parsed, reading)


def mutated(solver: Solver, runs: History, evidence: Evidence, fit: Fit, lab: Lab) -> Experiment:
    """Run the mutants of a user's own text, but only where the sandbox stops their writes."""
    if not any(mistake.kind in LOCATED for mistake in fit):
        return Experiment()
    subject, budget = subject_of(evidence), lab.budget.for_mutants()
    is_confined = protection() and not solver.unconfined
    if not (subject and is_confined) or solver.altered or budget.left() < BUILD:
        return Experiment()
    lab = lab._replace(budget=budget)
    with suppress(Cancelled):  # After Ctrl-C, the mistake is still reported.
        return experiment(subject, runs, without(fit, STYLE), evidence.prunes, lab)
    return Experiment()


def _directness(program: Parsed, node: Node) -> int:
    """A flag, a call or a store only passes on what a comparison elsewhere finds."""
    functions = program.every(s.FUNCTION)
    if node.type == "expression_statement" or any(
        program.calls(call, function) for call in s.inside(node, s.CALL) for function in functions
    ):
        return 0
    return len(s.names(node)) + any(s.inside(node, s.PLACE))


def _surely_wrong(
    fault: Fault, found: Experiment, is_alone: bool, program: Parsed
) -> Suspect | None:
    """Return the code whose mutant changes just this fault's failing tests, if there is any."""
    located = {own.mistake: own.suspects for own in found.faults}
    unnamed = located.get(None, [])
    suspects = located.get(fault.mistake, unnamed if is_alone else [])
    if not (found.finished and suspects):
        return None
    tied = [suspect for suspect in suspects if suspect.rank >= SURE * suspects[0].rank]
    best = max(tied, key=lambda suspect: _directness(program, suspect.node))
    return best if best.score >= SURE else None


def _entry(node: Node, program: Parsed) -> tuple[int, int] | None:
    """Return where a number of a table stands in its line, less the indent."""
    if not (node.type in s.NUMBER and s.around(node, s.LIST)):
        return None
    line_start = program.data.rfind(b"\n", 0, node.start_byte) + 1
    start = len(program.data[line_start : node.start_byte].decode().lstrip())
    return start, start + len(s.text(node))


def leads_of(faults: Sequence[Fault], found: Experiment, evidence: Evidence) -> Iterator[Lead]:
    """Yield at most one lead for each fault."""
    tracer = evidence.tracer
    # Only the main file is traced and mutated. With others, the fault may lie where no one looked.
    if not (tracer and evidence.traces) or len(tracer.files) > 1:
        return
    program = tracer.parsed
    for fault in faults:
        if not (fault.mistake and fault.kind in LOCATED):
            continue
        if suspect := _surely_wrong(fault, found, len(faults) == 1, program):
            line, entry = s.line(suspect.node), _entry(suspect.node, program)
            counts, id = (suspect.changed, suspect.chosen), fault.mistake.id
            yield Lead(line, program.line_at(line), *counts, sure=True, mistake=id, entry=entry)
