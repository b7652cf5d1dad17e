"""Each property of the cross-check fails with a wrong solver."""

import pytest
from hypothesis import Phase, given, settings
from hypothesis.stateful import run_state_machine_as_test

import yutnori
from oracle.search import best_score
from tests import test_crosscheck as crosscheck
from tests.helpers import rules_named, seeded

QUICKLY = settings(seeded, phases=[Phase.generate], max_examples=200, report_multiple_bugs=False)


@pytest.fixture
def only_solver(monkeypatch):
    def make(mistake):
        rules = rules_named(mistake)
        monkeypatch.setattr(crosscheck, "SOLVERS", {"wrong": lambda dice: best_score(dice, rules)})

    return make


@pytest.mark.parametrize(
    "test",
    [
        crosscheck.test_solvers_agree_with_each_other_and_the_oracle,
        crosscheck.test_best_play_is_legal_and_reaches_each_answer,
    ],
)
def test_answer_that_is_too_high_fails(only_solver, test):
    only_solver("no-collisions")
    with pytest.raises(AssertionError, match="wrong"):
        QUICKLY(given(yutnori.dice())(test.hypothesis.inner_test))()


def test_legal_play_beats_an_answer_that_is_too_low(only_solver):
    only_solver("pieces:1")
    with pytest.raises(AssertionError, match="wrong"):
        run_state_machine_as_test(crosscheck.Game, settings=QUICKLY)
