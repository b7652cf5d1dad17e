"""Explain a solver's failure: first its input, output and termination, and then its rules."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from oracle import suite
from oracle.dice import SAMPLES, simplicity, spell
from oracle.mistakes import Fit
from reports import names
from texts.words import Message, message
from yutnori.checking import symptoms
from yutnori.checking.budget import Budget, Phase
from yutnori.checking.flakiness import can_be_repeated
from yutnori.checking.history import History, has_failed, tells_no_more
from yutnori.checking.inputs import Inputs
from yutnori.checking.more import RunMore
from yutnori.checking.remarks import cause_of
from yutnori.checking.verdicts import verdict_on
from yutnori.explaining import input_output, reporting
from yutnori.explaining.accounts import account_for, first_traces
from yutnori.explaining.analysis import Analysis
from yutnori.explaining.evidence import Evidence, first_evidence, gather
from yutnori.explaining.faults import counterexamples, faults_of
from yutnori.explaining.leads import leads_of, mutated
from yutnori.explaining.sanitizing import sanitizer_error
from yutnori.explaining.screening import screened
from yutnori.running.builds import Unbuildable
from yutnori.running.process import Cancelled
from yutnori.running.runs import Run
from yutnori.running.solvers import Solver

LIFTED = 4  # A program that exceeds the time limit is rerun with this many times the limit.
RERUNS = 3  # Failures that are repeated. A solver that answers at random may repeat one by chance.
CONSTANT = 12  # Equal answers after which a solver is taken to give no other.


def analyse(
    solver: Solver, runs: History, more: RunMore, inputs: Inputs, evidence: Evidence | None
) -> Analysis:
    unrun = [dice for dice in SAMPLES if dice not in runs]
    runs = more.ask(unrun, Phase.ESSENTIAL, lambda runs: tells_no_more(runs) or _too_slow(runs))
    with suppress(Cancelled, Unbuildable):
        if endless := input_output.never_ends(solver, runs, more.run_copy):
            return Analysis(endless)
        if own_way := input_output.own_way(solver, runs, more.run_copy):
            copy, (cause, *causes) = own_way
            found = _of_a_copy(copy, more.of_copy(copy), "indulged", inputs)
            return replace(found, cause=cause, notes=(*causes, *found.notes), has_own_way=True)
        if _too_slow(runs):
            found = _with_the_limit_lifted(solver, runs, more, inputs)
            return replace(found, notes=(*_failed_sample(runs), *found.notes))
    if symptoms.never_sees_the_dice(runs) and (plain := symptoms.plain_cause(solver, runs)):
        return Analysis(plain, shows_a_play=False)

    found = _of_its_answers(solver, more, inputs, evidence)
    runs = more.so_far()
    if runs.other_answers:
        return found
    first = found.cause or symptoms.plain_cause(solver, runs)
    return replace(found, cause=first, notes=(*_failed_sample(runs), *found.notes))


def _out_of_time(runs: History) -> list[Run]:
    return [run for run in runs.failing if run.failure and run.failure.how == "cpu"]


def _too_slow(runs: History) -> bool:
    return bool(_out_of_time(runs))


def _with_the_limit_lifted(
    solver: Solver, runs: History, more: RunMore, inputs: Inputs
) -> Analysis:
    limits = replace(solver.limits, seconds=solver.limits.seconds * LIFTED)
    lifted = replace(solver, limits=limits)
    more = more.of_copy(lifted, known=[run for run in runs.values() if not run.exceeded_a_limit])
    if _too_slow(more.ask([_out_of_time(runs)[0].dice], Phase.ESSENTIAL)):
        return Analysis(notes=(message("lifted-too-slow", limit=limits.seconds),))
    return _of_a_copy(lifted, more, "lifted", inputs)


def _of_a_copy(copy: Solver, more: RunMore, way: str, inputs: Inputs) -> Analysis:
    """Check the rules in a copy that has a longer time limit, or its own input and output."""
    runs = more.so_far()
    evidence = first_evidence(copy, runs, more.run_copy)
    if not runs.failing:
        evidence, _ = screened(more, evidence, ())
    runs = more.ask([*SAMPLES, *inputs.core, *inputs.wide], until=has_failed)
    found = _of_its_answers(copy, more, inputs, evidence) if runs.failing else Analysis()

    runs, notes = more.so_far(), []
    if runs.wrong and not runs.other_answers:
        run = min(runs.wrong, key=lambda run: simplicity(run.dice))
        got, right = str(run.answer), runs.expected(run.dice)
        notes.append(message(f"{way}-wrong", dice=spell(run.dice), got=got, expected=right))
    elif runs and not runs.failing:
        notes.append(message(f"{way}-agrees", count=len(runs)))
    if found.cause:
        notes.append(found.cause)
    return replace(found, cause=None, notes=(*notes, *found.notes), shows_a_play=False)


def _repeatable(runs: History) -> list[Run]:
    return [run for run in runs.failing if can_be_repeated(run)]


def _has_one_answer(runs: History) -> bool:
    return len(set(runs.answers.values())) == 1


def _of_its_answers(
    solver: Solver, more: RunMore, inputs: Inputs, evidence: Evidence | None
) -> Analysis:
    """Explain a solver's answers and crashes, unless it turns out to be flaky."""
    budget = more.lab.budget
    wanted = inputs.own if more.so_far().wrong else [*inputs.own, *inputs.core]
    runs = more.ask(wanted, Phase.GATHERING)
    runs = more.repeat(_repeatable(runs)[:1])
    if _has_one_answer(runs):
        runs = more.ask(suite.load().core[:CONSTANT])

    found = Analysis()
    if _has_one_answer(runs) and len(runs.wrong) > len(SAMPLES):
        found = Analysis(message("always-the-same", answer=str(runs.wrong[0].answer)))
    elif runs.wrong and not runs.other_answers:
        evidence = evidence or first_evidence(solver, runs, more.run_copy)
        found = _of_its_rules(solver, more, replace(evidence, answers=runs.answers))

    runs = more.so_far()
    if not budget.spent():
        runs = more.repeat(_repeatable(runs)[1:RERUNS])
    if verdict_on(runs.failing[0]) == "crash":
        runs = more.shrink(runs.failing[0])

    exact = bool(found.explanation and found.explanation.exact)
    line = _crashing_line(solver, runs, more, exact)
    if runs.other_answers:
        return Analysis(line)
    notes = *found.notes, *_other_failures(solver, runs, budget, exact)
    found = replace(found, notes=notes)
    if found.runs:  # Its faults rest on the latest runs too.
        found = replace(found, runs=runs)
    if not line:
        return found
    if exact or found.cause:
        return replace(found, notes=(*notes, line))
    return replace(found, cause=line)


def _crashing_line(solver: Solver, runs: History, more: RunMore, exact: bool) -> Message | None:
    """Return the line of a crash, or of undefined behaviour where no mistake gives the answers."""
    if line := symptoms.from_traceback(solver, runs):
        return line
    unanswered = [run for run in runs.failing if run.failure and run.failure.how != "unreadable"]
    if (exact and not unanswered) or (runs.wrong and more.lab.budget.spent()):
        return None
    return sanitizer_error(solver, [run.dice for run in (*unanswered, *runs.wrong)], more.run_copy)


def _follows_one_play(evidence: Evidence, runs: History) -> bool:
    """Return whether the program seems to be greedy."""
    falls_short = all((run.answer or 0) < runs.expected(run.dice) for run in runs.wrong)
    is_narrow = all(trace.never_goes_back for trace in evidence.traces)
    return len(evidence.traces) > 1 and is_narrow and falls_short


def _of_its_rules(solver: Solver, more: RunMore, evidence: Evidence) -> Analysis:
    """Name the mistakes that give a solver's wrong answers, and look for their lines."""
    _, budget, progress = more.lab
    gather_more = partial(gather, more)

    def tell(fit: Fit) -> None:
        if not budget.interrupted():
            progress.tell(message("likely", name=solver.name, mistake=names.mistake(fit[0])))

    evidence = first_traces(evidence, gather_more)
    runs = more.so_far()
    if _follows_one_play(evidence, runs):
        return Analysis(message("greedy"), evidence=evidence, runs=runs)

    account = account_for(evidence, gather_more, budget.is_cut_off, tell)
    evidence, fit = account.evidence, account.fit
    if not (fit or evidence.traces):
        simplest_wrong = evidence.misses(())[0]
        more.shrink(more.so_far()[simplest_wrong])
    evidence = gather_more(evidence, counterexamples(fit, evidence), Phase.ESSENTIAL, trace=True)
    faults, runs = faults_of(fit, account.exact, evidence), more.so_far()
    experiment = mutated(solver, runs, evidence, fit, more.lab)

    notes = []
    if evidence.why_no_trace and not budget.interrupted():
        notes.append(message("no-trace", why=message(f"no-trace-{evidence.why_no_trace}")))
    if not any(fault.mistake or fault.seen for fault in faults):
        notes.append(message("unexplained"))
    return Analysis(
        notes=tuple(notes),
        explanation=reporting.explanation(faults, account),
        faults=faults,
        leads=tuple(leads_of(faults, experiment, evidence)),
        evidence=evidence,
        experiment=experiment,
        runs=runs,
    )


def _failed_sample(runs: History) -> Iterator[Message]:
    for number, dice in enumerate(SAMPLES, 1):
        if runs.fails(dice):
            id = "sample-unanswered" if runs[dice].failure else "sample-fails"
            yield message(id, number=number, dice=spell(dice))
            return


def _other_failures(
    solver: Solver, runs: History, budget: Budget, exact: bool
) -> Iterator[Message]:
    """Yield notes on what the verdict leaves out, since it reflects only the first failure."""
    unanswered = runs.unanswered
    if unanswered and not runs.failing[0].failure:
        first = unanswered[0]
        assert first.failure
        cause = cause_of(first.failure, solver.limits)
        yield message("also-unanswered", count=len(unanswered), dice=spell(first.dice), cause=cause)
    elif unanswered and runs.wrong:
        yield message("also-wrong", count=len(runs.wrong))
    if tells_no_more(runs) and runs.wrong:
        yield message("stopped-early", count=len(runs))
    elif runs.wrong and not exact and budget.left(Phase.GATHERING) < 0:
        yield message("out-of-time", count=len(runs))
