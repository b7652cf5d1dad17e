"""`fix`: check a source file, and if it is wrong, look for a patch."""

import re
from contextlib import closing
from dataclasses import replace
from os.path import basename
from pathlib import Path

from reports import files
from reports.encoding import decode
from reports.findings import Result
from reports.report import Findings
from reports.words import Message, Problem, message
from yutnori import crosscheck
from yutnori.checking import naming
from yutnori.checking.budget import Budget, Phase
from yutnori.checking.comparison import compare
from yutnori.checking.inputs import chosen
from yutnori.checking.options import Options
from yutnori.checking.progress import Progress
from yutnori.crosscheck import Examined
from yutnori.repairing import patches
from yutnori.repairing.search import Repair
from yutnori.repairing.switching import with_text
from yutnori.running.pool import Pool
from yutnori.running.runner import Runner
from yutnori.running.solvers import Solver, Source

LEADS = 3


def risk_in(solver: Source) -> Message | None:
    """An edit could turn such a line on something else of the user's."""
    language = solver.language
    assert language.syntax
    for path, content in solver.files.items():
        text = decode(content)
        lines = language.code(language.prepared(text))
        # A function of the program's own may have any name.
        own = re.findall(
            r"\b(?:void|int|bool)\s+(\w+)\s*\([^;()]*\)\s*\{", "\n".join(c for _, c in lines)
        )
        for number, code in lines:
            code = re.sub(rf"(?<![\w:.])({'|'.join(own)})\b", "", code)
            if re.search(language.syntax.risky, code) and not re.match(r"\s*#\s*include", code):
                line = text.split("\n")[number - 1].strip()[:200]
                return message("too-risky", file=basename(path), line=str(number), text=line)
    return None


def fix(file: str, options: Options, save: Path | None, progress: Progress) -> Findings:
    if options.dice or options.only_cases:
        what = "--dice" if options.dice else "--only-cases"
        raise Problem("usage-conflict", what=what, other="fix")
    warnings: list[Message] = []
    inputs, (solver,) = chosen(options, warnings), naming.solvers([file], options)
    with closing(Pool(options.jobs)) as pool:

        def work(solver: Solver | Result) -> Examined:
            if isinstance(solver, Result):
                return Examined(solver)
            budget = Budget(options.budget, pool.interrupted)
            with closing(Runner(solver, right=inputs.expected)) as runner:
                examined = crosscheck.examine(
                    runner, inputs, pool, budget.part(Phase.EXPLAINING_TO_FIX), progress
                )
            result = replace(examined.result, patchable=False)
            if result.discrepancies and not result.problem and not budget.interrupted():
                if not (isinstance(solver, Source) and solver.language.syntax):
                    result = _noted(result, message("cannot-patch"))
                elif risk := risk_in(solver):
                    result = _noted(result, risk)
                else:
                    original = solver.files[solver.path]
                    editable = with_text(solver, patches.editable(original))
                    search = Repair(editable, inputs, pool, budget, progress)
                    result = _patched(examined._replace(result=result), search, original, save)
            return examined._replace(result=result)

        (examined,) = pool.each(work, [solver])
    findings = compare(
        inputs.seed, [examined.result], [examined.answers], pool.interrupted.is_set()
    )
    return replace(findings, warnings=tuple(warnings))


def _noted(result: Result, *notes: Message) -> Result:
    return replace(result, notes=(*result.notes, *notes))


def _patched(examined: Examined, search: Repair, original: bytes, save: Path | None) -> Result:
    result, budget = examined.result, search.budget
    try:
        if found := search.repaired(examined):
            patch = patches.patch(search.solver.path, original, *found)
            result = replace(result, patch=patch)
            if save:
                files.write_bytes(save, patches.saved_like(original, found.data))
                result = replace(result, patch=replace(patch, saved=str(save)))
            return result
    except Problem as problem:
        return replace(result, problem=problem.message)
    leads = sorted(search.leads.values(), key=lambda lead: -lead.mended)[:LEADS]
    notes = [] if leads else [message("no-leads")]
    if budget.spent() and not budget.interrupted():
        notes.append(message("fix-out-of-time"))
    return _noted(replace(result, leads=tuple(leads)), *notes)
