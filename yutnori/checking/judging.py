"""The check of one solver: run it up to its first failure, and then explain or shrink that."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from oracle import suite
from oracle.answers import right_answer
from oracle.dice import Dice
from reports.findings import Result
from texts.problems import Problem, our_fault, why_stopped
from texts.words import message
from yutnori.checking import flakiness, results, shrinking
from yutnori.checking.budget import Budget, Phase
from yutnori.checking.comparison import ResultAndAnswers
from yutnori.checking.explainer import UNSCREENED, Explain, Explainer, Screen, Screening
from yutnori.checking.history import has_failed
from yutnori.checking.inputs import Inputs
from yutnori.checking.log import Log
from yutnori.checking.more import RunMore
from yutnori.checking.progress import Progress
from yutnori.running.builds import Unbuildable
from yutnori.running.pool import Pool
from yutnori.running.process import Cancelled
from yutnori.running.runner import Runner

# What is done with a solver once it is built. For a check it is `judge`. The extras have their own.
Procedure = Callable[[Log, Inputs], Result]


class ResultAndLog(NamedTuple):
    result: Result
    log: Log | None = None  # None where the solver never ran.

    @property
    def with_answers(self) -> ResultAndAnswers:
        return ResultAndAnswers(self.result, results.answers_of(self.log) if self.log else {})


def examine(
    runner: Runner,
    inputs: Inputs,
    pool: Pool,
    budget: Budget,
    progress: Progress,
    procedure: Procedure,
) -> ResultAndLog:
    """Build one solver and examine it. An error here does not affect other solvers' results."""
    log = Log(runner, right_answer, pool, budget, progress)
    try:
        if not runner.is_built:
            pool.call(lambda: runner.set_up(budget.interrupted))
        result = procedure(log, inputs)
        return ResultAndLog(replace(result, replay=results.replay(log, inputs)), log)
    except Unbuildable as fault:
        if log.runs.failing:  # A function that loaded once, and not again.
            return ResultAndLog(results.result_of(log), log)
        return ResultAndLog(results.unbuilt(runner.solver, fault))
    except Cancelled:
        return ResultAndLog(results.result_of(log), log)
    except Exception as error:
        return ResultAndLog(replace(results.result_of(log), problem=why_stopped(error)))
    finally:
        runner.rest()


def judge(log: Log, inputs: Inputs, explainer: Explainer) -> Result:
    """Return the result of the whole check of one solver."""
    with log.stage("running", inputs.count):
        if inputs.nothing_else:
            log.ask(inputs.own, Phase.ESSENTIAL)
            result, screening = results.result_of(log, inputs.own), UNSCREENED
        else:
            result, screening = find(log, inputs, explainer.screen)
    if not log.runs.failing:
        return result
    return follow_up(log, inputs, explainer, screening)


def find(log: Log, inputs: Inputs, screen: Screen) -> tuple[Result, Screening]:
    """Run the solver up to its first failure. If it is too slow for all inputs, screen it.

    After a failure, each further `ask` runs nothing.
    """
    # The samples and the user's own inputs, which no budget cuts.
    log.ask(inputs.replayed_for(log.solver.name), Phase.ESSENTIAL)
    log.ask(inputs.own, Phase.ESSENTIAL, until=has_failed)
    if log.runs.failing or log.budget.is_cut_off():
        return results.result_of(log, [*inputs.own, *inputs.core]), UNSCREENED

    # The inputs that rule out every known mistake. Traces may stand in for most of them.
    screening = UNSCREENED
    if log.has_time_for(inputs.count):
        inputs.drawing.start(log.pool)
    else:
        screening = screen(log.solver, log.snapshot(), RunMore(log))
    essential = [*inputs.own, *(suite.revealing() if screening.stands_in else inputs.core)]
    log.ask(essential, Phase.ESSENTIAL, until=has_failed)

    # All the others, while the budget lasts.
    log.ask(inputs.core, until=has_failed)
    drawn: list[Dice] = []
    for batch in inputs.drawing.batches(log.pool, lambda: log.runs.failing or log.budget.spent()):
        drawn += batch
        log.ask(batch, until=has_failed)
    log.ask(inputs.wide, until=has_failed)

    # This runs nothing, unless the log has forgotten the runs of a shared JVM that it doubts.
    log.ask(essential, Phase.ESSENTIAL, until=has_failed)

    result = results.result_of(log, essential)
    if result.ok:
        result = replace(
            result,
            coverage=results.coverage(log, inputs, drawn, screening.stands_in),
            trace=screening.trace,
            notes=(*screening.notes, *result.notes),
        )
    return result, screening


def follow_up(
    log: Log, inputs: Inputs, explainer: Explainer, screening: Screening = UNSCREENED
) -> Result:
    """Return the result of a solver that has failed, with its failure explained or else shrunk."""
    if explainer.explain:
        with log.stage("explaining"):
            result = _explained(log, inputs, explainer.explain, screening)
    else:
        if not inputs.nothing_else:
            with log.stage("shrinking"):
                shrinking.shrink_first_failure(log)
        result = results.result_of(log).noting(*explainer.excuses)
    return result.noting(*flakiness.calls_that_change_an_answer(log))


def _explained(log: Log, inputs: Inputs, explain: Explain, screening: Screening) -> Result:
    """Return the result with its explanation. An error of ours costs only the explanation."""
    try:
        explained = explain(log.solver, log.snapshot(), RunMore(log), inputs, screening)
    except (Problem, Cancelled, Unbuildable):
        raise
    except Exception as error:
        return results.result_of(log).noting(message("not-explained", cause=our_fault(error)))
    return explained.added_to(results.result_of(log))
