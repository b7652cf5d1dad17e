"""All that can be said of a solver that has failed. It hands the runs from step to step."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from oracle import suite
from oracle.dice import SAMPLES, Dice, simplicity, spell
from reports import names
from reports.findings import Diagnosis, Explanation, Result
from reports.words import Message, message
from yutnori.checking.budget import Phase
from yutnori.checking.inputs import Inputs
from yutnori.checking.log import Log, Runs
from yutnori.checking.results import cause_of
from yutnori.explaining import crashes, input_output, known
from yutnori.explaining.shrinking import shrink
from yutnori.running.building import Unbuildable
from yutnori.running.process import Cancelled

RERUNS = 3
CONSTANT = 12  # Equal answers after which a solver is taken to give no other.


@dataclass(frozen=True)
class Account:
    cause: Message | None = None  # What to mend first, where that is not a rule.
    notes: tuple[Message, ...] = ()
    explanation: Explanation | None = None
    diagnosis: Diagnosis | None = None
    saw_the_dice: bool = True


def explain(log: Log, inputs: Inputs) -> Account:
    solver, runs = log.solver, log.runs
    if inputs.nothing_else:
        cause = input_output.plain_cause(solver, runs) or crashes.from_traceback(solver, runs)
        return Account(cause, saw_the_dice=not (cause and input_output.never_sees_the_dice(runs)))
    log.ask(SAMPLES, Phase.ESSENTIAL)
    with suppress(Cancelled, Unbuildable):
        if found := input_output.own_way(solver, runs, log.run_copy):
            copy, causes = found
            return _past_input_and_output(log.of_copy(copy), causes, inputs)
    if input_output.never_sees_the_dice(runs) and (cause := input_output.plain_cause(solver, runs)):
        return Account(cause, saw_the_dice=False)
    account = _of_its_answers(log, inputs)
    if runs.other_answers:
        return account
    cause = account.cause or input_output.plain_cause(solver, runs)
    return replace(account, cause=cause, notes=(*_failed_sample(runs), *account.notes))


def still_holds(result: Result, runs: Runs) -> bool:
    """Whether the runs since then leave what was said of a solver true."""
    new = list(runs)[result.runs :]
    if result.explanation and result.explanation.exact and result.play and new:
        from yutnori.explaining.answers import misses

        given = {dice: answer for dice, answer in runs.answers.items() if dice in new}
        fit = tuple(part.made for part in result.explanation.parts)
        return len(given) == len(new) and not misses(fit, given)
    return not result.ok or not runs.failing


def _past_input_and_output(own: Log, causes: Sequence[Message], inputs: Inputs) -> Account:
    own.ask([*SAMPLES, *suite.load().core, *inputs.wide], until=lambda: own.runs.failing)
    account = _of_its_answers(own, inputs) if own.runs.failing else Account()
    said = []
    if own.runs.wrong and not own.runs.other_answers:
        run = min(own.runs.wrong, key=lambda run: simplicity(run.dice))
        got, right = str(run.answer), own.runs.expected(run.dice)
        said.append(message("indulged-wrong", dice=spell(run.dice), got=got, expected=right))
    elif own.runs and not own.runs.failing:
        said.append(message("indulged-agrees", count=len(own.runs)))
    notes = *causes[1:], *said, *filter(None, [account.cause]), *account.notes
    return replace(account, cause=causes[0], notes=notes, saw_the_dice=False)


def _of_its_answers(log: Log, inputs: Inputs) -> Account:
    if not log.runs.wrong:
        log.ask(inputs.core, Phase.GATHERING)
    _run_again(log, slice(1))
    log.ask(suite.load().core[:CONSTANT] if len(set(log.runs.answers.values())) == 1 else ())
    constant = len(set(log.runs.answers.values())) == 1 and len(log.runs.wrong) > len(SAMPLES)
    account = Account()
    if constant:
        account = Account(message("always-the-same", answer=str(log.runs.wrong[0].answer)))
    elif log.runs.wrong and not log.runs.other_answers:
        account = _of_its_rules(log, inputs)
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


def _of_its_rules(log: Log, inputs: Inputs) -> Account:
    # Numba is slow to import, and a right solver never needs it.
    from yutnori.explaining.rules import explain_rules, what_is_known

    if likely := known.narrowed(log.runs, log.ask):
        name, mistake = log.solver.name, names.mistake(likely.mistakes[0])
        log.progress.tell(message("likely", name=name, count=len(log.runs), mistake=mistake))
    found = explain_rules(log.runs, log.ask, inputs.core, inputs.seed, log.budget)
    if found.explanation:
        return Account(explanation=found.explanation, diagnosis=found.diagnosis)

    def failing(inputs: Sequence[Dice]) -> list[Dice]:
        log.ask(inputs)
        return [dice for dice in inputs if log.runs.fails(dice)]

    shrink(min((run.dice for run in log.runs.wrong), key=simplicity), failing)
    facts = what_is_known(log.runs.answers, [run.dice for run in log.runs.wrong])
    return Account(notes=(message("unexplained"), *facts))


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
            yield message("sample-fails", number=number, dice=spell(dice))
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
