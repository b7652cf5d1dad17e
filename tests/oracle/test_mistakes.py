import pytest

from oracle import arrays, rebuild, suite
from oracle.dice import SAMPLES, dice_at, index_of
from oracle.grading import exposed
from oracle.mistakes import SEEN, every_mistake
from oracle.rules import RULES
from oracle.table import all_answers, right_answers

MISTAKES = dict(every_mistake())
DATA = suite.load()
BEHAVIOUR = {name: each for each in DATA.behaviours for name in each.mistakes}


@pytest.mark.parametrize(
    ("mistake", "count", "first", "gives", "right", "passes_samples"),
    [
        ("shortcut-missing:ring-30", 3_191_537, "1111113444", 130, 126, True),
        ("no-collision:ring-40", 2_364_102, "1111125345", 155, 132, False),
        ("entry-short:inner-26:3", 186_729, "1111134433", 144, 149, True),
        ("twins-block:ring-16", 135_782, "1111111445", 120, 123, True),
        ("twins-block:ring-30", 124_373, "1111255542", 160, 164, True),
        ("pass-blocked", 80_895, "1111311221", 147, 144, True),
        ("exact-finish-refused", 22_095, "1112431552", 165, 167, True),
        ("pieces:3", 14_726, "1113544455", 164, 166, False),
        ("finish-holds-one", 251, "5515555533", 178, 179, False),
        ("pass-finished", 127, "5511111443", 192, 191, True),
        ("twin-blocks-from-lane:ring-30:inner-30:ring-30", 1, "4452144434", 214, 216, True),
    ],
)
def test_wrong_rule_has_its_known_figures(mistake, count, first, gives, right, passes_samples):
    table = all_answers(MISTAKES[mistake])
    wrong = table != right_answers()
    index = int(wrong.argmax())
    assert wrong.sum() == count == BEHAVIOUR[mistake].wrong_inputs
    assert dice_at(index) == tuple(map(int, first))
    assert (table[index], right_answers()[index]) == (gives, right)
    assert (not any(wrong[index_of(dice)] for dice in SAMPLES)) == passes_samples


def test_finished_piece_that_starts_again_is_harmless():
    assert (all_answers(MISTAKES["finished-restarts"]) == right_answers()).all()
    assert "finished-restarts" in DATA.harmless


def test_data_was_built_from_todays_mistakes():
    assert DATA.fingerprint == rebuild.fingerprint(), "run: python -m oracle.rebuild"
    assert sorted([*BEHAVIOUR, *DATA.harmless]) == sorted(name for name, _ in every_mistake())
    assert RULES not in MISTAKES.values()
    assert suite.DATA.stat().st_size < 1_000_000


def test_suite_exposes_every_mistake_with_several_inputs_where_it_has_them():
    assert len(set(DATA.inputs)) == len(DATA.inputs) <= 400
    for each in DATA.behaviours:
        inputs = [dice for dice in each.wrong_answers if dice not in SAMPLES][:3]
        assert len(inputs) == min(3, each.wrong_inputs)
        answers = arrays.answers(inputs, MISTAKES[each.mistakes[-1]]).tolist()
        assert answers == [each.wrong_answers[dice] for dice in inputs]
        assert all(each.wrong_answers[d] != right_answers()[index_of(d)] for d in inputs)


def test_faults_seen_in_real_programs_are_exposed_within_twenty_runs():
    first = (SAMPLES + DATA.inputs)[:20]
    assert all(BEHAVIOUR[name].wrong_answers.keys() & first for name in SEEN)


def test_data_tells_every_two_behaviours_apart():
    marks = {(*each.wrong_answers.items(), *each.separators.items()) for each in DATA.behaviours}
    assert len(marks) == len(DATA.behaviours)
    for each in DATA.behaviours:
        if each.separators:
            answers = arrays.answers(list(each.separators), MISTAKES[each.mistakes[0]])
            assert answers.tolist() == list(each.separators.values())


def test_grading_computes_inputs_that_are_not_in_the_data():
    wrong = (all_answers(MISTAKES["pass-finished"]) != right_answers()).nonzero()[0]
    dice = next(dice for index in wrong.tolist() if (dice := dice_at(index)) not in DATA.inputs)
    shown = {each.mistakes[0] for each, yes in exposed([dice]) if yes}
    assert "pass-finished" in shown
    assert "pieces:5" not in shown
