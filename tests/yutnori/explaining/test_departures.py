"""What a report shows of a program's own plays."""

import pytest

from oracle.replay import replay
from tests.helpers import ids, result_of, saved, slipped, write
from tests.students import slips
from tests.students.styles import BOARD, STYLES

pytestmark = pytest.mark.usefixtures("here")


def lines(departure):
    return [line.number for line in departure.shown]


def test_each_of_three_faults_gets_its_own_play_and_line():
    result = result_of(slipped("table.c", slips.FINISHED, slips.TYPO, slips.NINETEEN))
    found = {each.mistake: each for each in result.trace.departures}
    assert found.keys() == ids(result) and result.explanation.exact and result.runs < 60
    for mistake, line in (
        ("pass-finished", 26),
        ("entry-short:inner-26:3", 14),
        ("score:inner-19:18", 12),
    ):
        departure = found[mistake]
        assert (departure.kind, departure.line) == ("illegal", 31) and line in lines(departure)
        assert replay(departure.play).move == len(departure.play)


def test_missed_play_names_the_test_that_turns_it_away(run):
    twins = slips.blocked_if("next != 32 && (visited[next] || (next == 22 && visited[8]))")
    out = run("check", slipped("table.c", twins), "--output", "r.json").out
    (departure,) = saved()[0]["trace"]["departures"]
    assert (departure["kind"], departure["line"]) == ("missed", 28)
    assert departure["play"][-1]["to"] == "inner-16"
    assert "Line 28 seems to turn it away" in out and "  28 | if (next != 32" in out
    assert "28번째 줄" in run("report", "r.json", "--lang", "ko", "--output", "r.html").out


def test_bound_that_loses_a_best_play_is_shown_with_its_line(run):
    bound = (
        "    for (int i = 0; i < 4",
        "    if (sum + 25 * (10 - depth) <= answer) return;\n    for (int i = 0; i < 4",
    )
    assert "Its search stops short at line 23" in run("check", slipped("table.c", bound)).out
    safe = bound[0], bound[1].replace("25", "40")
    result = result_of(slipped("table.c", safe), budget=0.01)
    assert (result.verdict, result.notes, result.trace.departures) == ("agrees", (), ())


def test_false_block_of_one_lane_that_the_suite_passes_is_found_by_its_trace():
    blocked = "if (ok) {", "if (ok && !(BLOCK)) {"
    other = "(lane[{0}] == 0 && at[{0}] == 11)"
    block = f"l == 2 && p == 3 && dice[turn] == 1 && ({' || '.join(map(other.format, range(4)))})"
    result = result_of(slipped("lists.c", (blocked[0], blocked[1].replace("BLOCK", block))))
    assert (result.verdict, ids(result)) == ("wrong", {"entry-blocked:inner-25@ring-20:1:ring-22"})


def test_departure_that_changes_no_answer_is_a_note():
    again = (
        slips.FINISHED[0],
        "",
    )
    restarts = "board[now][dice[depth]]", "board[now % 32][dice[depth]]"
    result = result_of(
        slipped("table.c", again, restarts, ("if (i > 0 && horse[i - 1] == 0) break;", "")),
        budget=0.01,
    )
    assert result.verdict == "agrees"
    assert [note.params["mistake"].id for note in result.notes] == ["mistake-finished-restarts"]


@pytest.mark.slow
def test_program_with_no_trace_is_told_so_and_explained_by_its_answers():
    hidden = "sum + board[next][0]", "sum - -board[next][0]"
    result = result_of(slipped("table.c", hidden, slips.FINISHED))
    assert (result.trace, ids(result)) == (None, {"pass-finished"})
    assert [note.params["why"].id for note in result.notes] == ["no-trace-no-total"]


@pytest.mark.slow
def test_rules_of_a_program_that_is_too_slow_are_explained_too(run):
    slow = """
import time
dice = list(map(int, input().split()))
print(solve(dice))
while dice == [1, 2, 3, 4, 1, 2, 3, 4, 1, 2] and time.process_time() < 1.2:
    pass
"""
    write("a.py", BOARD + STYLES["CARRIED"].replace(" - {21}", "") + slow)
    done = run("check", "a.py", "--time-limit", 1, "--budget", 0, "--output", "r.json")
    assert saved()[0]["verdict"] == "time-limit"
    assert "With the time limit lifted, it also gives a wrong answer" in done.out
    assert "a finished piece can use up a die" in done.out and "PyPy3" in done.out
    assert "도 틀립니다.\n" not in run("report", "r.json", "--lang", "ko").out


@pytest.mark.slow
def test_missing_shortcut_points_to_the_line_that_turns_at_the_others():
    result = result_of(slipped("orders.c", (" from == 15 ? 27 :", "")))
    (departure,) = result.trace.departures
    assert ids(result) == {"shortcut-missing:ring-30"} and 15 in lines(departure)
