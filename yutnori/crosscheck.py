"""The check, for the command line, the Python API and pytest alike: find, then explain."""

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from oracle.dice import Dice, simplicity
from reports.findings import Result
from reports.outline import SIMPLEST
from reports.report import Findings
from reports.words import Message, Problem, message
from yutnori.checking import naming, results
from yutnori.checking.budget import Budget, Phase
from yutnori.checking.comparison import compare
from yutnori.checking.inputs import Inputs, chosen
from yutnori.checking.log import Log
from yutnori.checking.options import CommandLine, Named, Options
from yutnori.checking.progress import SILENT, Progress
from yutnori.explaining.explain import Account, explain, still_holds, watch_of
from yutnori.running.building import Unbuildable
from yutnori.running.pool import Pool
from yutnori.running.process import Cancelled
from yutnori.running.protection import Protection, lack, protection
from yutnori.running.runner import Runner
from yutnori.running.solvers import Solver, wants_a_sandbox

if TYPE_CHECKING:
    from yutnori.explaining.watching import Watch


class Examined(NamedTuple):
    result: Result
    log: Log | None = None  # None where the solver never ran.

    @property
    def answers(self) -> results.Answers:
        return results.answers_of(self.log) if self.log else {}


Examine = Callable[[Log, Inputs], Result]


def find(log: Log, inputs: Inputs, watch: "Watch | None" = None) -> tuple[Result, "Watch | None"]:
    """Run and trace, up to the first failure."""
    runs = log.runs
    if inputs.nothing_else:
        log.ask(inputs.core, Phase.ESSENTIAL)
        return results.result_of(log, finished=not log.budget.interrupted()), None
    log.ask(inputs.own, Phase.ESSENTIAL, until=lambda: runs.failing)
    if inputs.core and not runs.failing and (watch := watch or watch_of(log)):
        watch.look_for_faults(thoroughly=False)
    log.ask(inputs.core, Phase.ESSENTIAL, until=lambda: runs.failing)
    drawn: Sequence[Dice] = ()
    if not runs.failing:
        with suppress(Cancelled):
            drawn = inputs.drawn(log.budget.spent)
        log.ask([*drawn, *inputs.wide], until=lambda: runs.failing)
    if watch and not runs.failing:
        watch.look_for_faults(thoroughly=True)
    result = results.result_of(log, finished=not log.budget.interrupted())
    if result.ok:
        trace, notes = watch.beside_agreement() if watch else (None, [])
        coverage = results.coverage(log, inputs, sum(dice in runs for dice in drawn))
        result = replace(result, coverage=coverage, trace=trace, notes=(*notes, *result.notes))
    return result, watch


def find_and_explain(log: Log, inputs: Inputs) -> Result:
    result, watch = find(log, inputs)
    return explained(log, inputs, watch) if log.runs.failing else result


def explained(log: Log, inputs: Inputs, watch: "Watch | None" = None) -> Result:
    return with_account(log, explain(log, inputs, watch))


def with_account(log: Log, account: Account) -> Result:
    result = results.result_of(log, finished=True)
    return replace(
        result,
        cause=account.cause,
        notes=(*account.notes, *result.notes),
        diagnosis=account.diagnosis,
        explanation=account.explanation,
        trace=account.trace,
        play=result.play if account.saw_the_dice else (),
    )


def examine(
    runner: Runner,
    inputs: Inputs,
    pool: Pool,
    budget: Budget,
    progress: Progress,
    how: Examine = find_and_explain,
) -> Examined:
    """Build one solver and examine it. Whatever goes wrong, the other solvers' results stand."""
    log = Log(runner, inputs.expected, pool, budget, progress)
    try:
        pool.call(lambda: runner.set_up(budget.interrupted))
        return Examined(how(log, inputs), log)
    except Unbuildable as fault:
        if log.runs.failing:  # A function that loaded once, and not again.
            return Examined(results.result_of(log, finished=False), log)
        return Examined(results.unbuilt(runner.solver, fault))
    except Problem as problem:
        return Examined(replace(results.result_of(log, finished=False), problem=problem.message))
    except Cancelled:
        return Examined(results.result_of(log, finished=False), log)
    finally:
        runner.rest()


def cross_check(
    solvers: Sequence[Solver | Result],
    inputs: Inputs,
    options: Options,
    progress: Progress = SILENT,
    how: Examine = find_and_explain,
) -> tuple[Findings, list[results.Answers]]:
    """The findings, also after Ctrl-C, and each solver's answers."""
    with ExitStack() as stack:
        pool = Pool(options.jobs)
        stack.callback(pool.close)

        def one(solver: Solver | Result) -> Examined:
            if isinstance(solver, Result):
                return Examined(solver)
            try:
                runner = stack.enter_context(closing(Runner(solver, right=inputs.expected)))
            except Problem as problem:
                return Examined(Result(solver.name, None, problem=problem.message))
            budget = Budget(options.budget, pool.interrupted)
            return examine(runner, inputs, pool, budget, progress, how)

        examined = pool.each(one, solvers)
        if len(solvers) > 1 and not inputs.nothing_else:
            examined = _exchange_failing_inputs(examined, inputs, pool)
    answers = [each.answers for each in examined]
    found = [each.result for each in examined]
    return compare(inputs.seed, found, answers, pool.interrupted.is_set()), answers


def _exchange_failing_inputs(
    examined: list[Examined], inputs: Inputs, pool: Pool
) -> list[Examined]:
    """Run every solver on the simplest failing inputs, to show their answers side by side."""

    def again(each: Examined) -> Examined:
        result, log = each
        if not log or not result.verdict:
            return each
        try:
            log.ask(asked, Phase.ESSENTIAL)
            if still_holds(result, log.runs):
                now = results.result_of(log, finished=True)
                play = now.play if result.play else ()
                result = replace(result, runs=now.runs, discrepancies=now.discrepancies, play=play)
            else:
                log.budget.restart()
                result = explained(log, inputs)
        except Problem as problem:
            result = replace(result, problem=problem.message)
        except (Unbuildable, Cancelled):
            pass  # The table says that it was not run on these.
        log.runner.rest()
        return Examined(result, log)

    asked: list[Dice] = []
    # A solver that fails only now may bring simpler inputs still.
    while asked != (simplest := _simplest_failing(examined)) and not pool.interrupted.is_set():
        asked = simplest
        examined = pool.each(again, examined)
    return examined


def _simplest_failing(examined: Sequence[Examined]) -> list[Dice]:
    failing = {found.dice for each in examined for found in each.result.discrepancies}
    return sorted(failing, key=simplicity)[:SIMPLEST]


def check(
    named: Sequence[Named | CommandLine],
    options: Options,
    progress: Progress = SILENT,
    how: Examine = find_and_explain,
) -> Findings:
    """The check as a user asks for it."""
    warnings: list[Message] = [
        message("built-in-first", name=name)
        for name in named
        if isinstance(name, str) and name in naming.built_in() and os.path.isfile(name)
    ]
    inputs = chosen(options, warnings)
    solvers = naming.solvers(named, options)
    programs = [each for each in solvers if not isinstance(each, Result) and wants_a_sandbox(each)]
    if programs and protection() < Protection.FULL:
        warnings.append(message("ran-unconfined", lack=lack()))
    findings, _ = cross_check(solvers, inputs, options, progress, how)
    return replace(findings, warnings=tuple(warnings))
