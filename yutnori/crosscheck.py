"""The check, for the command line, the Python API and pytest alike: find, then explain."""

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from oracle import suite
from oracle.dice import Dice
from reports import names
from reports.findings import Result
from reports.outline import SIMPLEST
from reports.report import Findings
from reports.words import Message, Problem, message, our_fault
from yutnori.checking import naming, results
from yutnori.checking.budget import Budget, Phase
from yutnori.checking.comparison import Checked, compare, failing
from yutnori.checking.inputs import Inputs, chosen
from yutnori.checking.log import Log
from yutnori.checking.options import CommandLine, Named, Options
from yutnori.checking.progress import SILENT, Progress
from yutnori.explaining import crashes, input_output
from yutnori.running.building import Unbuildable
from yutnori.running.pool import Pool
from yutnori.running.process import Cancelled
from yutnori.running.protection import Protection, lack, protection
from yutnori.running.runner import Runner
from yutnori.running.solvers import Solver, wants_a_sandbox

if TYPE_CHECKING:
    from yutnori.explaining.evidence import Evidence
    from yutnori.explaining.explain import Explained


class Examined(NamedTuple):
    result: Result
    log: Log | None = None  # None where the solver never ran.

    @property
    def checked(self) -> Checked:
        return Checked(self.result, results.answers_of(self.log) if self.log else {})


Examine = Callable[[Log, Inputs], Result]


def find(
    log: Log, inputs: Inputs, evidence: "Evidence | None" = None
) -> tuple[Result, "Evidence | None"]:
    """Run and trace the solver up to its first failure. Return the result and the evidence."""
    runs = log.runs
    log.ask(inputs.replayed_for(log.solver.name), Phase.ESSENTIAL)
    log.ask(inputs.own, Phase.ESSENTIAL, until=lambda: runs.failing)
    if runs.failing:
        return results.result_of(log), evidence
    from yutnori.explaining import reporting  # Numba is slow to import, and one input needs none.
    from yutnori.explaining.evidence import first_evidence
    from yutnori.explaining.screening import screened

    evidence, harmless = screened(
        log, evidence or first_evidence(log), suite.revealing(), Phase.ESSENTIAL
    )
    stand_in = evidence.clean.issuperset(suite.revealing()) and not evidence.traces[0].layered
    log.ask(inputs.core, Phase.ANY if stand_in else Phase.ESSENTIAL, until=lambda: runs.failing)
    drawn: Sequence[Dice] = ()
    if not runs.failing:
        with suppress(Cancelled):
            drawn = inputs.drawn(log.budget.spent)
        log.ask([*drawn, *inputs.wide], until=lambda: runs.failing)
    if not (runs.failing or log.budget.spent()):
        evidence, harmless = screened(log, evidence, suite.traced(), Phase.ANY)
    essential = [*inputs.own, *(suite.revealing() if stand_in else inputs.core)]
    log.ask(essential, Phase.ESSENTIAL, until=lambda: runs.failing)  # If any was forgotten.
    result = results.result_of(log, essential)
    if result.ok:
        notes = [message("harmless-departure", mistake=names.mistake(each)) for each in harmless]
        result = replace(
            result,
            coverage=results.coverage(log, inputs, sum(dice in runs for dice in drawn), stand_in),
            trace=reporting.trace((), (), evidence),
            notes=(*notes, *result.notes),
        )
    return result, evidence


def run_only(log: Log, inputs: Inputs) -> Result:
    """Run the user's inputs and nothing else, and say only what those runs show."""
    solver, runs = log.solver, log.runs
    log.ask(inputs.own, Phase.ESSENTIAL)
    result = results.result_of(log, inputs.own)
    if not runs.failing:
        return result
    cause = input_output.plain_cause(solver, runs) or crashes.from_traceback(solver, runs)
    unseen = cause and input_output.never_sees_the_dice(runs)
    return replace(result, cause=cause, play=() if unseen else result.play)


def find_and_explain(log: Log, inputs: Inputs) -> Result:
    if inputs.nothing_else:
        return run_only(log, inputs)
    result, evidence = find(log, inputs)
    return explained(log, inputs, evidence) if log.runs.failing else result


def explained(log: Log, inputs: Inputs, evidence: "Evidence | None" = None) -> Result:
    if inputs.nothing_else:
        return run_only(log, replace(inputs, own=()))
    from yutnori.explaining.explain import explain

    try:
        return with_explanation(log, explain(log, inputs, evidence))
    except (Problem, Cancelled, Unbuildable):
        raise
    except Exception as error:
        result = results.result_of(log)
        note = message("not-explained", cause=our_fault(error))
        return replace(result, notes=(note, *result.notes))


def with_explanation(log: Log, found: "Explained") -> Result:
    from yutnori.explaining import reporting

    result = results.result_of(log)
    return replace(
        result,
        cause=found.cause,
        notes=(*found.notes, *result.notes),
        diagnosis=None if log.runs.unanswered else reporting.diagnosis(found.explanation),
        explanation=found.explanation,
        leads=found.leads,
        trace=reporting.trace(found.faults, found.leads, found.evidence),
        play=result.play if found.saw_the_dice else (),
    )


def _still_holds(result: Result, more: Checked) -> bool:
    """Return whether a solver's result is still true after some more runs."""
    if result.explanation and result.explanation.exact and result.play:
        from yutnori.explaining.evidence import Evidence

        given = {dice: each for dice, each in more.answers.items() if isinstance(each, int)}
        return not Evidence(given).misses(tuple(part.made for part in result.explanation.parts))
    return not (result.ok and more.result.discrepancies)


def examine(
    runner: Runner,
    inputs: Inputs,
    pool: Pool,
    budget: Budget,
    progress: Progress,
    how: Examine = find_and_explain,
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
    except Problem as problem:
        return Examined(replace(results.result_of(log), problem=problem.message))
    except Cancelled:
        return Examined(results.result_of(log, [*inputs.own, *inputs.core]), log)
    except Exception as error:
        return Examined(replace(results.result_of(log), problem=our_fault(error)))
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
    """Check each solver, unless its result is already in `done`, and merge the results.

    Every solver then runs the simplest failing inputs, so that their answers can be compared. The
    findings are returned even after Ctrl-C.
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
        except Exception as error:
            return Checked(Result(solver.name, None, problem=our_fault(error)), {})
        budget = Budget(options.budget, pool)
        method = find_and_explain if inputs.nothing_else else how
        return examine(runners[place], inputs, pool, budget, progress, method).checked

    def completed(place: int) -> Checked:
        result, answers = checked[place]
        lacking = [dice for dice in simplest if dice not in answers]
        if not (lacking and answers and result.verdict):
            return checked[place]
        more = one(place, Inputs(inputs.seed, lacking, nothing_else=True), SILENT)
        if _still_holds(result, more):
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
    """Check the solvers that a user named, and return the findings with any warnings."""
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
