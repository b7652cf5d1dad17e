import json
import os
import shlex
import subprocess
import sys

import pytest

import yutnori
from oracle import suite
from tests.helpers import COMMAND, REPORT, SAMPLE, saved, write

DICE = "1 2 3 4 1 2 3 4 1 2"
HARMFUL = sum(len(each.mistakes) for each in suite.load().behaviours)
pytestmark = pytest.mark.usefixtures("here")


def process(*arguments, stdin=b"", **env):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)], input=stdin, capture_output=True, env=os.environ | env
    )


def test_solve_prints_the_answer_alone(run):
    assert run("solve", *SAMPLE).out == "190\n"
    assert process("solve", stdin=f"[{DICE}]\r\n".encode("utf-16")).stdout.split() == [b"190"]


def test_solve_shows_ten_moves(run):
    lines = run("solve", DICE, "--play").out.splitlines()
    assert lines[0] == lines[-1].split()[-1] == "190"
    assert [line.split()[0] for line in lines[3:]] == [str(turn) for turn in range(1, 11)]


def test_solve_imports_nothing_slow():
    imported = process("solve", DICE, PYTHONPROFILEIMPORTTIME="1").stderr
    assert b"oracle.search" in imported
    assert b"numpy" not in imported and b"hypothesis" not in imported


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["solve", "1 2 3 4 1 2 6 4 1 2"], 'die 7 is "6"; a die is 1 to 5'),
        (["solve", 1, 2, 3], "this has 3"),
        (["solve", DICE, 1], "this has 11"),
        (["solve", "abc"], 'die 1 is "abc"'),
        (["solve", "-1", *SAMPLE[1:]], 'die 1 is "-1"'),
        (["check", "--jobs", 0], "--jobs is 0"),
        (["check", "--jobs", "x"], "takes a number"),
        (["check", "--examples", -1], "--examples is -1"),
        (["check", "--time-limit", "nan"], "above 0"),
        (["check", "--dice", ""], "this has 0"),
        (["check", "--nope"], "unknown argument: --nope"),
        (["check", "--seed"], "needs a value"),
        (["check", "--cases", "none.txt"], "no such file"),
        (["check", "--output", "r.xyz"], ".json, .md, .html"),
        (["check", "--output", "none/r.json"], "cannot write"),
        (["check", "none.cpp"], "neither a file"),
        (["check", "."], "is a folder"),
        (["check", "--command", '"'], "unclosed quote"),
        (["check", "--command", "no-such-program x"], "not found"),
        (["prove"], "one solver"),
        (["prove", "graph", "--prefix", "1 7"], 'die 2 is "7"'),
        (["suite", "--size", 0], "--size is 0"),
        (["check", "--budget", -1], "0 for no limit"),
        (["check", "--only-cases"], "--cases is missing"),
        (["check", "no.such:function"], "no module no.such"),
        (["fix", "a.c", "--dice", DICE], "unknown argument: --dice"),
        (["grade", "none.zip", "--into", "out"], "no such file"),
        (["grade", "."], "--into is missing"),
        (["report"], "RUN.json is missing"),
        (["nope"], "choose from"),
    ],
)
def test_wrong_use_gets_one_line_and_status_2(run, arguments, cause):
    done = run(*arguments)
    assert done.status == 2
    assert cause in done.err
    assert done.err.count("\n") == 1


def test_dice_option_needs_no_quotes(run):
    assert run("check", "--dice", *SAMPLE, "lanes").out.startswith("lanes  AGREES")


def test_two_files_of_one_name_stay_apart(run):
    write("a/s.py", "print(190)")
    write("b/s.py", "input(); print(1)")
    done = run("check", "a/s.py", "--dice", DICE, "b/s.py", "a/s.py", "--output", "r.json")
    with open("r.json") as file:
        verdicts = [(each["name"], each["verdict"]) for each in json.load(file)["solvers"]]
    assert verdicts == [("a/s.py", "agrees"), ("b/s.py", "wrong"), ("a/s.py (2)", "agrees")]
    assert done.status == 1


def test_reproducing_command_reproduces(run):
    write("-my file.py", "input(); print(7)")
    done = run("check", "-my file.py", "--dice", DICE, "--time-limit", 3)
    (line,) = [line for line in done.out.splitlines() if "Reproduce:" in line]
    again = run(*shlex.split(line)[2:])
    assert again.status == 1 and line in again.out and "--time-limit 3" in line


def test_missing_compiler_outranks_a_wrong_solver_and_hides_nothing(run, monkeypatch):
    monkeypatch.setenv("PATH", "")
    done = run(
        "check", write("a.go", ""), write("b.py", "print(1)"), "--dice", DICE, "--output=r.json"
    )
    with open("r.json") as file:
        go, python = json.load(file)["solvers"]
    assert (done.status, go["verdict"], python["verdict"]) == (2, None, "wrong")
    assert "install Go" in go["error"] and "install Go" in done.err


@pytest.mark.slow
def test_users_own_modules_do_not_confuse_the_command():
    for name in ("oracle.py", "reports.py", "solvers/__init__.py", "solvers/lanes.py", "json.py"):
        write(name, "raise SystemExit(9)")
    assert process("check", "lanes", "--examples", 4).returncode == 0


def test_progress_bar_shows_on_a_terminal_only(run, monkeypatch):
    assert run("check", "graph", "--dice", DICE).err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "graph, running: 0 of 1" in run("check", "graph", "--dice", DICE).err


@pytest.mark.slow
def test_korean_locale_and_a_terminal_that_cannot_show_it():
    assert "주사위 눈" in process("solve", "1", LC_ALL="ko_KR.UTF-8").stderr.decode()
    assert b"an input" in process("solve", "1", "--lang=en", LC_ALL="ko_KR.UTF-8").stderr
    for encoding in "ascii", "cp949":
        done = process("report", REPORT, "--lang", "ko", PYTHONIOENCODING=encoding)
        assert (done.returncode, done.stderr) == (0, b"")


def test_mistakes_lists_families_with_their_rarity(run):
    out = run("mistakes").out
    assert "typed tables" in out and "127  The program lets a finished piece use up a die." in out


@pytest.mark.slow
def test_printed_and_exported_suite_read_back_and_miss_nothing(run, here):
    write("suite.txt", run("suite").out)
    assert run("suite", "--export", "out").status == run("suite", "--export", "out").status == 0
    assert len(list(here.glob("out/*.in"))) == len(suite.load().inputs)
    for path in "suite.txt", "out":
        done = run("suite", "--grade", path)
        assert f"{HARMFUL} of the {HARMFUL}" in done.out and done.err == ""


def test_export_overwrites_nothing(run, here):
    write("out/suite-200.out", "mine")
    assert run("suite", "--export", "out").status == 2
    assert [path.read_text() for path in here.glob("out/*")] == ["mine"]


def test_grade_names_what_the_samples_miss_and_closes_the_gap(run):
    samples = f"{DICE}\n1111111111\n5123455324\n5555555555\n"
    out = run("suite", "--grade", write("cases.txt", samples)).out
    assert "lets a finished piece use up a die" in out
    write("cases.txt", samples + out.split("to expose the rest")[1])
    assert f"{HARMFUL} of the {HARMFUL}" in run("suite", "--grade", "cases.txt").out


def test_suggested_cases_are_exported_beside_ones_own(run):
    write("mine/one.in", DICE)
    assert run("suite", "--grade", "mine", "--export", "mine").status == 0
    assert f"{HARMFUL} of the {HARMFUL}" in run("suite", "--grade", "mine").out


def test_best_twenty_expose_more_than_the_first_twenty(run):
    def exposed(lines):
        return int(
            run("suite", "--grade", write("c.txt", "\n".join(lines))).out.split("expose ")[1][:3]
        )

    header, *best = run("suite", "--size", 20).out.splitlines()
    assert len(best) == 20 and f"exposing {exposed(best)} of" in header
    assert exposed(best) > exposed(run("suite").out.splitlines()[1:21])


def test_only_cases_shows_what_a_set_of_tests_lets_through(run):
    write("s.py", "def f(d): return 190")
    done = run(
        "check", "s.py:f", "--cases", write("c.txt", DICE), "--only-cases", "--output=r.json"
    )
    assert (done.status, saved()[0]["runs"], saved()[0]["coverage"]) == (0, 1, None)


def test_version():
    assert process("--version").stdout.split() == [b"yutnori", yutnori.__version__.encode()]


@pytest.mark.parametrize(
    "arguments",
    [
        ["check", "--cases", "mine.md", "--output", "mine.md"],
        ["check", "--cases", "mine.md", "--output", "link.md"],
        ["prove", "graph", "--cases", "./mine.md", "--output", "mine.md"],
        ["check", "--command", "python a.py --table=mine.md", "--output", "mine.md"],
        ["report", "mine.md", "--output", "mine.md"],
        ["fix", "a.c", "--save", "a.c"],
        ["fix", "a.c", "--save", "mine.md"],
        ["grade", ".", "--into", "."],
    ],
)
def test_no_output_may_replace_an_input(run, here, arguments):
    os.link(write("mine.md", DICE), "link.md")
    write("a.c", '#include "mine.md"')
    done = run(*arguments)
    assert done.status == 2 and "would replace the input" in done.err
    assert [(here / name).read_text() for name in ("mine.md", "a.c")] == [
        DICE,
        '#include "mine.md"',
    ]


@pytest.mark.parametrize("words", [["ko"], ["--lang", "en", "ko"]])
def test_language_in_place_of_a_command_is_a_plain_error(run, words):
    done = run(*words)
    assert done.status == 2 and "COMMAND cannot be 'ko'" in done.err


@pytest.mark.parametrize("threads", [None, "3"])
def test_solver_gets_the_users_own_number_of_blas_threads(run, monkeypatch, threads):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    if threads:
        monkeypatch.setenv("OPENBLAS_NUM_THREADS", threads)
    write(
        "s.py",
        f"import os\ndef f(d): return 190 * (os.getenv('OPENBLAS_NUM_THREADS') == {threads!r})",
    )
    assert run("check", "s.py:f", "--dice", "1234123412").status == 0
