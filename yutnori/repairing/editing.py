"""Our own search for a patch: tidy the input and output, and then try small edits."""

from contextlib import suppress
from dataclasses import replace

from oracle.dice import SAMPLES
from reports.words import Message, message
from yutnori.explaining.explain import Explained
from yutnori.explaining.input_output import LIKELY
from yutnori.explaining.leads import subject_of
from yutnori.languages.syntax import Parsed, TooLarge
from yutnori.mutating.bench import Lab, Subject
from yutnori.mutating.locating import Experiment, experiment
from yutnori.repairing.choosing import best_edit
from yutnori.repairing.tidying import tidied
from yutnori.repairing.trials import Trials
from yutnori.running.solvers import with_text
from yutnori.tracing import values
from yutnori.tracing.reading import carried_over
from yutnori.tracing.sites import sites_of
from yutnori.tracing.tracer import NoTrace


def _answers_alone(text: bytes, trials: Trials) -> bool:
    """Return whether a version reads the dice, and prints what could be an answer and no more."""
    given = list(trials.answers(text, SAMPLES[:3]).values())
    return len(given) == 3 and len(set(given)) > 1 and all(answer in LIKELY for answer in given)


def _tidy(trials: Trials) -> bytes | None:
    """Return the program with its input and output as a judge wants them."""
    versions = dict.fromkeys(tidied(Parsed(trials.original.decode(), trials.language)))
    versions.pop(trials.original, None)
    return next((text for text in versions if _answers_alone(text, trials)), None)


def _board(explained: Explained) -> values.Board:
    with suppress(NoTrace):
        if tracer := explained.evidence.tracer:
            return values.board_of(tracer.sites, tracer.beginning(values.WALKS))
    return values.NO_BOARD


def _with_one_edit(text: bytes, trials: Trials, explained: Explained, lab: Lab) -> bytes | None:
    traced = subject_of(explained.evidence)
    runs = trials.runs.get(text)  # A text that does not compile has none.
    if lab.budget.spent() or not (runs and runs.failing):
        return None
    if text == trials.original and traced:
        subject, found = traced, explained.experiment
    else:
        program = Parsed(text.decode(), trials.language)
        reading = traced.reading if traced else None
        reading = reading and carried_over(reading, sites_of(program))
        subject, found = Subject(with_text(trials.solver, text), program, reading), Experiment()
    if not found.faults:
        fit = tuple(fault.mistake for fault in explained.faults if fault.mistake)
        for_mutants = lab._replace(budget=lab.budget.for_mutants())
        found = experiment(subject, runs, fit, explained.evidence.prunes, for_mutants)
    return best_edit(subject, found, _board(explained), lab) if found.faults else None


def _search(trials: Trials, explained: Explained, lab: Lab) -> bytes | None:
    text: bytes | None = trials.original
    if explained.has_own_way:
        text = _tidy(trials)
        if text and (patched := trials.patch_from(text)):
            return patched
    edited = text and _with_one_edit(text, trials, explained, lab)
    return trials.patch_from(edited) if edited else None


def edited_patch(trials: Trials, explained: Explained, lab: Lab) -> bytes | Message:
    """Return a patched text, or why there is none."""
    if not trials.language.syntax:
        return message("no-edits-for", language=trials.language.name)
    usual = trials.solver
    if traced := subject_of(explained.evidence):
        # A program that is too slow keeps the longer limit under which it was explained.
        trials.solver = replace(usual, limits=traced.solver.limits)
    try:
        patched = _search(trials, explained, lab)
    except TooLarge:
        return message("too-large-to-edit")
    finally:
        trials.solver = usual
    return patched or message("fix-ran-out" if lab.budget.spent() else "no-edit-helps")
