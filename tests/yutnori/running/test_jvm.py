"""A shared JVM must give the findings that fresh processes give."""

from dataclasses import replace

import pytest

from oracle import suite
from oracle.dice import index_of
from tests.helpers import result_of, slipped
from yutnori.running import jvm, programs, runner

pytestmark = [pytest.mark.usefixtures("here"), pytest.mark.slow]

PRINT = "System.out.println(best);"
EXITS = 'System.class.getMethod("ex" + "it", int.class).invoke(null, 0);'


@pytest.mark.parametrize(
    ("edit", "shared"),
    [
        ((PRINT, PRINT), True),
        (("16, 19, 22", "16, 18, 22"), True),
        ((PRINT, PRINT + "System.exit(0);"), False),
        ((PRINT, f"{PRINT} try {{ {EXITS} }} catch (Exception e) {{}}"), False),
    ],
    ids=["static-state", "wrong", "exit", "hidden-exit"],
)
def test_findings_are_those_of_fresh_processes(edit, shared, monkeypatch):
    source, spawned, spawn = slipped("Main.java", edit), [], programs.Program.spawn
    monkeypatch.setattr(programs.Program, "spawn", lambda *a: spawned.append(a[1]) or spawn(*a))
    options = {"cases": suite.load().core[:10], "only_cases": True}
    warm = result_of(source, **options)
    assert (len(spawned) < 10) == shared
    assert {programs.lines([each.dice]) for each in warm.discrepancies} <= set(spawned)
    monkeypatch.setattr(runner, "can_share", lambda _: False)
    untimed = {"slowest": 0, "median": 0}
    assert replace(warm, **untimed) == replace(result_of(source, **options), **untimed)


def test_pass_that_a_fresh_process_would_fail_is_caught_by_the_sample(monkeypatch):
    # Only its host sets this property.
    odd = (
        PRINT,
        'System.out.println(System.getProperty("YUTNORI_EDITS") != null'
        " || dice[0] > 4 ? best : 0);",
    )
    monkeypatch.setattr(jvm, "SAMPLED", 3)
    inputs = sorted(suite.load().core[:24], reverse=True)
    result = result_of(slipped("Main.java", odd), cases=inputs, only_cases=True, jobs=1)
    assert {each.dice for each in result.discrepancies} == {dice for dice in inputs if dice[0] < 5}


@pytest.mark.parametrize(
    "late",
    [
        'for (char c : ("" + best).toCharArray()) System.out.write(c);',
        "in.close(); System.in.read();" + PRINT,
        "for (int i = 0; i < 9000000; i++) System.err.println(i);" + PRINT,
    ],
    ids=["unflushed", "closed", "flood"],
)
def test_what_only_a_fresh_process_would_fail_does_not_pass(late):
    inputs = [dice for dice in suite.load().core if index_of(dice) % jvm.SAMPLED][:6]
    when = " && ".join(f"dice[{i}] == {die}" for i, die in enumerate(inputs[-1]))
    source = slipped("Main.java", (PRINT, f"if ({when}) {{ {late} }} else {PRINT}"))
    result = result_of(source, cases=inputs, only_cases=True, jobs=1, time_limit=2)
    assert [each.dice for each in result.discrepancies] == inputs[-1:]
