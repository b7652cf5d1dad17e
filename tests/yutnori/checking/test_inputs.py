import inspect
from dataclasses import fields

import pytest

import yutnori
from tests.helpers import CORE, RIGHT, WHOLE, result_of, saved, slipped, write
from tests.students.slips import TYPO
from yutnori.checking import shards
from yutnori.checking.inputs import chosen
from yutnori.checking.options import Options

pytestmark = pytest.mark.usefixtures("here")


def drawn(seed, part=None):
    inputs = chosen(Options(seed=seed, examples=40), [])
    return (shards.part_of(inputs, part) if part else inputs).drawn(lambda: False)


def test_drawing_depends_on_the_seed_and_the_shard_alone_and_leaves_no_file(here):
    whole = drawn(1)
    assert len(whole) == 40 and len(set(whole)) > 30
    assert drawn(1, "shard1") == whole[10:20] != drawn(2, "shard1")
    assert list(here.iterdir()) == []


def test_python_api_takes_each_option():
    keywords = list(inspect.signature(yutnori.check).parameters)[1:]
    assert keywords == [each.name for each in fields(Options)]


def test_budget_never_cuts_the_core_of_a_right_solver_and_the_report_says_what_is_left(run):
    done = run("check", "lanes", "--budget", 0.001, "--output", "r.json")
    # Two inputs of the wide tier are traced.
    assert (done.status, saved()[0]["runs"], saved()[0]["coverage"]["wide_run"]) == (0, CORE + 2, 2)
    assert "The budget ran out" in done.out and "yutnori check lanes --budget 0" in done.out
    done = run("check", "lanes", "--budget", 0, "--examples", 0)
    assert f"{WHOLE:,} inputs" in done.out and "every single false or missed block" in done.out


def test_slow_wrong_solver_stops_at_the_budget_with_the_best_explanation_so_far(second_a_run):
    result = result_of(slipped("table.c", TYPO), budget=60)
    assert result.runs < CORE
    assert result.explanation.parts[0].id == "entry-short:inner-26:3"


def test_cases_take_paths_and_dice_in_one_list():
    write("s.py", RIGHT + "def f(d): return 0")
    cases = [write("c.txt", "3333333333"), [4] * 10, "2222222222"]
    result = result_of("s.py:f", cases=cases, only_cases=True)
    assert [each.dice for each in result.discrepancies] == [(2,) * 10, (3,) * 10, (4,) * 10]
