"""Input and output that would hide a wrong rule."""

import pytest

from tests.helpers import ids, on_sample, result_of, slipped, write
from tests.students.slips import DEBUG, FINISHED, FREOPEN, NINETEEN, READS

pytestmark = pytest.mark.usefixtures("here")

OPENS = 'freopen("input.txt", "r", stdin);'
PRINTS = 'printf("%d\\n", answer);'
LABEL = PRINTS, 'printf("#1 %d\\n", answer);'
COUNT = READS, f'    int T;\n    scanf("%d", &T);\n    while (T--) {{\n{READS}'
LOOP_END = "    return 0;", "    }\n    return 0;"


@pytest.mark.slow
def test_live_freopen_and_a_wrong_rule_are_both_told(run):
    done = run("check", slipped("table.c", FREOPEN, FINISHED))
    assert done.status == 1
    assert done.out.splitlines()[3].startswith("  Line 39 opens a file")
    assert "its answer is wrong" in done.out and "lets a finished piece use up a die" in done.out


@pytest.mark.slow
@pytest.mark.parametrize(
    ("edits", "verdict", "cause", "line"),
    [
        ([LABEL], "bad-output", "prints-more", "42"),
        ([DEBUG], "bad-output", "prints-more", "32"),
        ([COUNT, LOOP_END], "wrong", "reads-a-count-somewhere", None),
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
    assert (result.verdict, result.cause.id) == (verdict, cause)
    assert result.cause.params.get("line") == line
    assert ids(result) == {"score:inner-19:18"}


@pytest.mark.slow
def test_right_rules_behind_an_input_file_are_said_to_agree(second_a_run):
    opens = "dice = list(", "import sys\nsys.stdin = open('C:/input.txt')\ndice = list("
    result = result_of(slipped("lanes.py", opens), budget=30)
    assert (result.verdict, result.cause.id, result.explanation) == ("crash", "reads-a-file", None)
    assert result.notes[0].id == "indulged-agrees"


@pytest.mark.slow
def test_program_that_never_sees_the_dice_is_stopped_early():
    result = result_of(write("a.py", "print(191)"))
    assert (result.verdict, result.cause.id, result.runs) == ("wrong", "never-reads", 4)


@pytest.mark.slow
def test_only_the_line_that_opens_the_file_in_a_run_is_blamed():
    dead = f"/* {OPENS} */\n#ifdef LOCAL\n{OPENS}\n#endif\nif (answer) {OPENS}\n"
    result = result_of(slipped("table.c", (READS, f"{dead}{OPENS}\n{READS}")), budget=0.1)
    assert (result.cause.id, result.cause.params["line"]) == ("reads-a-file", "45")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("dead", "fault"),
    [
        ("open('input.txt')", "[][0]"),
        ("open('input.txt')", "print(190)"),
        ("sys.stdout = open('output.txt', 'w')", "input()"),
        ("\n    while True: pass", "time.sleep(9)"),
    ],
)
def test_line_that_never_runs_is_never_blamed(dead, fault):
    source = f"import sys, time\nif len(sys.argv) > 5: {dead}\n{fault}\n"
    result = result_of(write("a.py", source), time_limit=0.1, budget=0.1)
    said = [result.cause, *result.notes]
    assert not result.ok
    assert {message.id for message in said if message and "line" in message.params} <= {
        "crashes-at"
    }


@pytest.mark.slow
def test_debug_print_that_never_runs_is_not_taken_for_the_one_that_does():
    dead = "dfs(0, 0);", 'if (answer) printf("to nowhere");\n    dfs(0, 0);'
    early = "void dfs(", 'void unused(void) {\n    printf("to 1");\n}\nvoid dfs('
    result = result_of(slipped("table.c", DEBUG, dead, early), budget=0.1)
    assert result.cause.params["text"] == 'printf("to %d\\n", next);'


@pytest.mark.parametrize(("last", "cause"), [("190", "prints-more-somewhere"), ("191", None)])
def test_debug_output_is_shown(last, cause):
    result = on_sample("a.py", f"input(); print('depth 1\\n' * 500)\nprint({last})")
    assert result.verdict == "bad-output"
    assert result.simplest_failure.output.startswith(
        "depth 1"
    ) and result.simplest_failure.output.endswith(last)
    assert (result.cause and result.cause.id) == cause


@pytest.mark.slow
def test_right_answer_with_a_bad_status_is_told_so():
    result = result_of(slipped("table.c", ("return 0;", "return 4;")))
    assert (result.verdict, result.cause.id) == ("crash", "right-but-status")


@pytest.mark.slow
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


@pytest.mark.slow
def test_time_limit_is_lifted_for_the_run_that_exceeded_it_and_not_for_an_earlier_crash():
    source = "assert input()[2] != '2'\nwhile sum(range(9)): pass"
    result = result_of(write("a.py", source), time_limit=0.1)
    assert result.verdict == "crash" and "lifted-too-slow" in [note.id for note in result.notes]
