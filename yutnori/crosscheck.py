"""The check, for the command line, the Python API and pytest alike.

Each solver runs the inputs up to its first failure. That failure is shrunk or explained, and the
solvers' results are compared.
"""

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from oracle import suite
from oracle.dice import Dice
from reports.findings import Result
from reports.report import Findings
from reports.tables import shown_inputs
from reports.words import Message, Problem, message, our_fault, why_stopped
from yutnori.checking import flakiness, naming, results, shrinking
from yutnori.checking.budget import Budget, Phase
from yutnori.checking.comparison import Checked, compare, with_more_runs
from yutnori.checking.explainer import UNSCREENED, Explainer, Screen, Screening
from yutnori.checking.inputs import Inputs, chosen
from yutnori.checking.log import Log
from yutnori.checking.options import CommandLine, Named, Options
from yutnori.checking.progress import SILENT, Progress
from yutnori.running.building import Unbuildable
from yutnori.running.pool import Pool
from yutnori.running.process import Cancelled
from yutnori.running.protection import Protection, lack, protection
from yutnori.running.runner import Runner
from yutnori.running.solvers import Solver, wants_a_sandbox

Examine = Callable[[Log, Inputs], Result]


class Examined(NamedTuple):
    result: Result
    log: Log | None = None  # None where the solver never ran.

    @property
    def checked(self) -> Checked:
        return Checked(self.result, results.answers_of(self.log) if self.log else {})


def find(log: Log, inputs: Inputs, screen: Screen) -> tuple[Result, Screening]:
    """Run the solver up to its first failure. If it is too slow for all inputs, screen it."""

    def run(some: Sequence[Dice], phase: Phase) -> None:
        log.ask(some, phase, until=lambda: log.runs.failing)

    log.ask(inputs.replayed_for(log.solver.name), Phase.ESSENTIAL)
    run(inputs.own, Phase.ESSENTIAL)
    if log.runs.failing or log.budget.spent(Phase.ESSENTIAL):
        return results.result_of(log, [*inputs.own, *inputs.core]), UNSCREENED

    screening = UNSCREENED
    if log.has_time_for(inputs.count):
        inputs.drawing.start(log.pool)
    else:
        screening = screen(log)
    essential = [*inputs.own, *(suite.revealing() if screening.stands_in else inputs.core)]
    run(essential, Phase.ESSENTIAL)
    run(inputs.core, Phase.ANY)

    drawn: list[Dice] = []
    for batch in inputs.drawing.batches(log.pool, lambda: log.runs.failing or log.budget.spent()):
        drawn += batch
        run(batch, Phase.ANY)
    run(inputs.wide, Phase.ANY)
    run(essential, Phase.ESSENTIAL)  # The log forgets the runs of a shared JVM that it doubts.

    result = results.result_of(log, essential)
    if result.ok:
        result = replace(
            result,
            coverage=results.coverage(log, inputs, drawn, screening.stands_in),
            trace=screening.trace,
            notes=(*screening.notes, *result.notes),
        )
    return result, screening


def judge(log: Log, inputs: Inputs, explainer: Explainer) -> Result:
    """Return the result of the whole check of one solver."""
    if inputs.nothing_else:
        with log.stage("running", inputs.count):
            log.ask(inputs.own, Phase.ESSENTIAL)
        result, screening = results.result_of(log, inputs.own), UNSCREENED
    else:
        with log.stage("running", inputs.count):
            result, screening = find(log, inputs, explainer.screen)
    return follow_up(log, inputs, explainer, screening) if log.runs.failing else result


def follow_up(
    log: Log, inputs: Inputs, explainer: Explainer, screening: Screening = UNSCREENED
) -> Result:
    """Return the result of a solver that has failed, with its failure explained or else shrunk."""
    if explainer.explain:
        try:
            with log.stage("explaining"):
                result = explainer.explain(log, inputs, screening)
        except (Problem, Cancelled, Unbuildable):
            raise
        except Exception as error:
            result = results.result_of(log).noting(message("not-explained", cause=our_fault(error)))
    else:
        if not inputs.nothing_else:
            with log.stage("shrinking"):
                _shrink(log)
        result = results.result_of(log)
    return result.noting(*flakiness.calls_that_change_an_answer(log))


def _shrink(log: Log) -> None:
    """Look for a simpler failure, and make sure that the solver repeats both."""
    first = log.runs.failing[0]
    flakiness.run_again(log, [first])
    log.budget.restart()
    simplest = shrinking.simplest_like(first, log, Phase.SHRINKING)
    if simplest is not first:
        flakiness.run_again(log, [simplest])


def examine(
    runner: Runner, inputs: Inputs, pool: Pool, budget: Budget, progress: Progress, how: Examine
) -> Examined:
    """Build one solver and examine it. An error here does not affect other solvers' results."""
    log = Log(runner, inputs.expected, pool, budget, progress)
    try:
        if not runner.build.argv:
            pool.call(lambda: runner.set_up(budget.interrupted))
        result = how(log, inputs)
        return Examined(replace(result, replay=results.replay(log, inputs)), log)
    except Unbuildable as fault:
        if log.runs.failing:  # A function that loaded once, and not again.
            return Examined(results.result_of(log), log)
        return Examined(results.unbuilt(runner.solver, fault))
    except Cancelled:
        return Examined(results.result_of(log), log)
    except Exception as error:
        return Examined(replace(results.result_of(log), problem=why_stopped(error)))
    finally:
        runner.rest()


def _still_holds(result: Result, more: Checked, explainer: Explainer) -> bool:
    """Return whether a solver's result is still true after some more runs."""
    if result.explanation and result.explanation.exact and result.play:
        answers = {dice: got for dice, got in more.answers.items() if isinstance(got, int)}
        return explainer.predicts(result.explanation, answers)
    return not (result.ok and more.result.discrepancies)


def cross_check(
    solvers: Sequence[Solver | Result],
    inputs: Inputs,
    options: Options,
    explainer: Explainer,
    progress: Progress = SILENT,
    *,
    how: Examine | None = None,
    done: Sequence[Checked] = (),
) -> tuple[Findings, list[Checked]]:
    """Check each solver, unless its result is already in `done`, and merge the results.

    Every solver then runs the failing inputs that the report shows, so that their answers can be
    compared. The findings are returned even after Ctrl-C. `how` replaces the whole check.
    """
    whole_check = how or partial(judge, explainer=explainer)
    runners: dict[int, Runner] = {}

    def check_one(place: int, inputs: Inputs, how: Examine, progress: Progress) -> Checked:
        solver = solvers[place]
        if isinstance(solver, Result):
            return Checked(solver, {})
        try:
            if place not in runners:
                runners[place] = stack.enter_context(closing(Runner(solver, right=inputs.expected)))
        except Exception as error:
            return Checked(Result(solver.name, None, problem=why_stopped(error)), {})
        budget = Budget(options.budget, pool)
        return examine(runners[place], inputs, pool, budget, progress, how).checked

    def complete(place: int) -> Checked:
        result, answers = checked[place]
        lacking = [dice for dice in shown if dice not in answers]
        if not (lacking and answers and result.verdict):
            return checked[place]
        only_run = partial(judge, explainer=replace(explainer, explain=None))
        more = check_one(place, Inputs(inputs.seed, lacking, nothing_else=True), only_run, SILENT)
        if _still_holds(result, more, explainer):
            return with_more_runs(checked[place], more)
        return check_one(place, inputs.beginning_with(lacking), whole_check, progress)

    with ExitStack() as stack:
        pool = stack.enter_context(closing(Pool(options.jobs)))
        places = range(len(solvers))
        checked = list(done) or pool.each(
            lambda place: check_one(place, inputs, whole_check, progress), places
        )
        shown: list[Dice] = []
        while len(solvers) > 1 and not (inputs.nothing_else or pool.interrupted.is_set()):
            # A solver that fails only now may bring simpler inputs still.
            wanted = shown_inputs([result for result, _ in checked])
            if wanted == shown:
                break
            shown = wanted
            checked = pool.each(complete, places)
    findings = compare(inputs, checked, pool.interrupted.is_set())
    seed = inputs.seed if findings.uses_the_seed else None
    command = naming.command(solvers, replace(options, seed=seed))
    return replace(findings, command=command), checked


def check(
    named: Sequence[Named | CommandLine],
    options: Options,
    explainer: Explainer,
    progress: Progress = SILENT,
    how: Examine | None = None,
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
    findings, _ = cross_check(solvers, inputs, options, explainer, progress, how=how)
    return replace(findings, warnings=tuple(warnings))
