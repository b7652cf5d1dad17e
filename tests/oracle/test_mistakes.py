import random
from collections import Counter

import pytest

from oracle import compiled, suite
from oracle.board import COPIES, LANES
from oracle.dice import FACES, INPUT_COUNT, SAMPLES, dice_at, index_of
from oracle.grading import exposed
from oracle.mistakes import SEEN, Mistake, listed, rules_for
from oracle.rules import LANED, RULES
from oracle.table import all_answers, right_answers
from tests.helpers import rules_named
from tools import atoms, rebuild

MISTAKES = {each.id: rules_for(each) for each in listed("known")}
DATA = suite.load()
BEHAVIOUR = {made.id: each for each in DATA.behaviours for made in each.mistakes}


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
    assert Mistake("finished-restarts") in DATA.harmless


def test_data_was_built_from_todays_mistakes():
    assert DATA.fingerprint == rebuild.fingerprint(), "run: python -m tools.rebuild"
    assert sorted([*BEHAVIOUR, *(each.id for each in DATA.harmless)]) == sorted(MISTAKES)
    assert RULES not in MISTAKES.values()
    assert suite.DATA.stat().st_size < 1_000_000


def test_core_exposes_every_mistake_with_several_inputs_where_it_has_them():
    assert len(DATA.core) <= 400
    for each in DATA.behaviours:
        inputs = [dice for dice in each.wrong_answers if dice not in SAMPLES][:3]
        assert len(inputs) == min(3, each.wrong_inputs)
        answers = compiled.answers(inputs, rules_for(each.mistakes[-1])).tolist()
        assert answers == [each.wrong_answers[dice] for dice in inputs]
        assert all(each.wrong_answers[d] != right_answers()[index_of(d)] for d in inputs)


def test_faults_seen_in_real_programs_are_exposed_within_twenty_runs():
    first = (SAMPLES + DATA.inputs)[:20]
    assert all(BEHAVIOUR[made.id].wrong_answers.keys() & first for made in SEEN)


def test_grading_computes_inputs_that_are_not_in_the_data():
    wrong = (all_answers(MISTAKES["pass-finished"]) != right_answers()).nonzero()[0]
    dice = next(dice for index in wrong.tolist() if (dice := dice_at(index)) not in DATA.core)
    shown = {each.mistakes[0].id for each, yes in exposed([dice]) if yes}
    assert "pass-finished" in shown
    assert "pieces:5" not in shown


def shows(mistake, inputs):
    right = right_answers()[[index_of(dice) for dice in inputs]]
    return bool((compiled.answers(inputs, rules_for(mistake)) != right).any())


@pytest.mark.slow
def test_whole_suite_exposes_every_harmful_false_block():
    inputs, plays = SAMPLES + DATA.inputs, atoms.BestPlays(RULES)
    assert len(set(inputs)) == len(inputs) <= 2000
    assert {right_answers()[index_of(dice)] for dice in inputs} >= {113, 284}
    found = plays.false_blocks([index_of(dice) for dice in inputs])
    witness = {atom: dice for dice, each in zip(inputs, found, strict=True) for atom in each}
    assert len(witness) == DATA.atoms["false"]
    # Another engine confirms each, and whole tables show that a sample of the rest are harmless.
    assert all(shows(plays.mistake(atom), [dice]) for atom, dice in witness.items())
    others = [(move * 64 + standing) for move in range(160) for standing in range(33)]
    for atom in random.Random(0).sample(sorted(set(others) - witness.keys()), 10):
        assert (all_answers(rules_for(plays.mistake(atom))) == right_answers()).all()


@pytest.mark.slow
def test_whole_suite_exposes_every_harmful_false_block_lane_by_lane():
    inputs, plays = SAMPLES + DATA.inputs, atoms.BestPlays(LANED)
    found = plays.false_blocks([index_of(dice) for dice in inputs])
    witness = {atom: dice for dice, blocks in zip(inputs, found, strict=True) for atom in blocks}
    assert len(witness) == DATA.atoms["false_by_lane"]
    # Each of the last inputs is there for a block that no other input exposes.
    times = Counter(atom for blocks in found for atom in blocks)
    assert inputs[-len(DATA.by_lane) :] == DATA.by_lane
    assert all(any(times[atom] == 1 for atom in blocks) for blocks in found[-len(DATA.by_lane) :])
    # Another engine confirms a sample, and random inputs expose no block that the suite misses.
    chance = random.Random(0)
    for atom in chance.sample(sorted(witness), 300):
        assert shows(plays.mistake(atom), [witness[atom]])
    assert (
        set().union(*plays.false_blocks(chance.sample(range(INPUT_COUNT), 30_000)))
        <= witness.keys()
    )


@pytest.mark.slow
def test_false_block_in_one_lane_that_the_suite_does_not_expose_is_harmless():
    chance, squares = random.Random(0), [*LANES["ring-10"], *COPIES]
    for _ in range(20):
        block = chance.choice(COPIES), chance.choice(FACES), chance.choice(squares)
        mistake = Mistake("entry-blocked", block)
        if not shows(mistake, SAMPLES + DATA.inputs):
            assert (all_answers(rules_for(mistake)) == right_answers()).all(), mistake.id


@pytest.mark.slow
def test_whole_suite_exposes_every_harmful_missed_block_lane_by_lane():
    found = [id for id in atoms.missed_blocks() if shows(id, DATA.core) or shows(id, DATA.wide)]
    assert len(found) == DATA.atoms["missed"]
    assert Mistake.parse("entry-misses:inner-25@ring-10:1:inner-30@ring-30") in found


@pytest.mark.slow
def test_core_exposes_slips_of_scores_and_of_the_search():
    slips = [each for each in listed("usual") if each.kind == "score" and "@" not in each.id]
    assert len(slips) > 200
    assert all(shows(id, DATA.core) for id in slips)
    assert all(
        shows(id, DATA.core)
        for id in listed("usual")
        if id.family == "searches" and id.params == (4,)
    )


def test_mistakes_compose_in_either_order():
    one, other = "arrow:ring-8:inner-19", "score:inner-19:18"
    assert rules_named(one, other).options == rules_named(other, one).options
    assert rules_named(one, other).options["ring-8", 1][0].score == 18


def test_squares_of_a_move_are_where_it_begins_and_of_a_score_where_it_ends():
    assert Mistake.parse("entry-short:inner-26:3").squares == ("inner-26",)
    assert Mistake.parse("arrow:ring-4:ring-8").squares == ("start", "ring-2", "ring-4")
    assert Mistake.parse("scores-swapped:ring-2:inner-19").squares == ("ring-2", "inner-19")
    assert Mistake.parse("forty-apart:ring-10").squares == ("ring-40",)


@pytest.mark.parametrize("id", ["no-such", "pieces", "pieces:3:4", "never-leaves:ring-3"])
def test_id_is_checked(id):
    with pytest.raises(ValueError, match=id):
        Mistake.parse(id)


def test_every_id_reads_back():
    every = [each for tier in ("known", "usual") for each in listed(tier)]
    assert [Mistake.parse(each.id) for each in every] == every
