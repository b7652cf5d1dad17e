"""A trace must be the plays that the program tried, in each style and language."""

from contextlib import closing, contextmanager

import numpy as np
import pytest

from oracle import plays, suite
from oracle.compiled import answers
from oracle.rules import RULES
from oracle.search import best_score
from tests.helpers import needs, rules_named, slipped, write
from tests.students.styles import BOARD, STYLES
from tools import revealing, situations
from yutnori.checking import naming
from yutnori.checking.budget import Budget
from yutnori.checking.log import Log
from yutnori.checking.more import RunMore
from yutnori.checking.options import Options
from yutnori.checking.progress import SILENT
from yutnori.explaining.tracing.tracer import NoTrace, Tracer
from yutnori.languages.c import C
from yutnori.languages.syntax import Parsed, TooLarge
from yutnori.running.pool import Pool
from yutnori.running.runner import Runner

pytestmark = pytest.mark.usefixtures("here")
DICE = (5, 1, 2, 3, 4, 5, 5, 3, 2, 4)


@contextmanager
def tracer_of(name):
    (solver,) = naming.solvers([name], Options())
    with closing(Runner(solver)) as runner, closing(Pool(1)) as pool:
        log = Log(runner, best_score, pool, Budget(0, pool), SILENT)
        yield Tracer(solver, RunMore(log).run_copy)


def traced(name, answer=214):
    with tracer_of(name) as tracer:
        return tracer.traces({DICE: answer})[DICE], tracer.reading.style.name


@pytest.mark.parametrize("style", STYLES)
def test_function_in_each_style_has_the_plays_of_its_rules(style):
    write("s.py", BOARD + STYLES[style].replace("to != 21 and", "to not in (20, 21) and"))
    rules = rules_named("no-collision:ring-40")
    trace, read_as = traced("s.py:solve", best_score(DICE, rules))
    illegal, missed = trace.departures(rules)
    assert (read_as, len(illegal)) == (style, 0)
    assert len(trace.departures(RULES)[0]) > 0
    assert style == "LAYERED" or len(missed) == 0


@pytest.mark.parametrize("name", ["table.c", "lists.c", "orders.c", "Main.java"])
def test_right_program_has_no_departure(name):
    trace, _ = traced(slipped(name))
    assert [len(each) for each in trace.departures(RULES)] == [0, 0]
    assert (len(trace.scored) > len(trace.tried)) == (name == "orders.c")


def test_copy_keeps_constants_constant_and_evaluates_a_target_once():
    needs("g++")
    more = """#include <array>
        #include <vector>
        constexpr int twice(int n) { return n + n; }
        int count() { std::array<int, twice(1) + 1> a{}; std::vector<bool> b(2); int i = 0;
            const int n = 2; int c[n + 1] = {}; a[i++] += 1; b[i] = !b[c[i]];
            switch (i) { case n + 1: return 9; } return b[i] ? i - 1 : 9; }
        int dice["""
    source = slipped("table.c", ("int dice[", more), ("dfs(0, 0)", "dfs(0, count())"))
    assert traced(source.rename("table.cpp"))[0].best == 214


@pytest.mark.parametrize(
    ("edit", "answer", "why"),
    [
        (("dfs(0, 0);", "dfs(0, 0); answer++;"), 215, "unread"),
        (("sum + board[next][0]", "sum - -board[next][0]"), 214, "no-total"),
        (("int dice[", "int yutnori_log, dice["), 214, None),
        (("int dice[", "int dice["), 215, "differs"),
    ],
)
def test_trace_is_used_only_if_it_gives_the_programs_answer(edit, answer, why):
    try:
        found, _ = traced(slipped("table.c", edit), answer)
    except NoTrace as refusal:
        found = refusal.why
    assert found == (why or "unbuilt")


def test_trace_that_fails_does_not_cost_the_others():
    with tracer_of(slipped("table.c")) as tracer:
        found = tracer.traces({DICE: 214, (5,) * 10: 131, (1,) * 10: 133})
    assert [getattr(each, "best", each) for each in found.values()] == [214, "differs", 133]


@pytest.mark.parametrize("suffix", [".c", ".cpp"])
def test_copy_builds_with_a_global_named_random_a_bit_field_and_a_swap_macro(suffix):
    more = """#define SWAP(a, b) { int kept = a; a = b; b = kept; }
        int random; struct { int sum : 12; } packed; int dice["""
    through = "packed.sum = sum; packed.sum += board[next][0]; dfs(depth + 1, packed.sum);"
    edits = [
        ("int dice[", more),
        ("dfs(depth + 1, sum + board[next][0]);", through),
        ("dfs(0, 0);", "SWAP(horse[random], horse[1]); if (packed.sum < 1) dfs(0, 0);"),
    ]
    trace, _ = traced(slipped("table.c", *edits).rename(f"a{suffix}"))
    assert [len(each) for each in trace.departures(RULES)] == [0, 0]


def test_python_target_with_a_side_effect_is_evaluated_once():
    popping = "    best = 0\n    t, st = [0], [0]\n    t[st.pop()] += 5\n"
    write("s.py", BOARD + STYLES["CARRIED"].replace("    best = 0\n", popping))
    assert traced("s.py:solve")[0].best == 214


@pytest.mark.slow
def test_every_known_mistake_shows_on_the_inputs_whose_traces_stand_in_for_the_core():
    assert list(suite.revealing()) == revealing.chosen(), "run: python -m tools.revealing"
    harmful = [mistake for each in suite.load().behaviours for mistake in each.mistakes]
    assert all(any(revealing.reveals(d, each) for d in suite.revealing()) for each in harmful)


@pytest.mark.parametrize("mistake", ["pieces:4", "pass-any", "nine-dice", "shortcut-optional-all"])
def test_best_of_every_play_is_the_answer(mistake):
    rules = rules_named(mistake)
    rows = plays.every_play(DICE, rules)
    best = np.argmax(rows[:, plays.TOTAL] * (rows[:, plays.TURN] == rules.dice_used))
    assert sum(move.score for move in plays.play_at(rows, best, DICE)) == answers([DICE], rules)[0]


@pytest.mark.slow
def test_each_candidate_to_trace_shows_something_new_and_they_leave_nothing_that_was_offered():
    seen = set()
    for dice in situations.traced():
        shown = situations.shown(dice)
        assert shown - seen
        seen |= shown
    assert all(situations.shown(dice) <= seen for dice in situations.offered()[::60])


def test_first_move_that_is_made_before_the_search_is_read():
    first = "dfs(0, 0);", "horse[0] = dice[0]; visited[dice[0]] = 1; dfs(1, 2 * dice[0]);"
    trace, _ = traced(slipped("table.c", first))
    assert [len(each) for each in trace.departures(RULES)] == [0, 0]


def test_total_that_grows_by_subtraction_is_read():
    trace, _ = traced(slipped("orders.c", ("sum += score[to]", "sum -= -score[to]")))
    assert [len(each) for each in trace.departures(RULES)] == [0, 0]


@pytest.mark.parametrize(
    "body",
    [
        "x = " + "+".join(["x"] * 1500) + ";",
        "".join(f"if (x == {i}) x++; else " for i in range(165)) + ";",
        "x++;" * 30_000,
    ],
    ids=["sum", "else-if", "long"],
)
def test_source_past_the_limits_is_not_parsed_further(body):
    with pytest.raises(TooLarge):
        Parsed(f"int main() {{ int x = 0; {body} }}", C)
