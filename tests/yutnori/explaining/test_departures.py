"""What a report shows of a program's own plays."""

import pytest

from tests.helpers import ids, result_of, saved, slipped, write
from tests.students import slips
from tests.students.styles import BOARD, STYLES

pytestmark = [pytest.mark.usefixtures("here"), pytest.mark.slow]


def lines(departure):
    return [line.number for line in departure.shown]


@pytest.mark.every_mutant
def test_each_of_three_faults_gets_its_own_counterexample_and_each_wrong_number_its_line():
    result = result_of(slipped("table.c", slips.FINISHED, slips.TYPO, slips.NINETEEN))
    firsts = {each.mistake: each for each in reversed(result.leads)}
    assert len(ids(result)) == 3 and result.explanation.exact and result.runs < 60
    assert {mistake: (lead.line, lead.kind) for mistake, lead in firsts.items()} == {
        "entry-short:inner-26:3": (14, "mutant"),
        "score:inner-19:18": (12, "mutant"),
    }
    assert firsts["score:inner-19:18"].sure
    start, end = firsts["score:inner-19:18"].entry
    assert firsts["score:inner-19:18"].text[start - 1 : end + 4] == "{18, 29"
    for departure in result.trace.departures:
        assert departure.dice in [each.dice for each in result.discrepancies]


@pytest.mark.mutants
def test_missed_move_leads_to_the_condition_that_refuses_it(run):
    exact = slips.blocked_if("(next != 32 && visited[next]) || (now == 20 && dice[depth] == 1)")
    out = run("check", slipped("table.c", exact), "--output", "r.json").out
    (departure,) = saved()[0]["trace"]["departures"]
    assert (departure["kind"], departure["line"]) == ("missed", 28)
    assert departure["play"][-1]["to"] == "finish"
    assert "never tries the legal move" in out and "  28 | if ((next != 32" in out
    assert "28번째 줄" in run("report", "r.json", "--lang", "ko", "--output", "r.html").out


@pytest.mark.mutants
def test_collision_gets_no_lead(run):
    twins = slips.blocked_if("next != 32 && (visited[next] || (next == 22 && visited[8]))")
    out = run("check", slipped("table.c", twins), "--output", "r.json").out
    (result,) = saved()
    assert result["explanation"]["exact"] and result["leads"] == []
    assert len(out.splitlines()) <= 25


@pytest.mark.parametrize("name", ["Main.java", "a.py"])
@pytest.mark.mutants
def test_mutants_find_the_line_in_java_and_python(name):
    old, new = "16, 19, 22", "16, 18, 22"
    if name == "a.py":
        main = "print(solve(list(map(int, input().split()))))"
        source = write(name, BOARD.replace(old, new) + STYLES["CARRIED"] + main)
        right = (BOARD + STYLES["CARRIED"] + main).splitlines()
    else:
        source = slipped(name, (old, new))
        right = source.read_text().replace(new, old).splitlines()
    line = result_of(source, budget=30).leads[0].line
    assert source.read_text().splitlines()[line - 1] != right[line - 1]


@pytest.mark.mutants
def test_no_mutant_runs_outside_the_sandbox(monkeypatch):
    monkeypatch.setattr("yutnori.explaining.leads.experiment", None)
    result = result_of(slipped("table.c", slips.NINETEEN), unconfined=True)
    assert (ids(result), result.leads) == ({"score:inner-19:18"}, ())


def test_bound_that_loses_a_best_play_is_called_pruning(run):
    bound = (
        "    for (int i = 0; i < 4",
        "    if (sum + 25 * (10 - depth) <= answer) return;\n    for (int i = 0; i < 4",
    )
    out = run("check", slipped("table.c", bound)).out
    assert "Check any pruning" in out
    safe = bound[0], bound[1].replace("25", "40")
    result = result_of(slipped("table.c", safe), budget=0.01)
    assert (result.verdict, result.notes, result.trace.departures) == ("agrees", (), ())


def test_break_for_continue_is_not_blamed_on_pruning(run):
    out = run("check", slipped("table.c", (slips.FINISHED[0], "if (now == 32) break;"))).out
    assert "gives up on the other pieces when one has finished" in out and "pruning" not in out


def test_greedy_program_is_told_to_try_every_choice(run):
    greedy = """
at, total = [0] * 4, 0
for die in map(int, input().split()):
    moves = [(JUMP[now][die], i) for i, now in enumerate(at) if now != 21]
    to, i = max((m for m in moves if m[0] == 21 or m[0] not in at), key=lambda m: SCORE[m[0]])
    at[i] = to
    total += SCORE[to]
print(total)
"""
    assert "try every piece for every die" in run("check", write("a.py", BOARD + greedy)).out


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


def test_program_with_no_trace_is_told_so_and_explained_by_its_answers():
    hidden = "sum + board[next][0]", "sum - -board[next][0]"
    result = result_of(slipped("table.c", hidden, slips.FINISHED))
    assert (result.trace, ids(result)) == (None, {"pass-finished"})
    assert [note.params["why"].id for note in result.notes] == ["no-trace-no-total"]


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
    assert "lets a finished piece use up a die" in done.out and "PyPy3" in done.out
    assert "도 틀립니다.\n" not in run("report", "r.json", "--lang", "ko").out


@pytest.mark.mutants
def test_missing_shortcut_is_named_and_no_line_is_called_sure():
    result = result_of(slipped("orders.c", (" from == 15 ? 27 :", "")))
    assert ids(result) == {"shortcut-missing:ring-30"}
    assert result.leads == ()
