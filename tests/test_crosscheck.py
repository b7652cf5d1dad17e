"""The cross-check: Hypothesis draws dice, and solvers that share no code must agree.

Each file in `solvers/` takes part. These are plain Hypothesis tests, so its own flags apply:

    pytest tests/test_crosscheck.py --hypothesis-profile=long --hypothesis-show-statistics
"""

from importlib import import_module

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

import yutnori
from oracle.board import START
from oracle.replay import replay
from oracle.rules import RULES
from yutnori.checking.naming import built_in
from yutnori.testing import assert_agrees

SOLVERS = {name: import_module(f"solvers.{name}").solve for name in built_in()}


@given(dice=yutnori.dice())
@example(dice=(1, 2, 3, 4, 1, 2, 3, 4, 1, 2))
@example(dice=(1, 1, 1, 1, 1, 1, 1, 1, 1, 1))
@example(dice=(5, 1, 2, 3, 4, 5, 5, 3, 2, 4))
@example(dice=(5, 5, 5, 5, 5, 5, 5, 5, 5, 5))
def test_solvers_agree_with_each_other_and_the_oracle(dice):
    answers = {name: solve(list(dice)) for name, solve in SOLVERS.items()}
    assert answers == dict.fromkeys(SOLVERS, yutnori.best_score(dice))


class Game(RuleBasedStateMachine):
    """Plays legal moves. Whatever they are, no solver's answer may be below their total."""

    @initialize(dice=yutnori.dice())
    def roll(self, dice):
        self.dice, self.answers = dice, {name: solve(list(dice)) for name, solve in SOLVERS.items()}
        self.start_again()

    def start_again(self):
        self.pieces, self.turn, self.total = [START] * 4, 0, 0

    @rule(data=st.data())
    def move(self, data):
        if self.turn == len(self.dice):
            self.start_again()
        legal = [
            (piece, option.to, option.score)
            for piece, square in enumerate(self.pieces)
            for option in RULES.open_options(square, self.dice[self.turn], self.pieces)
        ]
        piece, square, score = data.draw(st.sampled_from(legal))
        self.pieces[piece] = square
        self.turn, self.total = self.turn + 1, self.total + score

    @invariant()
    def no_play_beats_an_answer(self):
        assert {name: got for name, got in self.answers.items() if got < self.total} == {}


TestNoPlayBeatsAnAnswer = Game.TestCase


@given(dice=yutnori.dice())
def test_best_play_is_legal_and_reaches_each_answer(dice):
    play = yutnori.best_play(dice)
    assert replay(play) is None and tuple(move.die for move in play) == dice
    for name, solve in SOLVERS.items():
        assert sum(move.score for move in play) >= solve(list(dice)), name


@pytest.mark.skipif(
    "config.getoption('yutnori_report') and not config.getoption('yutnori_solver')",
    reason="--yutnori-report runs this check itself",
)
@pytest.mark.parametrize("name", SOLVERS)
def test_solver_agrees_on_the_suite(name):
    """Random dice miss rare faults. The suite's inputs were chosen to expose them."""
    assert_agrees(name)
