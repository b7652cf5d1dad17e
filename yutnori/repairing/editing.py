"""Our own search for a patch: tidy the input and output, and then try small edits."""

from dataclasses import replace

from oracle.dice import SAMPLES
from texts.words import Message, message
from yutnori.checking.more import Lab
from yutnori.checking.symptoms import LIKELY_ANSWERS
from yutnori.explaining.entrance import Analysis, best_edit, traced_limits
from yutnori.languages.syntax import Parsed, TooLarge
from yutnori.repairing.candidates import edits_for
from yutnori.repairing.tidying import tidied
from yutnori.repairing.trials import Trials
from yutnori.running.solvers import with_text


def _answers_alone(text: bytes, trials: Trials) -> bool:
    """Return whether a version reads the dice, and prints what could be an answer and no more."""
    given = list(trials.answers(text, SAMPLES[:3]).values())
    return (
        len(given) == 3
        and len(set(given)) > 1
        and all(answer in LIKELY_ANSWERS for answer in given)
    )


def _tidy(trials: Trials) -> bytes | None:
    """Return the program with its input and output as a judge wants them."""
    versions = dict.fromkeys(tidied(Parsed(trials.original.decode(), trials.solver.language)))
    versions.pop(trials.original, None)
    return next((text for text in versions if _answers_alone(text, trials)), None)


def _with_one_edit(text: bytes, trials: Trials, analysis: Analysis, lab: Lab) -> bytes | None:
    runs = trials.runs.get(text)  # A text that does not compile has none.
    if lab.budget.spent() or not (runs and runs.failing):
        return None
    return best_edit(with_text(trials.solver, text), runs, analysis, edits_for, lab)


def _search(trials: Trials, analysis: Analysis, lab: Lab) -> bytes | None:
    text = _tidy(trials) if analysis.has_own_way else trials.original
    if not text:
        return None
    if analysis.has_own_way and (patched := trials.patch_from(text)):
        return patched
    edited = _with_one_edit(text, trials, analysis, lab)
    return trials.patch_from(edited) if edited else None


def edited_patch(trials: Trials, analysis: Analysis, lab: Lab) -> bytes | Message:
    """Return a patched text, or why there is none."""
    if not trials.solver.language.syntax:
        return message("no-edits-for", language=trials.solver.language.name)
    usual = trials.solver
    if limits := traced_limits(analysis):
        # A program that is too slow keeps the longer limit under which it was explained.
        trials.solver = replace(usual, limits=limits)
    try:
        patched = _search(trials, analysis, lab)
    except TooLarge:
        return message("too-large-to-edit")
    finally:
        trials.solver = usual
    return patched or message("fix-ran-out" if lab.budget.spent() else "no-edit-helps")
