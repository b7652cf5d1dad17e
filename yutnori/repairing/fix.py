"""`fix`: check a source file or a function, and if it is wrong, look for a patch."""

import math
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from time import monotonic

from reports import files, names
from reports.findings import Partial, Result
from reports.report import Findings
from reports.words import Message, Problem, message
from yutnori import crosscheck
from yutnori.checking import naming
from yutnori.checking.budget import Budget
from yutnori.checking.comparison import Checked, compare
from yutnori.checking.inputs import Inputs, chosen
from yutnori.checking.log import Log
from yutnori.checking.options import Options
from yutnori.checking.progress import Progress
from yutnori.explainer import explainer_for
from yutnori.explaining import entrance
from yutnori.languages import language_of, sources
from yutnori.languages.language import Language
from yutnori.languages.syntax import TooLarge
from yutnori.mutating.bench import Lab
from yutnori.repairing import patches
from yutnori.repairing.loop import repaired
from yutnori.repairing.versions import Allowance, Versions
from yutnori.running.pool import Pool
from yutnori.running.process import Cancelled
from yutnori.running.protection import Protection, require
from yutnori.running.runner import Runner
from yutnori.running.solvers import Editable, with_text

TO_CHECK = 0.25  # The share of the budget that a check gets, of the program or of a patch.
OVERRUN = 2  # A patch's check may go on past the budget, up to so many times it.


def fix(file: str, options: Options, save: Path | None, progress: Progress) -> Findings:
    if options.dice or options.only_cases:
        what = "--dice" if options.dice else "--only-cases"
        raise Problem("usage-conflict", what=what, other="fix")
    (solver,) = naming.solvers([file], options)
    language = language_of(solver.path) if isinstance(solver, Editable) else None
    if not (isinstance(solver, Editable) and language and language.syntax):
        findings = crosscheck.check([file], options, explainer_for(options), progress)
        (result,) = findings.solvers
        result = _noted(result, message("cannot-patch")) if result.discrepancies else result
        return replace(findings, solvers=(_unsaved(result, save),))

    if not options.unconfined:
        require(Protection.WRITES, "fix")
    warnings: list[Message] = []
    inputs = chosen(options, warnings)
    solver = replace(solver, files=solver.files or sources.gather([Path(solver.path)]))
    with closing(Pool(options.jobs)) as pool:
        seconds, started = options.budget or math.inf, monotonic()
        lab = Lab(pool, Budget(0, pool, started + seconds), progress)
        allowance = Allowance(TO_CHECK * seconds, started + OVERRUN * seconds)
        (result,) = pool.each(
            lambda each: _fixed(each, language, inputs, lab, allowance, save), [solver]
        )
    answers = {each.dice: each.fault or each.actual for each in result.discrepancies}
    findings = compare(
        inputs, [Checked(_unsaved(result, save), answers)], pool.interrupted.is_set()
    )
    _, *arguments = naming.command([solver], replace(options, seed=inputs.seed))
    return replace(findings, warnings=tuple(warnings), command=("fix", *arguments))


def _noted(result: Result, *notes: Message) -> Result:
    return replace(result, notes=(*result.notes, *notes))


def _unsaved(result: Result, save: Path | None) -> Result:
    if save and not (result.patch and result.patch.saved):
        return _noted(result, message("nothing-saved", path=str(save)))
    return result


def _fixed(
    solver: Editable,
    language: Language,
    inputs: Inputs,
    lab: Lab,
    allowance: Allowance,
    save: Path | None,
) -> Result:
    original = solver.files[solver.path]

    def examine(log: Log, inputs: Inputs) -> Result:
        with log.stage("running", inputs.count):
            result, screening = crosscheck.find(log, inputs, entrance.screen)
        if not log.runs.failing:
            return result
        with log.stage("explaining"):
            told = entrance.explain_failure(log, inputs, screening)
        result = replace(entrance.result_with(told, log), patchable=False)
        for part in told.explanation.parts if told.explanation else ():
            lab.progress.tell(
                message("explained", name=solver.name, mistake=names.mistake(part.made))
            )
        try:
            return _patched(
                result,
                Versions(log, language, told, inputs, lab, allowance),
                solver.path,
                original,
                save,
            )
        except Problem as problem:
            return replace(result, problem=problem.message)
        except TooLarge:
            return _noted(result, message("too-large-to-edit"))

    in_utf8 = replace(with_text(solver, patches.editable(original)), altered=False)
    budget = Budget(allowance.seconds, lab.pool, allowance.deadline)
    with closing(Runner(in_utf8, right=inputs.expected)) as runner:
        return crosscheck.examine(runner, inputs, lab.pool, budget, lab.progress, examine).result


def _mistakes(result: Result) -> set[str]:
    return {part.id for part in result.explanation.parts} if result.explanation else set()


def _with_progress(
    result: Result, versions: Versions, text: bytes, path: str, original: bytes
) -> Result:
    """Offer a change that makes a named mistake go away, or that fixes the input and output.

    Fewer departures alone are not enough: an edit can hide plays from the trace, and fix nothing.
    """
    for each in dict.fromkeys(filter(None, [text if _mistakes(result) else None, versions.tidy])):
        remaining = versions.explained(each)
        if each == versions.tidy or (
            _mistakes(remaining) and _mistakes(result) - _mistakes(remaining)
        ):
            patch = patches.patch(path, original, each, len(versions.runs[each]))
            return replace(result, partial=Partial(patch, remaining))
    return _noted(result, message("no-patch"))


def _patched(
    result: Result, versions: Versions, path: str, original: bytes, save: Path | None
) -> Result:
    text = patches.editable(original)
    try:
        found = repaired(text, versions.step_from, versions.passes_known, versions.passes_all)
        if not found:
            return _noted(result, message("no-patch"))
        if not found.passes:
            return _with_progress(result, versions, found.text, path, original)
    except Cancelled:
        lines = patches.changed_lines(text, versions.unchecked or text)
        return _noted(result, *(message("edit-unchecked", line=line) for line in lines))
    patch = patches.patch(path, original, found.text, len(versions.runs[found.text]))
    if save:
        files.write_bytes(save, patches.saved_like(original, found.text))
    return replace(result, patch=replace(patch, saved=str(save) if save else None))
