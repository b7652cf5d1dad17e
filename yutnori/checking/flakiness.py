"""Find out whether a solver gives one input different answers, and what makes it do so."""

from collections.abc import Iterable, Iterator, Sequence

from oracle.dice import Dice, simplicity, spell
from texts.words import Message, message
from yutnori.checking.budget import Phase
from yutnori.checking.log import Log
from yutnori.checking.reducing import reduced
from yutnori.running.runs import Run
from yutnori.running.solvers import Function

MOST_PROCESSES = 60  # Halving 2,000 calls down to two or three takes about 40.
CALLS_SHOWN = 10  # More would not fit the note.


def can_be_repeated(run: Run) -> bool:
    """Return whether a failing run is worth a second try: it is quick, and failed by itself."""
    return not (run.failure and (run.exceeded_a_limit or run.failure.batch))


def run_again(log: Log, failing: Iterable[Run]) -> None:
    """Repeat these runs in a used worker and in a fresh one. The log notes any other answer."""
    for run in filter(can_be_repeated, failing):
        for fresh in False, True:
            log.ask_again(run.dice, fresh=fresh)


def calls_that_change_an_answer(log: Log) -> Iterator[Message]:
    """For a flaky function, yield the fewest earlier calls found that change one of its answers."""
    if not (log.runs.other_answers and isinstance(log.solver, Function)):
        return
    dice = min(log.runs.other_answers, key=simplicity)
    processes = 0

    def answer_after(calls: Sequence[Dice]) -> int | None:
        nonlocal processes
        processes += 1
        return log.in_one_process([*calls, dice])[-1].answer

    def change_it(calls: Sequence[Dice]) -> bool:
        if processes > MOST_PROCESSES or log.budget.spent(Phase.ANY):
            return False
        return answer_after(calls) != alone

    alone, history = answer_after([]), list(log.runs)
    if not change_it(history):
        return
    calls = reduced(history, change_it)
    after = answer_after(calls)
    # A function that answers at random is not explained by any calls.
    repeats = all((answer_after([]), answer_after(calls)) == (alone, after) for _ in range(2))
    if calls and repeats and after != alone:
        shown = [f"[{', '.join(map(str, call))}]" for call in calls[:CALLS_SHOWN]]
        yield message(
            "flaky-after",
            dice=spell(dice),
            alone=_answer(alone),
            after=_answer(after),
            count=len(calls),
            calls=", ".join(shown) + (", ..." if len(calls) > CALLS_SHOWN else ""),
        )


def _answer(answer: int | None) -> str | Message:
    return message("no-answer") if answer is None else str(answer)
