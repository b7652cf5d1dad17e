"""The few inputs on which a candidate is judged, and how it did on them."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median

from oracle.compiled import answers
from oracle.dice import Dice
from oracle.mistakes import Mistake, rules_for
from reports.findings import Explanation
from yutnori.checking.log import Log
from yutnori.repairing.trying import RunOne

WITNESSES, FAILING, PASSING = 3, 12, 10
SOUND = 50  # A sound search is taken to need at least the time limit divided by this.
GIVE_UP = 4  # Failing inputs left unmended, of those after the first that was mended.


@dataclass(frozen=True)
class Tally:
    mended: int = 0
    improved: int = 0  # Mended, or answered as with one mistake fewer.
    tried: int = 0  # Failing inputs.
    whole_part: bool = False  # It removes one of the explanation's mistakes, wherever that shows.

    @property
    def complete(self) -> bool:
        return 0 < self.mended == self.tried


def _seconds(log: Log, cut_short: bool) -> dict[Dice, float]:
    """What each input takes. A search that a fault cuts short says nothing of a sound one's."""
    usual = median(run.seconds for run in log.runs.values())
    if cut_short:
        usual = max(usual, log.solver.limits.seconds / SOUND)
    return {dice: max(usual, run.seconds * (not run.failure)) for dice, run in log.runs.items()}


def _without_each(ids: list[Mistake], log: Log, inputs: list[Dice]) -> Iterator[dict[Dice, int]]:
    """For each mistake: what the program would answer without it, where that differs."""
    given = {dice: log.runs[dice].answer for dice in inputs}
    fitted = answers(inputs, rules_for(*ids)).tolist()
    explained = [dice for dice, answer in zip(inputs, fitted, strict=True) if answer == given[dice]]
    for id in ids:
        fewer = answers(explained, rules_for(*(each for each in ids if each != id))).tolist()
        yield {dice: a for dice, a in zip(explained, fewer, strict=True) if a != given[dice]}


class Probes:
    def __init__(self, log: Log, explanation: Explanation | None) -> None:
        parts = explanation.parts if explanation else ()
        kinds = {part.kind for part in parts} or {"search"}
        self.right = log.runs.expected
        self.seconds = _seconds(log, cut_short=bool(kinds & {"search", "pieces", "other"}))
        self._longest, step = max(self.seconds.values()), median(self.seconds.values()) + 0.01
        cheapest = sorted(log.runs, key=lambda dice: round(self.seconds[dice] / step))
        failing = [dice for dice in cheapest if log.runs.fails(dice)][:150]
        self.passing = [dice for dice in cheapest if not log.runs.fails(dice)][:PASSING]
        self.without = list(
            _without_each([part.made for part in parts], log, failing + self.passing)
        )

        # A witness for each mistake; more where another fault may hide behind the known ones.
        shown = [
            [dice for dice in failing if dice in each][: FAILING // 2] for each in self.without
        ]
        first = [each[0] for each in shown if each]
        sure = first and explanation and explanation.exact and "search" not in kinds
        self.witnesses = list(dict.fromkeys(first if sure else first + failing))[:WITNESSES]
        mixed = [each[i] for i in range(FAILING) for each in (*shown, failing) if each[i:]]
        self.failing = list(dict.fromkeys([*self.witnesses, *mixed]))[:FAILING]

    def add(self, dice: Dice) -> None:
        """An input that the original gets right, and that a candidate was found to spoil."""
        self.seconds.setdefault(dice, self._longest)
        self.passing = [dice, *(each for each in self.passing if each != dice)]

    def _is_better(self, dice: Dice, answer: int | None) -> bool:
        return answer == self.right(dice) or any(
            each.get(dice, -1) == answer for each in self.without
        )

    def _order(self) -> Iterator[Dice]:
        failing, passing = self.failing[len(self.witnesses) :], self.passing
        for i in range(max(len(failing), len(passing))):
            yield from passing[i : i + 1] + failing[i : i + 1]

    def tally(self, run: RunOne) -> Tally:
        """Most candidates fail the first input."""
        got: dict[Dice, int | None] = {}
        for dice in self.witnesses:
            got[dice] = run(dice, self.seconds[dice]).answer
            if got[dice] is None and len(got) > 1:
                break
        if not any(self._is_better(*each) for each in got.items()):
            return Tally()
        for dice in [*self.witnesses[len(got) :], *self._order()]:
            got[dice] = run(dice, self.seconds[dice]).answer
            if dice not in self.failing and not self._is_better(dice, got[dice]):
                self.add(dice)
                return Tally()
            better = sum(self._is_better(d, got[d]) for d in self.failing if d in got)
            if better < 2 and len(got.keys() & self.failing) > GIVE_UP + len(self.witnesses):
                return Tally()
        return Tally(
            sum(got[dice] == self.right(dice) for dice in self.failing),
            sum(self._is_better(dice, got[dice]) for dice in self.failing),
            len(self.failing),
            any(
                len(shown := each.keys() & got.keys()) > 1
                and all(got[d] in (each[d], self.right(d)) for d in shown)
                for each in self.without
            ),
        )
