import pytest

from oracle.dice import simplicity
from yutnori.checking import shrinking

START = (5,) * 10


@pytest.mark.parametrize("budget", [10, 50])
def test_shrinking_uses_its_budget_and_no_more(budget, monkeypatch):
    monkeypatch.setattr(shrinking, "MOST_TRIES", budget)
    asked = []

    def failing(inputs):
        asked.extend(inputs)
        return [dice for dice in inputs if sum(dice) >= 25 and dice[0] == 5]

    found = shrinking.shrink(START, failing)
    assert len(asked) == budget
    assert failing([found]) and simplicity(found) < simplicity(START)
