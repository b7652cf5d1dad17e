"""What the traces and the mutants tell a repair: where to edit, and which edit helps."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from tree_sitter import Node

from yutnori.checking.history import History
from yutnori.checking.more import Lab
from yutnori.explaining.analysis import Analysis
from yutnori.explaining.leads import subject_of
from yutnori.explaining.mutating import choosing
from yutnori.explaining.mutating.bench import Subject
from yutnori.explaining.mutating.locating import Experiment, experiment
from yutnori.explaining.tracing.reading import carried_over
from yutnori.explaining.tracing.sites import sites_of
from yutnori.explaining.tracing.tracer import NoTrace
from yutnori.explaining.tracing.values import NO_BOARD, WALKS, Board, board_of
from yutnori.languages.edits import Edit
from yutnori.languages.language import Limits
from yutnori.languages.syntax import Parsed
from yutnori.running.solvers import Editable


class Clues(NamedTuple):
    program: Parsed
    suspects: Sequence[Node]  # The code whose mutants change the failing tests.
    total: Node | None  # Where a move's score is added, if a trace has shown that.
    board: Board


def traced_limits(analysis: Analysis) -> Limits | None:
    """Return the limits under which the solver was traced. A slow one's were lifted."""
    traced = subject_of(analysis.evidence)
    return traced.solver.limits if traced else None


def best_edit(
    solver: Editable,
    runs: History,
    analysis: Analysis,
    edits_for: Callable[[Clues], Sequence[Edit]],
    lab: Lab,
) -> bytes | None:
    """Return the solver's text after the offered edit that helps most, or None if none helps.

    The solver may be a tidied version of the one that was analysed. It may raise TooLarge.
    """
    subject, found = _subject(solver, analysis)
    if not found.faults:
        fit = tuple(fault.mistake for fault in analysis.faults if fault.mistake)
        for_mutants = lab._replace(budget=lab.budget.for_mutants())
        found = experiment(subject, runs, fit, analysis.evidence.prunes, for_mutants)
    if not found.faults:
        return None
    reading = subject.reading
    total = reading.sites[reading.moves[0]].node if reading and reading.moves else None
    clues = Clues(subject.program, choosing.suspect_nodes(found), total, _board(analysis))
    return choosing.best_edit(subject, found, edits_for(clues), lab)


def _subject(solver: Editable, analysis: Analysis) -> tuple[Subject, Experiment]:
    """Return the solver as a subject, with the experiment that was already made on it, if any."""
    text, traced = solver.files[solver.path], subject_of(analysis.evidence)
    if traced and traced.solver.files[solver.path] == text:
        return traced, analysis.experiment
    program, reading = Parsed(text.decode(), solver.language), None
    if traced and traced.reading:
        reading = carried_over(traced.reading, sites_of(program))
    return Subject(solver, program, reading), Experiment()


def _board(analysis: Analysis) -> Board:
    with suppress(NoTrace):
        if tracer := analysis.evidence.tracer:
            return board_of(tracer.sites, tracer.beginning(WALKS))
    return NO_BOARD
