import hashlib
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oracle import board, compiled, strategies, table
from oracle.answers import OPENING, endings, openings, right_answer
from oracle.arrays import Moves
from oracle.dice import FACES, INPUT_COUNT, SAMPLES, beginning_with, dice_at, index_of
from oracle.mistakes import listed, rules_for
from oracle.replay import Objection, replay
from oracle.rules import RULES, Move, NotModelled, total
from oracle.search import best_play, best_score
from tests.helpers import rules_named, seeded

KNOWN = [each for each in listed("known") if each.family != "typed-tables"]


def test_samples_have_the_judges_answers():
    assert [best_score(dice) for dice in SAMPLES] == [190, 133, 214, 130]


def test_table_has_the_known_figures():
    answers = table.right_answers()
    digest = hashlib.sha256(answers.astype("<u2").tobytes()).hexdigest()
    assert digest == "f60ee382c644fd0d788841164887055146d3dd4c1b24993fedcef01227a12881"
    assert (answers.sum(), answers.min(), answers.max()) == (2_097_858_958, 113, 284)


def test_openings_and_endings_make_up_the_whole_table():
    for opening in product(FACES, repeat=OPENING):
        positions, totals = openings(opening)
        inputs = beginning_with(opening)
        expected = table.right_answers()[inputs.start : inputs.stop]
        assert ((totals[:, None] + endings()[positions]).max(axis=0) == expected).all()
        middle = inputs[index_of(opening) * 25]
        assert right_answer(dice_at(middle)) == table.right_answers()[middle]


def test_board_and_layers_have_the_known_sizes():
    assert len(board.SQUARES) == 33
    assert {board.number(square) for square in board.TWIN} == {16, 22, 24, 26, 28, 30}
    counts = [count for *_, count in table.layers(RULES)]
    assert counts == [5, 23, 85, 261, 719, 1776, 3841, 7322, 12300, 18463]


@seeded
@given(strategies.dice())
def test_best_play_replays_and_reaches_the_tables_answer(dice):
    play = best_play(dice)
    assert tuple(move.die for move in play) == dice
    assert replay(play) is None
    assert total(play) == best_score(dice) == table.right_answers()[index_of(dice)]


@pytest.mark.slow
@settings(seeded, max_examples=150)
@given(strategies.dice(), st.sampled_from(KNOWN))
def test_play_under_a_known_mistake_replays_and_needs_no_copies_of_squares(dice, mistake):
    play = best_play(dice, rules_for(mistake))
    assert replay(play, rules_for(mistake)) is None
    assert compiled.answers([dice], rules_for(mistake, lanes=True))[0] == total(play)


def by_arrays(dice, rules):
    """What the table is made of, for one input."""
    moves, totals = Moves(rules), {0: 0}
    for die in dice[: rules.dice_used]:
        keys, scores = moves.choices(np.array([*totals], np.int64), np.full(len(totals), die))
        reached = zip(keys.flat, (scores + np.array([*totals.values()])).flat, strict=True)
        totals = {key: score for key, score in sorted(reached) if key >= 0}
    return max(totals.values(), default=0)


ODD = [each for each in (*KNOWN, *listed("usual")) if each.name not in ("score", "arrow")]
ENGINES = [
    best_score,
    by_arrays,
    lambda dice, rules: compiled.answers([dice], rules)[0],
]


@settings(seeded, max_examples=120)
@given(
    strategies.dice(),
    st.lists(st.sampled_from(ODD) | st.sampled_from(listed("rare")), min_size=1, max_size=3),
)
def test_engines_agree_on_all_the_rules_that_they_do_not_refuse(dice, mistakes):
    answers = []
    for engine, lanes in product(ENGINES, (False, True)):
        with suppress(NotModelled):
            answers.append(engine(dice, rules_for(*mistakes, lanes=lanes)))
    assert len(set(answers)) <= 1
    assert len(answers) == 6 or rules_for(*mistakes).search


def test_engines_refuse_what_they_cannot_model():
    searched = rules_named("mark-not-set:0")
    for engine in partial(best_score, SAMPLES[0]), table.all_answers, partial(replay, ()):
        with pytest.raises(NotModelled):
            engine(searched)
    with pytest.raises(NotModelled):
        compiled.answers(SAMPLES, rules_named("mark-not-set:0", "shortcut-optional-all"))


@pytest.mark.parametrize("mistake", ["pass-scores:1", "overshoots-block:1", "forty-apart:ring-10"])
def test_table_agrees_with_the_compiled_engine(mistake):
    indexes, rules = range(0, INPUT_COUNT, 9973), rules_named(mistake)
    inputs = [dice_at(index) for index in indexes]
    assert (table.all_answers(rules)[indexes] == compiled.answers(inputs, rules)).all()


@pytest.mark.slow
@pytest.mark.parametrize("style", [0, 1, 4, 8])
def test_simulated_search_is_right_where_its_fault_cannot_show(style):
    """With ones and twos, no piece finishes."""
    inputs = [(1, 2, 1, 1, 2, 1, 1, 1, 1, 1), (2, 1, 1, 2, 1, 1, 1, 1, 1, 1)]
    found = compiled.answers(inputs, rules_named(f"stops-at-finished:{style}"))
    assert found.tolist() == [best_score(dice) for dice in inputs]


FINISHING = [Move(5, 1, "start", "ring-10", 10), Move(5, 1, "ring-10", "inner-30", 30)]
FINISHING += [Move(5, 1, "inner-30", "finish", 0)]


@pytest.mark.parametrize(
    ("play", "objection"),
    [
        ([FINISHING[0], replace(FINISHING[0], piece=2)], Objection(2, "blocked")),
        ([*FINISHING, Move(1, 1, "finish", "finish", 0, True)], Objection(4, "finished")),
        ([*FINISHING, Move(1, 1, "finish", "ring-2", 2)], Objection(4, "finished")),
        ([Move(1, 1, "start", "start", 0, True)], Objection(1, "pass")),
        ([Move(1, 5, "start", "ring-2", 2)], Objection(1, "piece")),
        ([Move(1, 1, "ring-2", "ring-4", 4)], Objection(1, "piece")),
        ([Move(1, 1, "start", "ring-2", 3)], Objection(1, "score", "ring-2", 2)),
        (
            [FINISHING[0], Move(1, 1, "ring-10", "ring-12", 12)],
            Objection(2, "landing", "inner-13", 13),
        ),
    ],
)
def test_replay_objects_to_the_first_bad_move(play, objection):
    assert replay(tuple(play)) == objection


def test_replay_under_a_mistake_objects_to_right_moves():
    assert replay(tuple(FINISHING), rules_named("overshoot-refused")) == Objection(3, "refused")
    assert replay(best_play(SAMPLES[0]), rules_named("nine-dice")) == Objection(10, "die")


@seeded
@given(st.integers(0, INPUT_COUNT - 1), st.integers(0, 10))
def test_index_and_dice_are_inverses(index, length):
    assert index_of(dice_at(index)) == index
    assert index in beginning_with(dice_at(index)[:length])


def test_simplest_is_lowest_sum_before_lexicographic():
    chosen = np.zeros(INPUT_COUNT, bool)
    for dice in [(1,) * 9 + (5,), (2,) + (1,) * 9, (1, 2) + (1,) * 8]:
        chosen[index_of(dice)] = True
    assert table.simplest(chosen) == (1, 2) + (1,) * 8
