"""The check, for the command line, the Python API and pytest alike.

`checking/judging.py` checks one solver. Here several are checked at once, and then compared.
"""

import os
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from functools import partial

from oracle.answers import right_answer
from oracle.dice import Dice
from reports.findings import Result
from reports.report import Findings
from reports.tables import shown_inputs
from texts.problems import why_stopped
from texts.words import Message, message
from yutnori.checking import naming
from yutnori.checking.budget import Budget
from yutnori.checking.comparison import ResultAndAnswers, compare, with_more_runs
from yutnori.checking.explainer import Explainer
from yutnori.checking.inputs import Inputs, chosen
from yutnori.checking.judging import Procedure, examine, judge
from yutnori.checking.options import CommandLine, Named, Options
from yutnori.checking.progress import SILENT, Progress
from yutnori.running.pool import Pool
from yutnori.running.protection import Protection, lack, protection
from yutnori.running.runner import Runner
from yutnori.running.solvers import Solver, wants_a_sandbox


def check(
    named: Sequence[Named | CommandLine],
    options: Options,
    explainer: Explainer,
    progress: Progress = SILENT,
    procedure: Procedure | None = None,
) -> Findings:
    """Check the solvers that a user named, and return the findings with any warnings."""
    warnings: list[Message] = [
        message("built-in-first", name=name)
        for name in named
        if isinstance(name, str) and name in naming.built_in() and os.path.isfile(name)
    ]
    inputs = chosen(options, warnings)
    solvers = naming.solvers(named, options)
    runnable = [solver for solver in solvers if not isinstance(solver, Result)]
    if any(map(wants_a_sandbox, runnable)) and protection() < Protection.FULL:
        warnings.append(message("ran-unconfined", lack=lack()))
    findings, _ = cross_check(solvers, inputs, options, explainer, progress, procedure=procedure)
    return replace(findings, warnings=tuple(warnings))


def cross_check(
    solvers: Sequence[Solver | Result],
    inputs: Inputs,
    options: Options,
    explainer: Explainer,
    progress: Progress = SILENT,
    *,
    procedure: Procedure | None = None,
    done: Sequence[ResultAndAnswers] = (),
) -> tuple[Findings, list[ResultAndAnswers]]:
    """Check each solver, unless its result is already in `done`, and merge the results.

    The findings are returned even after Ctrl-C. Each solver goes through `judge`, unless another
    `procedure` is given.
    """
    procedure = procedure or partial(judge, explainer=explainer)
    with closing(Pool(options.jobs)) as pool, ExitStack() as cleanup:
        group = _Group(
            solvers, inputs, options.budget, explainer, procedure, progress, pool, cleanup
        )
        checked = list(done) or pool.map_solvers(group.check, range(len(solvers)))
        if len(solvers) > 1 and not inputs.nothing_else:
            checked = group.on_the_same_inputs(checked)
    findings = compare(inputs, checked, pool.interrupted.is_set())
    seed = inputs.seed if findings.uses_the_seed else None
    command = naming.command(solvers, replace(options, seed=seed))
    return replace(findings, command=command), checked


@dataclass(frozen=True)
class _Group:
    """The solvers of one check. Each is known by its place, and is built only once."""

    solvers: Sequence[Solver | Result]
    inputs: Inputs
    seconds: float  # Each solver's budget.
    explainer: Explainer
    procedure: Procedure
    progress: Progress
    pool: Pool
    cleanup: ExitStack
    runners: dict[int, Runner] = field(default_factory=dict)

    def check(self, place: int) -> ResultAndAnswers:
        return self._examined(place, self.inputs, self.procedure, self.progress)

    def _examined(
        self, place: int, inputs: Inputs, procedure: Procedure, progress: Progress
    ) -> ResultAndAnswers:
        solver = self.solvers[place]
        if isinstance(solver, Result):  # It says why the solver cannot be run.
            return ResultAndAnswers(solver, {})
        if place not in self.runners:
            try:
                self.runners[place] = Runner(solver, right=right_answer)
            except Exception as error:
                return ResultAndAnswers(Result(solver.name, None, problem=why_stopped(error)), {})
            self.cleanup.callback(self.runners[place].close)
        budget = Budget(self.seconds, self.pool)
        examined = examine(self.runners[place], inputs, self.pool, budget, progress, procedure)
        return examined.with_answers

    def on_the_same_inputs(self, checked: list[ResultAndAnswers]) -> list[ResultAndAnswers]:
        """Run every solver on the failing inputs that the report shows, to compare the answers."""
        shown: list[Dice] = []
        while not self.pool.interrupted.is_set():
            # A solver that fails only now may bring simpler inputs still.
            wanted = shown_inputs([result for result, _ in checked])
            if wanted == shown:
                break
            shown = wanted
            complete = partial(self._completed, checked, shown)
            checked = self.pool.map_solvers(complete, range(len(checked)))
        return checked

    def _completed(
        self, checked: Sequence[ResultAndAnswers], shown: Sequence[Dice], place: int
    ) -> ResultAndAnswers:
        result, answers = checked[place]
        lacking = [dice for dice in shown if dice not in answers]
        if not (lacking and answers and result.verdict):
            return checked[place]
        only_these = Inputs(self.inputs.seed, lacking, nothing_else=True)
        only_run = partial(judge, explainer=replace(self.explainer, explain=None))
        more = self._examined(place, only_these, only_run, SILENT)
        if self._still_holds(result, more):
            return with_more_runs(checked[place], more)
        return self._examined(
            place, self.inputs.beginning_with(lacking), self.procedure, self.progress
        )

    def _still_holds(self, result: Result, more: ResultAndAnswers) -> bool:
        """Return whether a solver's result is still true after some more runs."""
        if result.explanation and result.explanation.exact and result.play:
            answers = {dice: got for dice, got in more.answers.items() if isinstance(got, int)}
            return self.explainer.predicts(result.explanation, answers)
        return not (result.ok and more.result.discrepancies)
