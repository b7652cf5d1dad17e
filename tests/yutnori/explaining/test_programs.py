"""Programs as students write them. Each declares the explanation that it must get."""

import re

import pytest

import yutnori
from oracle.search import best_score
from tests.helpers import RIGHT, ROOT, WHOLE, WRONG, ids, needs, result_of, saved, slipped, write
from tests.students.slips import (
    BLOCKED,
    FINISHED,
    GREEDY,
    NINETEEN,
    NOT_RESTORED,
    TYPO,
    also_refused_if,
    blocked_if,
)

pytestmark = pytest.mark.usefixtures("here")

LANES_NEVER_MEET = "if (l1 == l2) return", "return l1 == l2 && "


def student(name, *edits, **options):
    return result_of(slipped(name, *edits), **options)


@pytest.mark.slow
def test_right_program_is_not_accused():
    result = student("lists.c")
    assert (result.verdict, result.explanation, result.runs) == ("agrees", None, WHOLE)


@pytest.mark.slow
def test_known_mistake_comes_with_both_plays():
    result = student("lists.c", ("np <= 15", "np < 15"))
    assert result.diagnosis.matches[0].id == "shortcut-missing:ring-30"
    totals = [sum(move.score for move in play) for play in (result.play, result.diagnosis.play)]
    assert totals == [result.simplest_failure.expected, result.simplest_failure.actual]


@pytest.mark.slow
@pytest.mark.mutants
def test_explanation_is_the_same_among_other_solvers_and_with_little_time():
    source = slipped("table.c", ("{24, 29, 30,", "{42, 29, 30,"))
    alone = result_of(source, budget=30)
    among = yutnori.check(source, "lanes", examples=0, budget=30, jobs=1).solvers[0]
    assert ids(alone) == ids(result_of(source, budget=0.001)) == {"score:inner-24:42"}
    assert (among.explanation, among.trace) == (alone.explanation, alone.trace)


SAME = "if (p2 >= len[l2]) return 0;"
STORE = "        horse[i] = next;\n"
TWINS = "(next == 11 && visited[24]) || (next == 24 && visited[11]) || (next == 12 && visited[25])"
TWINS += (
    " || (next == 25 && visited[12]) || (next == 13 && visited[28]) || (next == 28 && visited[13])"
)
TWINS += " || (next == 14 && visited[26]) || (next == 26 && visited[14])"
# Faults seen in public solutions: the edits, an input with its right answer and the program's.
PUBLIC = {
    "lane-unchecked:inner-30:ring-30": (
        [
            "lists.c",
            (SAME, SAME + "if (p1 && road[l1][p1] == 30 && l1 && (l1 == 3 || l2 == 3)) return 0;"),
        ],
        ("2234423551", 198, 210),
    ),
    "thirties-block-within-lane": (
        ["lists.c", (SAME, SAME + "if (l1 == 3 && l2 == 3) return road[3][p1] == road[3][p2];")],
        ("4452144344", 214, 213),
    ),
    "finish-retires-later": (
        [
            "table.c",
            (FINISHED[0], "if (now == 32) { horse[i] = 33; dfs(depth + 1, sum); horse[i] = 32; }"),
            ("int next =", "if (now >= 32) continue; int next ="),
        ],
        ("5511111443", 191, 192),
    ),
    "finishing-not-stored": (
        [
            "table.c",
            (STORE, "if (next != 32) horse[i] = next;"),
            ("if (i > 0 && horse[i - 1] == 0) break;", ""),
        ],
        ("5511111443", 191, 192),
    ),
    "collisions-only-on": (
        ["table.c", blocked_if("(next == 20 || (next >= 29 && next < 32)) && visited[next]")],
        ("1112115232", 142, 147),
    ),
    "no-collisions": (
        ["table.c", ("        visited[next] = 1;\n", ""), NOT_RESTORED],
        ("1111123412", 138, 139),
    ),
    "some-twins-block": (["table.c", also_refused_if(TWINS)], ("3341443332", 206, 204)),
    "score:inner-22:23 pass-finished": (
        ["table.c", ("{22, 25, 29,", "{23, 25, 29,"), FINISHED],
        ("1111124123", 141, 142),
    ),
    "lanes-apart-all overshoots-block": (
        ["lists.c", LANES_NEVER_MEET, (SAME, ""), (" && np < len[nl]; j++", "; j++")],
        ("3341542111", 220, 225),
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("mistakes", PUBLIC)
def test_fault_seen_in_a_public_solution_is_explained(mistakes):
    program, (dice, right, got) = PUBLIC[mistakes]
    result = student(*program, cases=[dice])
    assert best_score(tuple(map(int, dice))) == right
    assert (tuple(map(int, dice)), got) in [
        (each.dice, each.actual) for each in result.discrepancies
    ]
    named = [(part.id, *part.same_as) for part in result.explanation.parts]
    assert result.explanation.exact and len(named) == len(mistakes.split())
    for mistake in mistakes.split():
        assert any(id.startswith(mistake) for alike in named for id in alike)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("edits", "mistakes"),
    [
        ([NINETEEN], {"score:inner-19:18"}),
        ([("{34, 18, 19, 20,", "{34, 18, 7, 20,")], {"entry-leads:ring-34:2:ring-14"}),
        ([NOT_RESTORED], {"mark-not-restored"}),
        ([("        visited[next] = 0;\n", "")], {"mark-not-cleared"}),
        ([("        visited[now] = 0;\n", "")], {"mark-left-behind"}),
        ([(STORE, ""), blocked_if("0")], {"position-not-stored"}),
        ([("        horse[i] = now;\n", "")], {"position-not-restored"}),
        ([(BLOCKED, BLOCKED.replace("continue", "return"))], {"stops-at-blocked"}),
        ([(FINISHED[0], "if (now == 32) break;")], {"stops-at-finished"}),
    ],
    ids=lambda value: " ".join(sorted(value)) if isinstance(value, set) else "",
)
def test_slips_beyond_the_known_mistakes_are_fitted(edits, mistakes):
    result = student("table.c", *edits)
    assert (ids(result), result.explanation.exact, result.diagnosis) == (mistakes, True, None)
    assert all(bool(part.scene) == (part.kind != "search") for part in result.explanation.parts)


@pytest.mark.slow
def test_fault_on_one_input_in_ten_million_is_found_and_named(run):
    source = slipped("table.c", also_refused_if("now == 21 && dice[depth] == 1 && visited[31]"))
    assert run("check", source, "--budget", 0, "--output", "r.json").status == 1
    told = saved()[0]["explanation"]
    assert (told["exact"], told["wrong_answers"], told["wrong_inputs"]) == (True, 1, 1)
    assert told["parts"][0]["summary"] == (
        "Your program refuses a 1 from square 13 while a piece stands on square 35."
    )


@pytest.mark.slow
def test_fault_with_no_model_gets_no_exact_explanation_and_no_guess(run):
    out = run("check", slipped("table.c", GREEDY), "--output", "r.json").out
    assert saved()[0]["explanation"] is None
    assert "try every piece" in out and "sample" not in out
    assert "It fails the judge's sample" in run("report", "r.json", "--verbose").out


@pytest.mark.slow
def test_partial_fit_is_kept_apart_from_an_exact_one(run):
    odd = "dfs(0, 0);", "dfs(0, 0); answer += 7 * (dice[0] == 3 && dice[1] == 3);"
    out = run("check", slipped("table.c", NINETEEN, odd), "--output", "r.json", "--verbose").out
    told = saved()[0]["explanation"]
    assert (told["exact"], told["parts"][0]["squares"]) == (False, ["inner-19"])
    assert "accounts for only some of the wrong answers" in out
    assert "Perhaps (not confirmed)" in out and told["explained"] < told["wrong_answers"]


@pytest.mark.slow
def test_with_too_little_evidence_there_is_only_the_counterexample(no_trace):
    odd = "sum + board[next][0]", "sum + board[next][0] - (next == 23) * (1 + depth % 3)"
    result = student("table.c", odd)
    assert result.explanation is None and "unexplained" in [note.id for note in result.notes]


@pytest.mark.slow
@pytest.mark.usefixtures("nothing_fits")
def test_move_that_was_not_seen_is_not_drawn(run):
    odd = "sum + board[next][0]", "sum + (board[next][0] + (next == 23) * (1 + depth % 3))"
    out = run("check", slipped("table.c", odd), "--verbose").out
    assert "does not show which pieces moved" in out and "<<" not in out


@pytest.mark.slow
def test_rules_that_leave_no_play_or_use_nine_dice_say_so(run, no_trace):
    nine = run("check", slipped("table.c", ("h == 10", "h == 9")), "--verbose").out
    assert "(the die is not used)" in nine and "does not use the" in nine
    stuck = also_refused_if("now == 0 && dice[depth] == 1")
    assert "no play can use all ten dice" in run("check", slipped("table.c", stuck)).out


@pytest.mark.mutants
def test_example_gets_the_whole_report(run):
    needs("g++")
    done = run("check", WRONG, "--output", "r.json")
    assert done.status == 1 and len(done.out.splitlines()) <= 25
    assert set(re.findall(r"(?:[1-5] ){9}[1-5]", done.out)) == {"5 5 1 1 1 1 1 4 4 3"}
    assert done.out.splitlines()[-1].startswith("  Look for a patch: yutnori fix ")
    assert re.search(r"expected \d+, got \d+", done.err)
    assert "looks as if it lets a finished piece" in done.err
    assert done.out[: done.out.index("  Reproduce:")] in (ROOT / "README.md").read_text("utf-8")
    korean = run("report", "r.json", "--lang", "ko").out
    assert korean[: korean.index("  재현:")] in (ROOT / "README.ko.md").read_text("utf-8")


@pytest.mark.slow
def test_diagnosis_is_withheld_when_a_users_case_contradicts_it():
    threes = "int all = 1; for (int i = 0; i < 10; i++) all &= dice[i] == 3; answer += 99 * all;"
    edits = FINISHED, ("dfs(0, 0);", "dfs(0, 0); " + threes)
    assert student("table.c", *edits).diagnosis.matches[0].id == "pass-finished"
    result = student("table.c", *edits, cases=write("case.txt", "3333333333"))
    assert (result.diagnosis, result.explanation.exact) == (None, False)


@pytest.mark.slow
def test_hypothesis_finds_a_fault_that_the_suite_lacks_and_solvers_meet_on_it():
    write("s.py", RIGHT + "def f(d): return right(d) + 99 * (d.count(1) == 9)")
    odd = "dfs(0, 0); answer += 99 * !memcmp(dice, (int[]){1, 1, 1, 1, 1, 1, 1, 1, 1, 2}, 40);"
    slipped(
        "table.c", TYPO, ("dfs(0, 0);", odd), ("<stdio.h>", "<stdio.h>\n#include <string.h>")
    ).rename("two.c")
    assert result_of("two.c").diagnosis
    findings = yutnori.check("s.py:f", slipped("table.c", TYPO), "two.c", seed=1)
    assert findings.solvers[0].simplest_failure.dice == (1,) * 9 + (2,)
    assert [bool(each.diagnosis) for each in findings.solvers] == [False, True, False]
    assert all(None not in row.answers for row in findings.side_by_side[:5])
