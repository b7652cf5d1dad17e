"""The check, for the command line, the Python API and pytest alike: find, then explain."""

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from oracle.dice import Dice
from reports.findings import Result
from reports.outline import SIMPLEST
from reports.report import Findings
from reports.words import Message, Problem, message
from yutnori.checking import naming, results
from yutnori.checking.budget import Budget, Phase
from yutnori.checking.comparison import Checked, compare, failing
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
    def checked(self) -> Checked:
        return Checked(self.result, results.answers_of(self.log) if self.log else {})


Examine = Callable[[Log, Inputs], Result]


def find(log: Log, inputs: Inputs, watch: "Watch | None" = None) -> tuple[Result, "Watch | None"]:
    """Run and trace, up to the first failure."""
    runs = log.runs
    if inputs.nothing_else:
        log.ask(inputs.own, Phase.ESSENTIAL)
        return results.result_of(log, finished=not log.budget.interrupted()), None
    log.ask(inputs.replayed_for(log.solver.name), Phase.ESSENTIAL)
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
        if not runner.build.argv:
            pool.call(lambda: runner.set_up(budget.interrupted))
        result = how(log, inputs)
        return Examined(replace(result, replay=results.replay(log, inputs)), log)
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
    done: Sequence[Checked] = (),
) -> tuple[Findings, list[Checked]]:
    """Check each solver, unless that is `done` already, and merge the results.

    Every solver then runs the simplest failing inputs, so that their answers stand side by side.
    The findings come also after Ctrl-C.
    """
    runners: dict[int, Runner] = {}

    def one(place: int, inputs: Inputs, progress: Progress = progress) -> Checked:
        if isinstance(solver := solvers[place], Result):
            return Checked(solver, {})
        try:
            if place not in runners:
                runners[place] = stack.enter_context(closing(Runner(solver, right=inputs.expected)))
        except Problem as problem:
            return Checked(Result(solver.name, None, problem=problem.message), {})
        budget = Budget(options.budget, pool.interrupted)
        method = find_and_explain if inputs.nothing_else else how
        return examine(runners[place], inputs, pool, budget, progress, method).checked

    def completed(place: int) -> Checked:
        result, answers = checked[place]
        lacking = [dice for dice in simplest if dice not in answers]
        if not (lacking and answers and result.verdict):
            return checked[place]
        more = one(place, Inputs(inputs.seed, lacking, nothing_else=True), SILENT)
        if still_holds(result, more):
            return Checked(result, answers | more.answers)
        return one(place, inputs.beginning_with(lacking))

    with ExitStack() as stack:
        pool, places = stack.enter_context(closing(Pool(options.jobs))), range(len(solvers))
        checked = list(done) or pool.each(lambda place: one(place, inputs), places)
        simplest: list[Dice] = []
        # A solver that fails only now may bring simpler inputs still.
        while len(solvers) > 1 and not (inputs.nothing_else or pool.interrupted.is_set()):
            if simplest == (simplest := list(failing(checked))[:SIMPLEST]):
                break
            checked = pool.each(completed, places)
    findings = compare(inputs, checked, pool.interrupted.is_set())
    command = naming.command(solvers, replace(options, seed=inputs.seed))
    return replace(findings, command=command), checked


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
