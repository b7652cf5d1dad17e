"""Input and output that would hide a wrong rule."""

import pytest

from tests.helpers import ids, needs, on_sample, result_of, slipped, write
from tests.students.slips import DEBUG, FINISHED, FREOPEN, NINETEEN, READS

pytestmark = pytest.mark.usefixtures("here")

OPENS = 'freopen("input.txt", "r", stdin);'
PRINTS = 'printf("%d\\n", answer);'
LABEL = PRINTS, 'printf("#1 %d\\n", answer);'
COUNT = READS, f'    int T;\n    scanf("%d", &T);\n    while (T--) {{\n{READS}'
LOOP_END = "    return 0;", "    }\n    return 0;"


def test_live_freopen_and_a_wrong_rule_are_both_told(run):
    done = run("check", slipped("table.c", FREOPEN, FINISHED))
    assert done.status == 1
    assert done.out.startswith("table.c  WRONG\n\n  Line 39 opens a file")
    assert "its answer is wrong" in done.out and "A finished piece can use up a die" in done.out


@pytest.mark.parametrize(
    ("edits", "verdict", "cause", "line"),
    [
        ([LABEL], "bad-output", "prints-more", "42"),
        ([DEBUG], "bad-output", "prints-more", "32"),
        ([COUNT, LOOP_END], "wrong", "reads-a-count", "41"),
        (
            [(PRINTS, 'freopen("out.txt", "w", stdout); ' + PRINTS)],
            "bad-output",
            "writes-a-file",
            "42",
        ),
    ],
    ids=["label", "debug", "count", "output-file"],
)
def test_verdict_is_the_judges_and_the_rules_are_seen_past_it(edits, verdict, cause, line):
    result = result_of(slipped("table.c", *edits, NINETEEN))
    assert (result.verdict, result.cause.id, result.cause.params["line"]) == (verdict, cause, line)
    assert ids(result) == {"score:inner-19:18"}


def test_right_rules_behind_an_input_file_are_said_to_agree(second_a_run):
    opens = "dice = list(", "import sys\nsys.stdin = open('C:/input.txt')\ndice = list("
    result = result_of(slipped("lanes.py", opens), budget=30)
    assert (result.verdict, result.cause.id, result.explanation) == ("crash", "reads-a-file", None)
    assert result.notes[0].id == "indulged-agrees"


def test_program_that_never_sees_the_dice_is_stopped_early():
    result = result_of(write("a.py", "print(191)"))
    assert (result.verdict, result.cause.id, result.runs) == ("wrong", "never-reads", 4)


@pytest.mark.parametrize(
    ("opening", "line"),
    [
        (f"#ifndef ONLINE_JUDGE\n{OPENS}\n#endif", None),
        (f"/* {OPENS} */\n#ifdef LOCAL\n{OPENS}\n#else\n{OPENS}\n#endif", "7"),
    ],
)
def test_only_a_line_that_the_judge_compiles_is_blamed(opening, line):
    """The program reads nothing, so each file that it seems to open is suspected."""
    needs("gcc")
    result = on_sample("a.c", f'#include <stdio.h>\nint main(void) {{\n{opening}\nputs("1"); }}')
    assert result.cause.id == ("reads-a-file" if line else "never-reads")
    assert result.cause.params.get("line") == line


@pytest.mark.parametrize(("last", "cause"), [("190", "prints-more"), ("191", None)])
def test_debug_output_is_shown(last, cause):
    result = on_sample("a.py", f"input(); print('depth 1\\n' * 500)\nprint({last})")
    assert result.verdict == "bad-output"
    assert result.lead.output.startswith("depth 1") and result.lead.output.endswith(last)
    assert (result.cause and result.cause.id) == cause


def test_right_answer_with_a_bad_status_is_told_so():
    result = result_of(slipped("table.c", ("return 0;", "return 4;")))
    assert (result.verdict, result.cause.id) == ("crash", "right-but-status")


@pytest.mark.parametrize(
    ("ending", "said"),
    [
        (
            "fflush(stdout);\n    while (1);",
            "prints the right answer, but never ends. Remove the endless loop on line 44",
        ),
        (
            "fflush(stdout);\n    for (volatile int i = 0; i < 2; i *= 2) {}",
            "prints the right answer, but then does not end",
        ),
        ("for (;;) {}", "Line 43 is an endless loop"),
    ],
    ids=["seen", "no-line", "buffered"],
)
def test_program_that_answers_and_never_ends_is_told_so(run, ending, said):
    done = run("check", slipped("table.c", ("return 0;", ending)), "--time-limit", 0.2)
    assert done.status == 1 and said in done.out
