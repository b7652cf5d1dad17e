"""Explain a solver's failure: first its input, output and termination, and then its rules."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from oracle import suite
from oracle.dice import SAMPLES, simplicity, spell
from oracle.mistakes import Fit
from reports import names
from reports.findings import Explanation, Lead
from reports.words import Message, message
from yutnori.checking import flakiness, shrinking
from yutnori.checking.budget import Phase
from yutnori.checking.inputs import Inputs
from yutnori.checking.log import Log, Runs
from yutnori.checking.results import cause_of
from yutnori.checking.verdicts import verdict_on
from yutnori.explaining import crashes, input_output, reporting, symptoms
from yutnori.explaining.accounts import account_for, first_traces
from yutnori.explaining.evidence import Evidence, first_evidence, gather
from yutnori.explaining.faults import Fault, counterexamples, faults_of
from yutnori.explaining.leads import leads_of, mutated
from yutnori.explaining.screening import screened
from yutnori.mutating.locating import Experiment
from yutnori.running.building import Unbuildable
from yutnori.running.process import Cancelled

LIFTED = 4  # A program that exceeds the time limit is rerun with this many times the limit.
RERUNS = 3
CONSTANT = 12  # Equal answers after which a solver is taken to give no other.


@dataclass(frozen=True)
class Explained:
    cause: Message | None = None  # What to fix first, where that is not a rule.
    notes: tuple[Message, ...] = ()
    explanation: Explanation | None = None
    faults: Sequence[Fault] = ()
    leads: tuple[Lead, ...] = ()
    evidence: Evidence = field(default_factory=Evidence)
    experiment: Experiment = field(default_factory=Experiment)
    runs: Runs | None = None  # Those that the faults rest on, which may be of a copy.
    saw_the_dice: bool = True
    has_own_way: bool = False  # It reads a file, or prints more than the answer.


def explain(log: Log, inputs: Inputs, evidence: Evidence | None = None) -> Explained:
    solver, runs = log.solver, log.runs
    log.ask(SAMPLES, Phase.ESSENTIAL, until=lambda: runs.stopped or _too_slow(runs))
    with suppress(Cancelled, Unbuildable):
        if endless := input_output.never_ends(solver, runs, log.run_copy):
            return Explained(endless)
        if own_way := input_output.own_way(solver, runs, log.run_copy):
            copy, (cause, *causes) = own_way
            found = _of_a_copy(log.of_copy(copy), "indulged", inputs)
            return replace(found, cause=cause, notes=(*causes, *found.notes), has_own_way=True)
        if _too_slow(runs):
            found = _with_the_limit_lifted(log, inputs)
            return replace(found, notes=(*_failed_sample(runs), *found.notes))
    if symptoms.never_sees_the_dice(runs) and (plain := symptoms.plain_cause(solver, runs)):
        return Explained(plain, saw_the_dice=False)
    found = _of_its_answers(log, inputs, evidence)
    if runs.other_answers:
        return found
    first = found.cause or symptoms.plain_cause(solver, runs)
    return replace(found, cause=first, notes=(*_failed_sample(runs), *found.notes))


def _too_slow(runs: Runs) -> bool:
    return any(run.failure and run.failure.how == "cpu" for run in runs.unanswered)


def _with_the_limit_lifted(log: Log, inputs: Inputs) -> Explained:
    limits = replace(log.solver.limits, seconds=log.solver.limits.seconds * LIFTED)
    lifted = log.of_copy(replace(log.solver, limits=limits))
    for run in log.runs.values():
        if not run.passed_a_limit:
            lifted.record(run)
    lifted.ask([run.dice for run in log.runs.unanswered][:1], Phase.ESSENTIAL)
    if _too_slow(lifted.runs):
        return Explained(notes=(message("lifted-too-slow", limit=limits.seconds),))
    return _of_a_copy(lifted, "lifted", inputs)


def _of_a_copy(log: Log, way: str, inputs: Inputs) -> Explained:
    """Check the rules in a copy that has a longer time limit, or its own input and output."""
    runs, evidence = log.runs, first_evidence(log)
    if not runs.failing:
        evidence, _ = screened(log, evidence, ())
    log.ask([*SAMPLES, *inputs.core, *inputs.wide], until=lambda: runs.failing)
    found = _of_its_answers(log, inputs, evidence) if runs.failing else Explained()
    said = []
    if runs.wrong and not runs.other_answers:
        run = min(runs.wrong, key=lambda run: simplicity(run.dice))
        got, right = str(run.answer), runs.expected(run.dice)
        said.append(message(f"{way}-wrong", dice=spell(run.dice), got=got, expected=right))
    elif runs and not runs.failing:
        said.append(message(f"{way}-agrees", count=len(runs)))
    notes = *said, *filter(None, [found.cause]), *found.notes
    return replace(found, cause=None, notes=notes, saw_the_dice=False)


def _of_its_answers(log: Log, inputs: Inputs, evidence: Evidence | None) -> Explained:
    runs, found = log.runs, Explained()
    log.ask(inputs.own if runs.wrong else [*inputs.own, *inputs.core], Phase.GATHERING)
    repeatable = list(filter(flakiness.can_be_repeated, runs.failing))
    flakiness.run_again(log, repeatable[:1])
    log.ask(suite.load().core[:CONSTANT] if len(set(runs.answers.values())) == 1 else ())
    if len(set(runs.answers.values())) == 1 and len(runs.wrong) > len(SAMPLES):
        found = Explained(message("always-the-same", answer=str(runs.wrong[0].answer)))
    elif runs.wrong and not runs.other_answers:
        found = _of_its_rules(log, evidence or first_evidence(log))
    if not log.budget.spent():
        flakiness.run_again(log, list(filter(flakiness.can_be_repeated, runs.failing))[1:RERUNS])
    if verdict_on(runs.failing[0]) == "crash":
        shrinking.simplest_like(runs.failing[0], log, Phase.ANY)

    exact = bool(found.explanation and found.explanation.exact)
    unanswered = [run for run in runs.failing if run.failure and run.failure.how != "unreadable"]
    line = crashes.from_traceback(log.solver, runs)
    if not line and (unanswered or not exact) and not (log.budget.spent() and runs.wrong):
        suspects = [run.dice for run in (*unanswered, *runs.wrong)]
        line = crashes.from_sanitizer(log.solver, suspects, log.run_copy)
    if runs.other_answers:
        return Explained(line)
    notes = *found.notes, *_other_failures(log, exact)
    if line and not (exact or found.cause):
        return replace(found, cause=line, notes=notes)
    return replace(found, notes=(*notes, *filter(None, [line])))


def _follows_one_play(evidence: Evidence, runs: Runs) -> bool:
    """Return whether the program seems to be greedy."""
    falls_short = all((run.answer or 0) < runs.expected(run.dice) for run in runs.wrong)
    is_narrow = all(each.never_goes_back for each in evidence.traces)
    return len(evidence.traces) > 1 and is_narrow and falls_short


def _of_its_rules(log: Log, evidence: Evidence) -> Explained:
    def tell(fit: Fit) -> None:
        name, mistake = log.solver.name, names.mistake(fit[0])
        if not log.budget.interrupted():
            log.progress.tell(message("likely", name=name, mistake=mistake))

    evidence, stop = (
        replace(evidence, answers=log.runs.answers),
        partial(log.budget.spent, Phase.ESSENTIAL),
    )
    evidence = first_traces(evidence, partial(gather, log))
    if _follows_one_play(evidence, log.runs):
        return Explained(message("greedy"), evidence=evidence, runs=log.runs)
    evidence, fit, exact, _ = account = account_for(evidence, partial(gather, log), stop, tell)
    if not (fit or evidence.traces):
        shrinking.simplest_like(log.runs[evidence.misses(())[0]], log, Phase.ANY)
    evidence = gather(log, evidence, counterexamples(fit, evidence), Phase.ESSENTIAL, trace=True)
    faults, found = faults_of(fit, exact, evidence), mutated(log, evidence, fit)
    why = None if log.budget.interrupted() else evidence.why_no_trace
    notes = [message("no-trace", why=message(f"no-trace-{why}"))] if why else []
    if not any(each.mistake or each.seen for each in faults):
        notes.append(message("unexplained"))
    return Explained(
        notes=tuple(notes),
        explanation=reporting.explanation(faults, account),
        faults=faults,
        leads=tuple(leads_of(faults, found, evidence)),
        evidence=evidence,
        experiment=found,
        runs=log.runs,
    )


def _failed_sample(runs: Runs) -> Iterator[Message]:
    for number, dice in enumerate(SAMPLES, 1):
        if runs.fails(dice):
            id = "sample-unanswered" if runs[dice].failure else "sample-fails"
            yield message(id, number=number, dice=spell(dice))
            return


def _other_failures(log: Log, exact: bool) -> Iterator[Message]:
    """Yield notes on what the verdict leaves out, since it reflects only the first failure."""
    runs = log.runs
    unanswered = [(run.dice, run.failure) for run in runs.failing if run.failure]
    if unanswered and not runs.failing[0].failure:
        dice, cause = spell(unanswered[0][0]), cause_of(unanswered[0][1], log.solver.limits)
        yield message("also-unanswered", count=len(unanswered), dice=dice, cause=cause)
    elif unanswered and runs.wrong:
        yield message("also-wrong", count=len(runs.wrong))
    if runs.stopped and runs.wrong:
        yield message("stopped-early", count=len(runs))
    elif runs.wrong and not exact and log.budget.left(Phase.GATHERING) < 0:
        yield message("out-of-time", count=len(runs))
