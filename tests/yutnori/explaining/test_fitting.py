"""The search alone, on answers that the rules themselves give."""

import pytest
from yutnori.explaining.answers import Answers

from oracle import suite
from oracle.compiled import answers
from oracle.table import right_answer
from tests.helpers import rules_named
from yutnori.explaining.fitting import Mistake, search


def evidence(*ids):
    inputs = suite.load().core
    given = dict(zip(inputs, answers(inputs, rules_named(*ids)).tolist(), strict=True))
    return Answers(given, right_answer)


def found(fits):
    return {mistake.id for mistake in fits[0]}


@pytest.mark.parametrize(
    "ids", [{"score:inner-19:18", "pass-finished"}, {"score:inner-19:45"}], ids=len
)
def test_usual_and_rare_mistakes_are_found(ids):
    assert found(search(evidence(*ids), lambda: False)) == ids


def test_mistake_that_is_no_longer_needed_is_dropped():
    start = (Mistake.parse("no-collision:ring-40"),)
    fits = search(
        evidence("no-collision-on:inner-25:inner-30:inner-35:ring-40"), lambda: False, start
    )
    assert len(fits[0]) == 1 and fits[0] != start


def test_right_answers_and_a_search_that_is_stopped_give_no_mistake():
    assert search(evidence(), lambda: False) == [()]
    assert search(evidence("pieces:3"), lambda: True) == [()]
