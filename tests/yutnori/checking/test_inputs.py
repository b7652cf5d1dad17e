import hashlib
import inspect
import json
import shlex
from contextlib import closing
from dataclasses import fields
from datetime import datetime
from pathlib import Path

import pytest

import yutnori
from oracle import suite
from oracle.dice import SAMPLES
from tests.helpers import CORE, RIGHT, SAMPLE, WHOLE, result_of, saved, slipped, wait_for, write
from tests.students.slips import TYPO
from yutnori.checking.drawing import Drawing
from yutnori.checking.examples import draw
from yutnori.checking.inputs import chosen
from yutnori.checking.options import Options
from yutnori.running.pool import Pool

pytestmark = pytest.mark.usefixtures("here")


def drawn(seed, jobs=1, examples=40):
    drawing = chosen(Options(seed=seed, examples=examples), []).drawing
    with closing(Pool(jobs)) as pool:
        return [dice for batch in drawing.batches(pool, lambda: False) for dice in batch]


@pytest.mark.slow
def test_drawing_depends_on_the_seed_alone_and_leaves_no_file(here, monkeypatch):
    monkeypatch.setattr("yutnori.checking.drawing.BATCH", 25)
    inputs = drawn(1)
    assert len(set(inputs) - {*SAMPLES, *suite.load().inputs}) == len(inputs) == 40
    assert inputs == drawn(1, jobs=3) != drawn(2)
    assert list(here.iterdir()) == []


@pytest.mark.slow
def test_installed_plugin_of_hypothesis_cannot_disturb_the_drawing(here, monkeypatch):
    write("site/broken-1.dist-info/METADATA", "Name: broken\nVersion: 1\n")
    write("site/broken-1.dist-info/entry_points.txt", "[hypothesis]\n_ = no_such_module\n")
    monkeypatch.setenv("PYTHONPATH", str(here / "site"))
    assert len(drawn(1, examples=3)) == 3


def test_batch_runs_while_the_next_is_drawn_and_none_is_drawn_in_vain(monkeypatch):
    begun = []
    monkeypatch.setattr("yutnori.checking.drawing.BATCH", 1)
    monkeypatch.setattr("yutnori.checking.drawing._draw", lambda *a: begun.append(a[2]) or [SAMPLE])
    with closing(Pool(2)) as pool:
        batches = Drawing(9).batches(pool, lambda: False)
        assert next(batches) == [SAMPLE]
        wait_for(lambda: sorted(begun) == [0, 1])
        assert next(batches) != [SAMPLE]
    assert max(begun) <= 2


def test_strategy_hardly_ever_repeats_an_input():
    assert len(set(draw(200, seed=0, batch=0))) >= 190


def test_saved_report_is_replayed_first_and_the_fixed_inputs_are_counted(run):
    cases = "--cases", write("c.txt", "2222222222\n3333333333\n4444444444"), "--only-cases"
    write("s.py", "def f(d): return 0")
    run("check", "s.py:f", *cases, "--output", "before.json")
    write("s.py", RIGHT + "def f(d): return right(d) * (d[0] != 2)")
    out = run("check", "s.py:f", "--cases", "before.json", "--only-cases", "--output", "r.json").out
    assert "2 fixed, 1 still failing" in out
    assert saved()[0]["replay"] == {"inputs": 3, "fixed": 2, "failing": 1}
    own = chosen(Options(cases=("before.json",)), []).own
    assert own[:3] == [(2,) * 10, (3,) * 10, (4,) * 10]
    run("check", "lanes", "--cases", "before.json", "--only-cases", "--output", "r.json")
    assert "no failing input" in run("check", "lanes", "--cases", "r.json", "--only-cases").err


def test_markdown_report_says_what_ran_and_its_command_runs_it_again(run):
    source = write("my solver.py", "def f(d): return 7")
    named = "my solver.py:f", "lanes", "--cases", "1111111111", "--only-cases"
    run("check", *named, "--output", "r.md", "--output", "first.json")
    report, first = Path("r.md").read_text(), json.loads(Path("first.json").read_text())
    digest = hashlib.sha256(source.read_bytes()).hexdigest()
    assert first["solvers"][0]["sha256"] == digest and digest[:12] in report
    assert f"yutnori {yutnori.__version__}" in report and datetime.fromisoformat(first["started"])
    assert " 1.0x" in report
    run(*shlex.split(report.splitlines()[-2])[1:], "--output", "again.json")
    again = json.loads(Path("again.json").read_text())
    assert again["side_by_side"] == first["side_by_side"] and "--seed" not in report
    assert "disagree" not in run("check", "graph", "lanes", "--dice", "1111111111").out


def test_python_api_takes_each_option():
    keywords = list(inspect.signature(yutnori.check).parameters)[1:]
    assert keywords == [each.name for each in fields(Options)]


@pytest.mark.slow
def test_traces_stand_in_for_the_core_of_a_slow_solver_and_the_report_says_so(run, second_a_run):
    done = run("check", slipped("table.c"), "--budget", 30, "--output", "r.json")
    assert (done.status, saved()[0]["runs"], saved()[0]["coverage"]["by_traces"]) == (0, 18, True)
    assert "it was traced instead" in done.out


@pytest.mark.slow
@pytest.mark.usefixtures("no_mistakes_named")
def test_sleeping_is_charged_to_the_budget():
    write("s.py", RIGHT + "import time\ndef f(d): time.sleep(0.2); return 7 + d[0]")
    assert result_of("s.py:f", budget=1).runs < 100


@pytest.mark.slow
def test_budget_never_cuts_the_core_of_a_solver_that_prunes_and_the_report_says_what_is_left(run):
    done = run("check", "lanes", "--budget", 0.001, "--examples", 7, "--output", "r.json")
    assert done.status == 0 and saved()[0]["runs"] >= CORE and "the core inputs" in done.out
    assert "The budget ran out" in done.out and "check lanes --budget 0 --examples 7" in done.out
    done = run("check", "lanes", "--budget", 0, "--examples", 0)
    assert f"{WHOLE:,} inputs" in done.out and "wrongly blocked or wrongly allowed" in done.out


@pytest.mark.slow
def test_slow_wrong_solver_stops_at_the_budget_with_the_best_explanation_so_far(second_a_run):
    result = result_of(slipped("table.c", TYPO), budget=60)
    assert result.runs < CORE
    assert result.explanation.parts[0].id == "entry-short:inner-26:3"


def test_cases_take_paths_and_dice_in_one_list():
    write("s.py", RIGHT + "def f(d): return 0")
    cases = [write("c.txt", "3333333333"), [4] * 10, "2222222222"]
    result = result_of("s.py:f", cases=cases, only_cases=True)
    assert [each.dice for each in result.discrepancies] == [(2,) * 10, (3,) * 10, (4,) * 10]
