import difflib
import math
import subprocess
from pathlib import Path

import pytest

from oracle import suite
from tests.helpers import ROOT, WHOLE, WRONG, needs, saved, slipped, write
from tests.students import slips
from tests.students.styles import BOARD, STYLES
from yutnori.checking import judging

pytestmark = [pytest.mark.usefixtures("here"), pytest.mark.mutants]
slow = pytest.mark.slow


def fix(run, source, *more):
    """The lines that the saved copy has lost and gained."""
    before = Path(source).read_bytes()
    options = "--examples", 0, "--save", "fixed", "--output", "r.json", "--budget", 0
    done = run("fix", source, *options, *more)
    assert Path(source).read_bytes() == before
    if Path("fixed").exists():
        old, new = (
            each.decode("latin-1").splitlines() for each in (before, Path("fixed").read_bytes())
        )
        done.changed = [
            " ".join(line.split()) for line in difflib.ndiff(old, new) if line[0] in "+-"
        ]
    return done


@pytest.fixture(autouse=True)
def whole_check_only_for_the_readme(request):
    if "readme" not in request.node.name:
        request.getfixturevalue("short_final_check")


@slow
@pytest.mark.every_mutant
def test_example_gets_the_readmes_patch(run):
    needs("g++")
    done = run("fix", WRONG, "--seed", 0, "--budget", 0, "--output", "r.json")
    shown = done.out[done.out.index("  Next:") :]
    assert done.status == 0 and "FINISH) continue;" in shown
    assert done.out.lower().count("lets a finished piece use up a die") == 1
    assert saved()[0]["patch"]["inputs"] >= WHOLE
    assert shown in (ROOT / "README.md").read_text("utf-8")


@slow
@pytest.mark.parametrize(
    "edits",
    [
        [slips.TYPO],
        [("next != 32 && ", "")],
        [slips.FREOPEN, slips.DEBUG],
        [('printf("%d', 'printf("answer = %d')],
        [slips.DEBUG, slips.NINETEEN],
    ],
    ids="entry condition io label io-and-score".split(),  # noqa: SIM905
)
def test_slips_are_undone_as_a_person_would(run, edits):
    assert fix(run, slipped("table.c", *edits)).status == 0
    right = (ROOT / "tests" / "students" / "table.c").read_text()
    assert sorted(Path("fixed").read_text().split()) == sorted(right.split())


@slow
def test_copy_keeps_the_files_form_and_git_applies_the_diff(run):
    needs("git")
    subprocess.run(["git", "init", "-q", ".."], check=True)
    text = (
        slipped("table.c", slips.FINISHED).read_text().replace("horse[i];", "horse[i]; // 현재 칸")
    )
    text = text.replace("    ", "\t").replace("\n", "\r\n").rstrip()
    source = write("내 풀이/a.c", text.encode("cp949"))
    assert fix(run, source).status == 0
    guard = "\t\tif (now == 32) continue;\r\n\t\tint next"
    assert Path("fixed").read_bytes() == text.replace("\t\tint next", guard).encode("cp949")
    subprocess.run(["git", "apply"], input=saved()[0]["patch"]["diff"].encode(), check=True)
    assert source.read_bytes() == Path("fixed").read_bytes()


def test_right_file_is_left_alone(run):
    done = fix(run, slipped("table.c"))
    assert (done.status, saved()[0]["patch"], Path("fixed").exists()) == (0, None, False)


@slow
@pytest.mark.usefixtures("nothing_fits")
def test_test_for_particular_dice_is_removed_and_never_moved(run):
    test = " && ".join(f"dice[{i}] == {die}" for i, die in enumerate(suite.load().core[9]))
    odd = "    dfs(0, 0);\n", f"    dfs(0, 0);\n    if ({test}) answer = 7;\n"
    (change,) = fix(run, slipped("table.c", odd)).changed
    assert change.startswith("- if (dice[0]")


@slow
def test_change_that_fixes_only_one_of_two_faults_is_not_offered(run):
    done = fix(run, slipped("table.c", slips.NINETEEN, slips.FINISHED))
    (result,) = saved()
    assert (done.status, result["patch"], result["partial"]) == (1, None, None)
    assert result["not_fixed"]["id"] == "no-edit-helps"
    assert "fixed was not written" in done.out and not Path("fixed").exists()


@slow
def test_guard_replaces_the_one_that_it_would_leave_dead(run):
    skips = "if (from == 21) return 0;", "if (from == 21) continue;"
    assert fix(run, slipped("orders.c", skips)).changed in (
        [f"- {skips[1]}", f"+ {skips[0]}"],
        [f"+ {skips[0]}", f"- {skips[1]}"],
    )


@slow
def test_edit_that_does_not_compile_loses_no_finding(run, monkeypatch):
    def broken(solver, *_):
        return solver.files[solver.path].replace(b"depth + 1", b"depth--1")

    monkeypatch.setattr("yutnori.repairing.editing.best_edit", broken)
    done = fix(run, slipped("table.c", slips.FINISHED))
    assert (done.status, saved()[0]["patch"], saved()[0]["partial"]) == (1, None, None)
    assert "lets a finished piece use up a die" in done.out


@slow
@pytest.mark.usefixtures("no_mistakes_named")
def test_edit_that_reads_out_of_bounds_is_no_patch_on_a_line_of_any_length(run, monkeypatch):
    old = b"    dfs(0, 0);"
    new = b"    volatile int past = 4; dfs(0, 0 * horse[past]); /* %s */" % (b"long " * 50)
    right = slipped("table.c").read_bytes()
    monkeypatch.setattr("yutnori.repairing.reduction.minimal", lambda _, text, __: text)
    monkeypatch.setattr("yutnori.repairing.editing.best_edit", lambda *_: right.replace(old, new))
    done = fix(run, slipped("table.c", slips.NINETEEN))
    assert (done.status, saved()[0]["patch"]) == (1, None)


def test_wrong_score_is_undone_in_a_program_that_writes_and_cannot_reach_the_users_file(run):
    decoy = write("notes.txt", "mine")
    writing = "    return 0;", f'    fopen("{decoy}", "w");\n    return 0;'
    right = slipped("table.c", writing).read_text()
    assert fix(run, slipped("table.c", slips.NINETEEN, writing)).status == 0
    assert Path("fixed").read_text() == right
    assert decoy.read_text() == "mine"


@slow
def test_another_language_is_told_that_it_cannot_be_patched(run):
    needs("node")
    done = fix(run, write("a.js", "console.log(7)"))
    assert done.status == 1 and "no edits of its own for JavaScript" in done.out


@slow
def test_lanes_that_share_no_square_are_joined(run):
    apart = "if (l1 == l2) return", "return l1 == l2 && "
    done = fix(run, slipped("lists.c", apart))
    assert done.status == 0 and len(done.changed) == 3


@slow
def test_test_of_two_pieces_takes_in_a_square_that_lanes_share(run):
    done = fix(
        run, slipped("lists.c", ("if (road[l1][p1] == 40 && road[l2][p2] == 40) return 1;", ""))
    )
    assert done.status == 0 and 1 <= len(done.changed) <= 3


@slow
def test_function_is_patched(run):
    source = write("s.py", BOARD.replace("16, 19, 22", "16, 18, 22") + STYLES["CARRIED"])
    done = run("fix", "s.py:solve", "--examples", 0, "--budget", 0, "--save", "fixed.py")
    assert done.status == 0 and "16, 18, 22" in source.read_text()
    assert Path("fixed.py").read_text() == BOARD + STYLES["CARRIED"]


@slow
def test_loop_over_three_pieces_gets_the_fourth(run):
    assert "i < 4" in fix(run, slipped("table.c", ("i < 4", "i < 3"))).changed[-1]


@slow
@pytest.mark.usefixtures("nothing_fits")
def test_bound_that_prunes_too_much_is_edited_and_not_the_keeping_of_the_best(run):
    loop = "    for (int i = 0; i < 4"
    bound = "    if (sum + 30 * (10 - depth) <= answer) return;\n"
    done = fix(run, slipped("table.c", (loop, bound + loop)))
    assert done.status == 0 and all("<= answer) return;" in line for line in done.changed)


HASHED = "    dfs(0, 0);\n    if ((dice[0] * 7 + dice[4] * 3 + dice[9]) % 5 == 1) answer--;\n"


@slow
@pytest.mark.parametrize(
    ("edit", "has_a_name"),
    [
        (("    dfs(0, 0);\n", HASHED), False),
        (("    dfs(0, 0);\n", "    dfs(0, 0);\n    if (answer == 133) answer = 134;\n"), False),
        (("{36, 19, 20, 32,", "{36, 19, 20, 31,"), True),
    ],
    ids=["hash", "needless", "finish"],
)
def test_patch_leaves_the_rules_right_and_not_only_the_answers(run, request, edit, has_a_name):
    if not has_a_name:
        request.getfixturevalue("nothing_fits")
    cases = write("cases.txt", "5 4 5 5 1 3 1 1 1 5\n")
    assert fix(run, slipped("table.c", edit), "--cases", cases).status == 0
    right = (ROOT / "tests" / "students" / "table.c").read_text()
    assert Path("fixed").read_text() == right


@slow
@pytest.mark.usefixtures("no_mistakes_named")
def test_patch_whose_check_is_cut_short_is_not_offered(run, monkeypatch):
    find, now = judging.find, [0.0]

    def late(log, *more):
        now[0] += math.inf if log.solver.altered else 0
        return find(log, *more)

    right = slipped("table.c").read_bytes()
    monkeypatch.setattr("yutnori.repairing.editing.best_edit", lambda *_: right)
    monkeypatch.setattr(judging, "find", late)
    monkeypatch.setattr("yutnori.checking.budget.monotonic", lambda: now[0])
    done = fix(run, slipped("table.c", slips.NINETEEN), "--budget", 100)
    assert (done.status, saved()[0]["patch"]) == (1, None)
    assert "so it is not confirmed: line 12 + " in done.out
