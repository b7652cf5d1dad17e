import inspect

import pytest
from hypothesis import configuration, given, settings
from hypothesis.database import InMemoryExampleDatabase

import yutnori
from solvers.transitions import solve
from tests.helpers import SAMPLE, WHOLE, seeded
from yutnori import crosscheck
from yutnori.pytest_run import RUNS, PytestRun
from yutnori.testing import assert_agrees


@pytest.mark.parametrize(
    "options", [{"jobs": "2"}, {"cases": 3}, {"time_limit": 0}, {"budget": -1}]
)
def test_check_refuses_a_wrong_option(options):
    with pytest.raises(ValueError, match="it takes"):
        yutnori.check("lanes", **options)


@seeded
@given(dice=yutnori.dice())
def test_public_functions_agree(dice):
    assert sum(move.score for move in yutnori.best_play(dice)) == yutnori.best_score(list(dice))


@pytest.mark.parametrize("dice", [[1] * 9, [1] * 9 + [6], [1] * 9 + [1.0], [True] * 10, None, "12"])
def test_public_functions_refuse_wrong_dice(dice):
    with pytest.raises(ValueError, match=r"di[c]?e"):
        yutnori.best_score(dice)


def test_findings_print_and_save_their_report(here):
    findings = yutnori.check(lambda dice: 191, dice=SAMPLE)
    assert isinstance(findings, yutnori.Findings)
    assert str(findings).startswith("<lambda>  WRONG")
    assert repr(findings) == "<Findings: <lambda> wrong>"
    findings.save("r.md", lang="ko")
    assert "틀렸습니다" in (here / "r.md").read_text("utf-8")
    with pytest.raises(ValueError, match="must end in"):
        findings.save("r.xyz")


@pytest.mark.slow
@settings(seeded, max_examples=1)
@given(dice=yutnori.dice())
def test_check_works_inside_given_and_leaves_hypothesis_alone(dice):
    before = configuration.storage_directory(intent_to_write=False), settings()
    assert yutnori.check("lanes", cases=[dice], examples=8).solvers[0].coverage.examples_run == 8
    after = configuration.storage_directory(intent_to_write=False), settings()
    assert repr(after[1]) == repr(before[1])
    assert getattr(after[0], "path", after[0]) == getattr(before[0], "path", before[0])


@pytest.fixture
def profile(monkeypatch):
    """Its example database, and the inputs of each check that is made under it."""
    before = settings.get_current_profile_name()
    database, checked, cross_check = InMemoryExampleDatabase(), [], crosscheck.cross_check
    RUNS.append(PytestRun())  # Neither this run's seed nor its report concerns these checks.
    settings.register_profile("mine", derandomize=False, database=database, max_examples=12)
    settings.load_profile("mine")
    monkeypatch.setattr(
        crosscheck, "cross_check", lambda *a: checked.append(a[1]) or cross_check(*a)
    )
    yield database, checked
    settings.load_profile(before)
    RUNS.pop()


@pytest.mark.slow
def test_assert_agrees_follows_the_profile_and_the_seed(profile):
    RUNS[-1].hypothesis_seed = "77"
    assert_agrees(solve)
    (inputs,) = profile[1]
    assert (inputs.seed, inputs.drawing.count) == (77, 12)
    assert len({*inputs.own, *inputs.core, *inputs.wide}) == WHOLE


def test_derandomize_outranks_the_seed_as_in_hypothesis(profile):
    settings.register_profile("mine", derandomize=True, max_examples=12)
    settings.load_profile("mine")
    RUNS[-1].hypothesis_seed = "77"
    assert_agrees(solve, dice=SAMPLE)
    assert profile[1][0].seed == 0


def test_assert_agrees_takes_the_keywords_of_check():
    def keywords(function):
        return list(inspect.signature(function).parameters)[1:]

    assert keywords(assert_agrees) == keywords(yutnori.check)


def test_keywords_outrank_hypothesis_and_leave_its_database_alone(profile):
    database, checked = profile
    RUNS[-1].hypothesis_seed = "any text"
    with pytest.raises(AssertionError, match="test_api:<lambda>  WRONG"):
        assert_agrees(lambda dice: 0, examples=0, seed=0, explain=False)
    assert (checked[0].seed, checked[0].drawing.count) == (0, 0)
    RUNS[-1].hypothesis_seed = None
    with pytest.raises(AssertionError):
        assert_agrees(lambda dice: 0, dice=SAMPLE, explain=False)
    assert not database.data


@pytest.mark.slow
def test_assert_agrees_fails_with_the_report_and_runs_that_input_first_until_it_passes(profile):
    (database, checked), broken = profile, [True]

    def mine(dice):
        return solve(dice) // (not broken or dice != [5] * 10)

    with pytest.raises(AssertionError, match="mine  CRASH"):
        assert_agrees(mine)
    broken.clear()
    assert_agrees(mine)
    assert [inputs.own[0] for inputs in checked] == [SAMPLE, (5,) * 10]
    assert not any(database.data.values())
