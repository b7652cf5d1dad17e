"""Answers that no play could score, and programs that fit no mistake, get no false sentence."""

import pytest

from oracle.dice import SAMPLES
from tests.helpers import result_of, slipped, write
from tests.students.slips import NINETEEN
from yutnori.explaining.evidence import Evidence

pytestmark = pytest.mark.usefixtures("here")
PRINTS = 'printf("%d\\n", answer);'


@pytest.mark.parametrize(
    ("answers", "scores"),
    [
        ([-1, -1, 190], [0, 0, 190]),
        ([-190, -133, 0], [-190, -133, 0]),
        ([10**19, -(10**19), -1], [2**62, -(2**62), -1]),
    ],
)
def test_only_a_sole_low_answer_stands_for_no_complete_play(answers, scores):
    assert list(Evidence(dict(zip(SAMPLES, answers, strict=False))).scores.values()) == scores


@pytest.mark.slow
@pytest.mark.parametrize(
    "printing", ['printf("%d", -answer);', 'printf("%d00000000000000000", answer);']
)
def test_answers_that_no_play_scores_name_no_mistake(printing):
    result = result_of(slipped("table.c", (PRINTS, printing)), budget=1)
    assert (result.verdict, result.explanation, result.problem) == ("wrong", None, None)
    assert "not-explained" not in [note.id for note in result.notes]


@pytest.mark.slow
@pytest.mark.mutants
def test_dice_read_in_reverse_are_not_taken_for_a_missing_check():
    result = result_of(slipped("table.c", ("&dice[i]", "&dice[9 - i]")), budget=3)
    assert (result.verdict, result.explanation) == ("wrong", None)
    assert [lead for lead in result.leads if "9 - i" not in lead.text] == []


@pytest.mark.slow
def test_our_error_while_explaining_leaves_the_verdict_and_the_counterexample(monkeypatch):
    monkeypatch.setattr("yutnori.explaining.analysing.account_for", lambda *_: 1 / 0)
    result = result_of(slipped("table.c", NINETEEN))
    assert (result.verdict, result.discrepancies[0].actual, result.problem) == ("wrong", 132, None)
    assert "ZeroDivisionError" in result.notes[0].params["cause"].params["detail"]


@pytest.mark.slow
@pytest.mark.mutants
def test_fault_in_a_helper_file_gets_no_lead_in_the_main_one():
    source = slipped("table.c", NINETEEN).read_text()
    table = source[source.index("int board") : source.index("int dice")]
    write("board.h", table)
    result = result_of(write("a.c", source.replace(table, '#include "board.h"\n')), budget=3)
    assert (result.explanation.parts[0].id, result.leads) == ("score:inner-19:18", ())
