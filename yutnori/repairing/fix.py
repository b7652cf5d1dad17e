"""`fix`: check a source file or a function, and if it is wrong, look for a patch."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

from reports import files, names
from reports.findings import Lead, Result
from reports.report import Findings
from reports.words import Message, Problem, message
from yutnori import crosscheck
from yutnori.checking import naming
from yutnori.checking.budget import FixBudget
from yutnori.checking.comparison import Checked, compare
from yutnori.checking.inputs import chosen
from yutnori.checking.options import Options
from yutnori.checking.progress import Progress, clock
from yutnori.languages import language_of, sources
from yutnori.languages.syntax import Parsed, TooLarge
from yutnori.repairing import patches
from yutnori.repairing.search import Repair, Version
from yutnori.running.pool import Pool
from yutnori.running.process import Cancelled
from yutnori.running.protection import Protection, require
from yutnori.running.solvers import Editable, with_text

LEADS = 3


def fix(file: str, options: Options, save: Path | None, progress: Progress) -> Findings:
    if options.dice or options.only_cases:
        what = "--dice" if options.dice else "--only-cases"
        raise Problem("usage-conflict", what=what, other="fix")
    (solver,) = naming.solvers([file], options)
    language = language_of(solver.path) if isinstance(solver, Editable) else None
    if not (isinstance(solver, Editable) and language and language.syntax):
        findings = crosscheck.check([file], options, progress)
        (result,) = findings.solvers
        result = _noted(result, message("cannot-patch")) if result.discrepancies else result
        return replace(findings, solvers=(_unsaved(result, save),))

    if not options.unconfined:
        require(Protection.WRITES, "fix")
    warnings: list[Message] = []
    inputs = chosen(options, warnings)
    solver = replace(solver, files=solver.files or sources.gather([Path(solver.path)]))
    with closing(Pool(options.jobs)) as pool:
        repair = Repair(language, inputs, pool, FixBudget(options.budget, pool), progress)
        (result,) = pool.each(lambda each: _fixed(each, repair, save), [solver])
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


def _fixed(solver: Editable, repair: Repair, save: Path | None) -> Result:
    original, budget = solver.files[solver.path], repair.budget
    solver = replace(with_text(solver, patches.editable(original)), altered=False)
    version = repair.examined(solver, budget.to_explain(), repair.progress)
    result = replace(version.result, patchable=False)
    if not result.discrepancies or result.problem or budget.interrupted():
        return result
    for part in result.explanation.parts if result.explanation else ():
        repair.progress.tell(
            message("explained", name=solver.name, mistake=names.mistake(part.made))
        )
    try:
        if not (found := repair.repaired(version)):
            return _unpatched(result, version, repair)
        patch = patches.patch(solver.path, original, found.data, found.result.runs)
        result = replace(result, patch=patch)
        if not (found.result.coverage and found.result.coverage.whole):
            result = _noted(result, message("checked-in-part", count=found.result.runs))
        if save:
            files.write_bytes(save, patches.saved_like(original, found.data))
            result = replace(result, patch=replace(patch, saved=str(save)))
    except Problem as problem:
        return replace(result, problem=problem.message)
    except TooLarge:
        return _noted(result, message("too-large-to-edit"))
    except Cancelled:
        pass
    return result


def _unpatched(result: Result, version: Version, repair: Repair) -> Result:
    program, budget = Parsed(version.data.decode(), repair.language), repair.budget
    traced = [Lead(line, program.line_at(line), 0, 0) for line in version.places.lines]
    leads = traced or sorted(repair.leads.values(), key=lambda lead: -lead.mended)
    notes = [] if leads else [message("no-leads")]
    for line in patches.changed_lines(version.data, repair.unchecked or version.data):
        notes.append(message("edit-unchecked", line=line))
    if budget.spent() and not budget.interrupted() and repair.seconds_untried:
        notes.append(message("edits-untried", left=clock(repair.seconds_untried)))
    return _noted(replace(result, leads=tuple(leads[:LEADS])), *notes)
