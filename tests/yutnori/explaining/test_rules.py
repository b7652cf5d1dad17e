"""Programs as students write them. Each declares the explanation that it must get."""

import pytest

import yutnori
from oracle.rules import total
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

THIRTIES = "if (road[l1][p1] == 30 && road[l2][p2] == 30) return 1;"
ANY_THIRTIES = "if (l1 == l2)", THIRTIES + " if (l1 == l2)"
THIRTIES_OF_TWO_LISTS = "return l1 && l2", THIRTIES + " return l1 && l2"
LANES_NEVER_MEET = "if (l1 == l2) return", "return l1 == l2 && "
BY_SCORE = (
    "if (next != 32 && visited[next])",
    """int same = 0;
    for (int j = 0; j < 4; j++) same |= board[horse[j]][0] == board[next][0];
    if (next != 32 && same)""",
)


def student(name, *edits, **options):
    return result_of(slipped(name, *edits), **options)


def test_right_program_is_not_accused():
    result = student("lists.c")
    assert (result.verdict, result.explanation, result.runs) == ("agrees", None, WHOLE)


@pytest.mark.parametrize(
    ("name", "edit", "mistake", "reason"),
    [
        ("table.c", TYPO, "entry-short:inner-26:3", "landing"),
        ("table.c", ("next != 32 && ", ""), "finish-holds-one", "blocked"),
        ("table.c", ("i < 4", "i < 3"), "pieces:3", "piece"),
        ("table.c", ("depth == 10", "depth == 9"), "nine-dice", "die"),
        ("table.c", ("{27, 28,", "{28, 28,"), "wrong-score:inner-27:28", "score"),
        (
            "table.c",
            ("visited[next]) continue;", "visited[next]) { dfs(depth + 1, sum); continue; }"),
            "pass-blocked",
            "pass",
        ),
        ("lists.c", ("np <= 15", "np < 15"), "shortcut-missing:ring-30", "landing"),
        ("lists.c", ("ok = 1;", "ok = np != len[l];"), "exact-finish-refused", "refused"),
        ("lists.c", ("p1 <= 4", "p1 < 4"), "lanes-apart:inner-25", "blocked"),
        ("lists.c", LANES_NEVER_MEET, "lanes-apart-all", "blocked"),
        ("table.c", BY_SCORE, "all-twins-block-self", "blocked"),
        ("lists.c", ANY_THIRTIES, "twins-block:ring-30", "blocked"),
        ("lists.c", THIRTIES_OF_TWO_LISTS, "thirties-block-across-lanes", "blocked"),
        ("lists.c", ("p1 <= 4", "p1 < 3"), "lanes-apart-on-two:inner-25:inner-30", "blocked"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_one_known_mistake_is_named_with_the_move_that_matters(name, edit, mistake, reason):
    result = student(name, edit)
    diagnosis, lead = result.diagnosis, result.lead
    assert result.verdict == "wrong"
    assert diagnosis.matches[0].id == mistake
    assert (ids(result), result.explanation.exact) == ({mistake}, True)
    assert diagnosis.objection.reason == reason
    assert (total(result.play), total(diagnosis.play)) == (lead.expected, lead.actual)
    assert diagnosis.marked == ("mistaken" if lead.actual > lead.expected else "right")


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


def test_fault_on_one_input_in_ten_million_is_found_and_named(run):
    source = slipped("table.c", also_refused_if("now == 21 && dice[depth] == 1 && visited[31]"))
    assert run("check", source, "--budget", 0, "--output", "r.json").status == 1
    told = saved()[0]["explanation"]
    assert (told["exact"], told["wrong_answers"], told["wrong_inputs"]) == (True, 1, 1)
    assert told["parts"][0]["summary"] == (
        "A 1 from square 13 is refused while a piece stands on square 35."
    )


def test_fault_with_no_model_gets_no_exact_explanation_and_no_guess(run, little_work):
    out = run("check", slipped("table.c", GREEDY), "--output", "r.json").out
    assert saved()[0]["explanation"] is None
    assert "A best play begins with these moves, and is lost." in out
    assert "It fails the judge's sample" in out


def test_partial_fit_is_kept_apart_from_an_exact_one(run, little_work):
    odd = "dfs(0, 0);", "dfs(0, 0); answer += 7 * (dice[0] == 3 && dice[1] == 3);"
    out = run("check", slipped("table.c", NINETEEN, odd), "--output", "r.json").out
    told = saved()[0]["explanation"]
    assert (told["exact"], told["parts"][0]["squares"]) == (False, ["inner-19"])
    assert f"explains {told['explained']} of its {told['wrong_answers']} wrong" in out
    assert "NOT AN EXACT MATCH" in out and told["explained"] < told["wrong_answers"]


def test_square_that_every_failing_play_visits_is_told(little_work, no_trace):
    odd = "sum + board[next][0]", "sum + board[next][0] - (next == 23) * (1 + depth % 3)"
    result = student("table.c", odd)
    told = [note.params["square"].params for note in result.notes if note.id == "always-visits"]
    assert (told, result.explanation) == ([{"number": 19}], None)


def test_rules_that_leave_no_play_or_use_nine_dice_say_so(run, no_trace):
    assert "(the die is not used)" in run("check", slipped("table.c", ("h == 10", "h == 9"))).out
    stuck = also_refused_if("now == 0 && dice[depth] == 1")
    assert "no play can use all ten dice" in run("check", slipped("table.c", stuck)).out


def test_example_gets_the_whole_report(run):
    needs("g++")
    done = run("check", WRONG)
    assert done.status == 1
    assert "Line 22 scores a play that the rules forbid" in done.out
    assert '--dice "5 5 1 1 1 1 1 4 4 3"' in done.out
    assert done.out.splitlines()[-1].startswith("  Find the line: yutnori fix ")
    assert "expected 191, got 192" in done.err and "looks as if a finished piece" in done.err
    assert done.out[: done.out.index("  (Or, with")] in (ROOT / "README.md").read_text("utf-8")
    korean = run("check", WRONG, "--lang", "ko").out
    assert korean[: korean.index("  (모든 답이")] in (ROOT / "README.ko.md").read_text("utf-8")


def test_diagnosis_is_withheld_when_a_users_case_contradicts_it(little_work):
    threes = "int all = 1; for (int i = 0; i < 10; i++) all &= dice[i] == 3; answer += 99 * all;"
    edits = FINISHED, ("dfs(0, 0);", "dfs(0, 0); " + threes)
    assert student("table.c", *edits).diagnosis.matches[0].id == "pass-finished"
    result = student("table.c", *edits, cases=write("case.txt", "3333333333"))
    assert (result.diagnosis, result.explanation.exact) == (None, False)


def test_hypothesis_finds_a_fault_that_the_suite_lacks_and_solvers_meet_on_it(little_work):
    write("s.py", RIGHT + "def f(d): return right(d) + 99 * (d.count(1) == 9)")
    odd = "dfs(0, 0); answer += 99 * !memcmp(dice, (int[]){1, 1, 1, 1, 1, 1, 1, 1, 1, 2}, 40);"
    slipped(
        "table.c", TYPO, ("dfs(0, 0);", odd), ("<stdio.h>", "<stdio.h>\n#include <string.h>")
    ).rename("two.c")
    assert result_of("two.c").diagnosis
    findings = yutnori.check("s.py:f", slipped("table.c", TYPO), "two.c", seed=1)
    assert findings.solvers[0].lead.dice == (1,) * 9 + (2,)
    assert [bool(each.diagnosis) for each in findings.solvers] == [False, True, False]
    assert all(None not in row.answers for row in findings.side_by_side[:5])
