"""`fix`: check a source file or a function, and if it is wrong, look for a patch."""

import math
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from time import monotonic

from oracle.answers import right_answer
from reports import files, names
from reports.blocks import LISTED
from reports.findings import Result
from reports.report import Findings
from texts.problems import why_stopped
from texts.words import Message, Words, message
from yutnori import crosscheck
from yutnori.checking import judging, naming
from yutnori.checking.budget import FIX_SECONDS, Budget
from yutnori.checking.comparison import ResultAndAnswers, compare
from yutnori.checking.explainer import Explainer, Screening
from yutnori.checking.history import History
from yutnori.checking.inputs import Inputs, chosen
from yutnori.checking.log import Log
from yutnori.checking.more import Lab, RunMore
from yutnori.checking.options import Options
from yutnori.checking.progress import Progress
from yutnori.explainer import explainer_for
from yutnori.explaining import entrance
from yutnori.languages import sources
from yutnori.repairing import patches
from yutnori.repairing.attribution import mistakes_removed
from yutnori.repairing.editing import edited_patch
from yutnori.repairing.proposals import proposed_patch
from yutnori.repairing.trials import Trials
from yutnori.running.pool import Pool
from yutnori.running.process import Cancelled
from yutnori.running.protection import Protection, require
from yutnori.running.runner import Runner
from yutnori.running.solvers import Editable, Solver, with_text

TO_CHECK = 0.25  # The share of the budget that a check gets, of the program or of a patch.
OVERRUN = 2  # A patch's check may go on past the budget, up to so many times it.


@dataclass(frozen=True)
class Proposer:
    """The command that is asked for a patch, and the language of its prompts."""

    command: str
    say: Words


def fix(
    file: str,
    options: Options,
    save: Path | None,
    progress: Progress,
    proposer: Proposer | None = None,
) -> Findings:
    (solver,) = naming.solvers([file], options)
    if not isinstance(solver, Editable):
        findings = crosscheck.check([file], options, explainer_for(options), progress)
        (result,) = findings.solvers
        result = replace(result, not_fixed=message("no-source-to-fix")) if result.failed else result
        return replace(findings, solvers=(_saying_if_unsaved(result, save),))

    if proposer and not options.unconfined:
        require(Protection.FULL, "fix --with")
    warnings: list[Message] = []
    inputs = chosen(options, warnings)
    solver = replace(solver, files=solver.files or sources.gather([Path(solver.path)]))
    if solver.language.syntax and not options.unconfined:
        require(Protection.WRITES, "fix")
    with closing(Pool(options.jobs)) as pool:
        repair = _Repair(options.budget or math.inf, inputs, pool, progress, proposer, save)
        (result,) = pool.map_solvers(repair.result_for, [solver])
    answers = {failed.dice: failed.fault or failed.actual for failed in result.discrepancies}
    checked = ResultAndAnswers(_saying_if_unsaved(result, save), answers)
    findings = compare(inputs, [checked], pool.interrupted.is_set())
    _, *arguments = naming.command([solver], replace(options, seed=inputs.seed))
    return replace(findings, warnings=tuple(warnings), command=("fix", *arguments))


def _saying_if_unsaved(result: Result, save: Path | None) -> Result:
    if save and not result.patch:
        return result.noting(message("nothing-saved", path=str(save)))
    return result


class _Repair:
    """One run of `fix`: the check, then our own edits, then the command's proposals."""

    def __init__(
        self,
        seconds: float,
        inputs: Inputs,
        pool: Pool,
        progress: Progress,
        proposer: Proposer | None,
        save: Path | None,
    ) -> None:
        self._inputs, self._pool, self._progress = inputs, pool, progress
        self._proposer, self._save = proposer, save
        # A longer budget for the command's sake gives our own steps no more time.
        own = min(seconds / 2, FIX_SECONDS) if proposer and seconds < math.inf else seconds
        started = monotonic()
        self._for_edits = Budget(0, pool, started + own)
        self._for_proposals = Budget(0, pool, started + seconds)
        self._for_a_check = partial(Budget, TO_CHECK * own, pool, started + OVERRUN * seconds)
        self._analysis = entrance.Analysis()

    def result_for(self, solver: Editable) -> Result:
        as_saved = solver.files[solver.path]
        in_utf8 = replace(with_text(solver, patches.editable(as_saved)), altered=False)
        inputs, pool, progress = self._inputs, self._pool, self._progress
        with closing(Runner(in_utf8, right=right_answer)) as runner:
            budget = self._for_a_check()
            result, log = judging.examine(runner, inputs, pool, budget, progress, self._check)
            result = replace(result, patchable=False)
            if not result.failed or result.problem:
                return result
            exposing = partial(entrance.inputs_that_expose, self._analysis)
            trials = Trials(in_utf8, inputs, pool, progress, self._for_a_check, exposing)
            if log:
                trials.runs[trials.original] = self._analysis.runs or log.runs
            return self._with_a_patch(result, trials, as_saved)

    def _check(self, log: Log, inputs: Inputs) -> Result:
        explainer = Explainer(entrance.screen, self._explain, entrance.predicts)
        result = judging.judge(log, inputs, explainer)
        for part in result.explanation.parts if result.explanation else ():
            said = message("explained", name=result.name, mistake=names.mistake(part.made))
            self._progress.tell(said)
        return result

    def _explain(
        self, solver: Solver, runs: History, more: RunMore, inputs: Inputs, screening: Screening
    ) -> entrance.Analysis:
        self._analysis = entrance.explain(solver, runs, more, inputs, screening)
        return self._analysis

    def _with_a_patch(self, result: Result, trials: Trials, as_saved: bytes) -> Result:
        """Return the result with a patch, or with the reason why there is none."""
        try:
            lab = Lab(self._pool, self._for_edits, self._progress)
            found = edited_patch(trials, self._analysis, lab)
            if isinstance(found, Message) and self._proposer:
                trials.solver = replace(trials.solver, proposed=True)
                command, say = self._proposer.command, self._proposer.say
                found = proposed_patch(command, result, trials, as_saved, self._for_proposals, say)
            if isinstance(found, Message):
                return replace(result, not_fixed=found)
            patch = patches.patch(trials.solver.path, as_saved, found, len(trials.runs[found]))
            removes = mistakes_removed(trials.original, found, result.explanation, trials.answers)
            patch = replace(patch, removes=removes)
            if result.verdict == "time-limit" and not trials.solver.proposed:
                result = result.noting(message("patch-no-faster"))
            if self._save:
                files.write_bytes(self._save, patches.saved_like(as_saved, found))
                patch = replace(patch, saved=str(self._save))
            return replace(result, patch=patch)
        except Cancelled:
            why = "fix-interrupted" if self._pool.interrupted.is_set() else "fix-ran-out"
            lines = patches.changed_lines(trials.original, trials.unchecked or trials.original)
            notes = [message("edit-unchecked", line=line) for line in lines]
            return replace(result, not_fixed=message(why)).noting(*notes[:LISTED])
        except Exception as error:
            problem = why_stopped(error)
            return replace(result, problem=problem, not_fixed=problem)
