"""All that can be said of a solver that has failed. It hands the runs from step to step."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from oracle import suite
from oracle.dice import SAMPLES, Dice, simplicity, spell
from oracle.mistakes import Mistake
from reports import names
from reports.findings import Diagnosis, Explanation, Result, Trace
from reports.words import Message, message
from yutnori.checking.budget import Phase
from yutnori.checking.comparison import Checked
from yutnori.checking.inputs import Inputs
from yutnori.checking.log import Log, Runs
from yutnori.checking.results import cause_of
from yutnori.explaining import crashes, input_output, known
from yutnori.explaining.shrinking import shrink
from yutnori.running.building import Unbuildable
from yutnori.running.process import Cancelled
from yutnori.running.solvers import can_trace

if TYPE_CHECKING:
    from yutnori.explaining.watching import Watch

LIFTED = 4  # Times the time limit, for a program that passes it.
RERUNS = 3
CONSTANT = 12  # Equal answers after which a solver is taken to give no other.


@dataclass(frozen=True)
class Account:
    cause: Message | None = None  # What to mend first, where that is not a rule.
    notes: tuple[Message, ...] = ()
    explanation: Explanation | None = None
    diagnosis: Diagnosis | None = None
    trace: Trace | None = None
    watch: "Watch | None" = None  # What the trace came from, for `fix`.
    saw_the_dice: bool = True


def watch_of(log: Log) -> "Watch | None":
    """None for a solver with no source that can be traced."""
    if not can_trace(log.solver):
        return None
    from yutnori.explaining.watching import Watch  # Numba is slow to import.

    return Watch(log.solver, log.runs, log.ask, log.run_copy, log.budget)


def explain(log: Log, inputs: Inputs, watch: "Watch | None" = None) -> Account:
    solver, runs = log.solver, log.runs
    if inputs.nothing_else:
        cause = input_output.plain_cause(solver, runs) or crashes.from_traceback(solver, runs)
        return Account(cause, saw_the_dice=not (cause and input_output.never_sees_the_dice(runs)))
    log.ask(SAMPLES, Phase.ESSENTIAL, until=lambda: runs.stopped or _too_slow(runs))
    with suppress(Cancelled, Unbuildable):
        if found := input_output.own_way(solver, runs, log.run_copy):
            copy, causes = found
            account = _of_a_copy(log.of_copy(copy), "indulged", inputs)
            return replace(account, cause=causes[0], notes=(*causes[1:], *account.notes))
        if _too_slow(runs):
            account = _with_the_limit_lifted(log, inputs)
            return replace(account, notes=(*_failed_sample(runs), *account.notes))
    if input_output.never_sees_the_dice(runs) and (cause := input_output.plain_cause(solver, runs)):
        return Account(cause, saw_the_dice=False)
    account = _of_its_answers(log, inputs, watch)
    if runs.other_answers:
        return account
    cause = account.cause or input_output.plain_cause(solver, runs)
    return replace(account, cause=cause, notes=(*_failed_sample(runs), *account.notes))


def still_holds(result: Result, more: Checked) -> bool:
    """Whether some more runs leave what was said of a solver true."""
    if result.explanation and result.explanation.exact and result.play:
        from yutnori.explaining.answers import misses

        given = {dice: each for dice, each in more.answers.items() if isinstance(each, int)}
        return not misses(tuple(part.made for part in result.explanation.parts), given)
    return not (result.ok and more.result.discrepancies)


def _too_slow(runs: Runs) -> bool:
    return any(run.failure and run.failure.how == "cpu" for run in runs.unanswered)


def _with_the_limit_lifted(log: Log, inputs: Inputs) -> Account:
    limits = replace(log.solver.limits, seconds=log.solver.limits.seconds * LIFTED)
    lifted = log.of_copy(replace(log.solver, limits=limits))
    for run in log.runs.values():
        if not run.passed_a_limit:
            lifted.record(run)
    lifted.ask([run.dice for run in log.runs.unanswered][:1], Phase.ESSENTIAL)
    if _too_slow(lifted.runs):
        return Account(notes=(message("lifted-too-slow", limit=limits.seconds),))
    return _of_a_copy(lifted, "lifted", inputs)


def _of_a_copy(log: Log, way: str, inputs: Inputs) -> Account:
    """Whether its rules are right, once what the judge would refuse is out of the way."""
    runs, watch = log.runs, watch_of(log)
    if watch and not runs.failing:
        watch.look_for_faults(thoroughly=False)
    log.ask([*SAMPLES, *suite.load().core, *inputs.wide], until=lambda: runs.failing)
    account = _of_its_answers(log, inputs, watch) if runs.failing else Account()
    said = []
    if runs.wrong and not runs.other_answers:
        run = min(runs.wrong, key=lambda run: simplicity(run.dice))
        got, right = str(run.answer), runs.expected(run.dice)
        said.append(message(f"{way}-wrong", dice=spell(run.dice), got=got, expected=right))
    elif runs and not runs.failing:
        said.append(message(f"{way}-agrees", count=len(runs)))
    notes = *said, *filter(None, [account.cause]), *account.notes
    return replace(account, cause=None, notes=notes, saw_the_dice=False)


def _of_its_answers(log: Log, inputs: Inputs, watch: "Watch | None") -> Account:
    if not log.runs.wrong:
        log.ask([*inputs.own, *inputs.core], Phase.GATHERING)
    _run_again(log, slice(1))
    log.ask(suite.load().core[:CONSTANT] if len(set(log.runs.answers.values())) == 1 else ())
    constant = len(set(log.runs.answers.values())) == 1 and len(log.runs.wrong) > len(SAMPLES)
    account = Account()
    if constant:
        account = Account(message("always-the-same", answer=str(log.runs.wrong[0].answer)))
    elif log.runs.wrong and not log.runs.other_answers:
        account = _of_its_rules(log, inputs, watch or watch_of(log))
    if not log.budget.spent():
        _run_again(log, slice(1, RERUNS))

    exact = account.explanation and account.explanation.exact
    unanswered = [
        run for run in log.runs.failing if run.failure and run.failure.how != "unreadable"
    ]
    line = crashes.from_traceback(log.solver, log.runs)
    if not line and (unanswered or not exact) and not (log.budget.spent() and log.runs.wrong):
        suspects = [run.dice for run in (*unanswered, *log.runs.wrong)]
        line = crashes.from_sanitizer(log.solver, suspects, log.run_copy)
    if log.runs.other_answers:
        return Account(line, (message("flaky"),))
    notes = *account.notes, *_other_failures(log, bool(exact))
    if line and not (exact or account.cause):
        return replace(account, cause=line, notes=notes)
    return replace(account, notes=(*notes, *filter(None, [line])))


def _of_its_rules(log: Log, inputs: Inputs, watch: "Watch | None") -> Account:
    from yutnori.explaining import rules  # Numba is slow to import.

    runs, found = log.runs, None
    log.ask(inputs.own, Phase.GATHERING)
    if watch:
        watch.look_into([run.dice for run in runs.wrong])
        fits = [] if watch.exact else rules.faulty_searches(runs, log.ask)
        if not fits:
            watch.fit()
            fits = watch.fits if watch.exact else []
        if fits and fits[0]:
            _tell_of(fits[0][0], log)
            found = rules.confirmed(fits, runs, log.ask, inputs.seed)
    if not found:
        if likely := known.narrowed(runs, log.ask):
            _tell_of(likely.mistakes[0], log)
        found = rules.from_answers(runs, log.ask, inputs.own, inputs.seed, log.budget)
    told, trace = found.explanation, None
    notes: list[Message] = []
    if watch and not (told and told.exact):
        if sure := watch.sure():
            told = rules.inexact(sure, runs)
        elif told and watch.contradicts(tuple(part.made for part in told.parts)):
            told = None
    if watch:
        trace = watch.shown(tuple(part.made for part in told.parts) if told else ())
        notes += filter(None, [watch.why_none])
    if not (told or (trace and trace.departures)):

        def failing(inputs: Sequence[Dice]) -> list[Dice]:
            log.ask(inputs)
            return [dice for dice in inputs if runs.fails(dice)]

        shrink(min((run.dice for run in runs.wrong), key=simplicity), failing)
        facts = rules.what_is_known(runs.answers, [run.dice for run in runs.wrong])
        notes += [message("unexplained"), *facts]
    return Account(None, tuple(notes), told, found.diagnosis, trace, watch)


def _tell_of(likely: Mistake, log: Log) -> None:
    name, mistake = log.solver.name, names.mistake(likely)
    log.progress.tell(message("likely", name=name, count=len(log.runs), mistake=mistake))


def _run_again(log: Log, which: slice) -> None:
    """The first failing inputs, in a used worker and in a fresh one. Limits are slow to pass."""
    quick = [
        run.dice
        for run in log.runs.failing
        if not (run.failure and (run.failure.passed_a_limit or run.failure.batch))
    ]
    for dice in quick[which]:
        for fresh in False, True:
            log.ask_again(dice, fresh=fresh)


def _failed_sample(runs: Runs) -> Iterator[Message]:
    for number, dice in enumerate(SAMPLES, 1):
        if runs.fails(dice):
            id = "sample-unanswered" if runs[dice].failure else "sample-fails"
            yield message(id, number=number, dice=spell(dice))
            return


def _other_failures(log: Log, exact: bool) -> Iterator[Message]:
    """What the verdict, which is the first failure's, leaves unsaid."""
    unanswered = [(run.dice, run.failure) for run in log.runs.failing if run.failure]
    if unanswered and not log.runs.failing[0].failure:
        dice, cause = spell(unanswered[0][0]), cause_of(unanswered[0][1], log.solver.limits)
        yield message("also-unanswered", count=len(unanswered), dice=dice, cause=cause)
    elif unanswered and log.runs.wrong:
        yield message("also-wrong", count=len(log.runs.wrong))
    if log.runs.stopped and log.runs.wrong:
        yield message("stopped-early", count=len(log.runs))
    elif (
        log.runs.wrong
        and not exact
        and log.budget.spent(Phase.FITTING)
        and not log.budget.interrupted()
    ):
        yield message("out-of-time", count=len(log.runs))
