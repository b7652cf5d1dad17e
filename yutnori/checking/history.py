"""One solver's runs, beside the right answers."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from oracle.dice import Dice
from yutnori.running.runner import MOST_FAILURES
from yutnori.running.runs import Run


@dataclass(frozen=True, eq=False)
class History(Mapping[Dice, Run]):
    """The runs by their dice. It can only be read: a `Log` makes the runs."""

    expected: Callable[[Dice], int]
    by_dice: Mapping[Dice, Run] = field(default_factory=dict)
    failing: Sequence[Run] = ()  # Wrong or unanswered, in the order in which they were asked.
    # The inputs on which a second run gave another answer, or none.
    other_answers: Mapping[Dice, int | None] = field(default_factory=dict)

    def __getitem__(self, dice: Dice) -> Run:
        return self.by_dice[dice]

    def __iter__(self) -> Iterator[Dice]:
        return iter(self.by_dice)

    def __len__(self) -> int:
        return len(self.by_dice)

    @property
    def answers(self) -> dict[Dice, int]:
        return {dice: run.answer for dice, run in self.by_dice.items() if run.answer is not None}

    @property
    def wrong(self) -> list[Run]:
        return [run for run in self.failing if run.answer is not None]

    @property
    def unanswered(self) -> list[Run]:
        return [run for run in self.failing if run.failure]

    def fails(self, dice: Dice) -> bool:
        return dice in self and self[dice].answer != self.expected(dice)


# These say when to stop running.
Until = Callable[[History], bool]


def has_failed(runs: History) -> bool:
    return bool(runs.failing)


def is_too_costly(runs: History) -> bool:
    return sum(run.exceeded_a_limit for run in runs.unanswered) >= MOST_FAILURES


def tells_no_more(runs: History) -> bool:
    """Return whether more runs would give no more information."""
    mostly_unanswered = len(runs.unanswered) >= max(MOST_FAILURES, len(runs) / 2)
    return bool(runs.other_answers) or mostly_unanswered or is_too_costly(runs)
