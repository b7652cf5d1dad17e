"""What only Windows has. `make test-windows` runs these under Wine."""

import os
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from oracle import suite
from oracle.dice import SAMPLES
from tests.helpers import (
    COMMAND,
    WRONG,
    is_gone,
    on_sample,
    result_of,
    saved,
    slipped,
    wait_for,
    write,
)
from tests.students.slips import NINETEEN
from yutnori import system
from yutnori.checking import naming
from yutnori.checking.budget import Budget
from yutnori.checking.more import Lab
from yutnori.checking.options import Options
from yutnori.checking.progress import SILENT
from yutnori.explaining.mutating.bench import Bench, Subject
from yutnori.explaining.tracing import orders
from yutnori.languages import language_of, sources
from yutnori.languages.python import PYTHON
from yutnori.languages.syntax import Parsed
from yutnori.running import toolchains
from yutnori.running.pool import Pool
from yutnori.running.protection import Protection
from yutnori.running.workspace import Workspace, map_paths

pytestmark = pytest.mark.usefixtures("here")


@pytest.mark.usefixtures("short_final_check")
def test_program_is_checked_and_fixed_from_a_folder_with_a_space_and_hangul(run, monkeypatch):
    wrong = slipped("table.c", NINETEEN).read_bytes()
    source = write("내 풀이/examples/wrong.cpp", wrong)
    monkeypatch.chdir(source.parent.parent)
    done = run("check", r"examples\*.cpp", "--dice", "1111111111")
    assert done.status == 1 and "yutnori fix examples\\wrong.cpp\n" in done.out
    options = "--budget", 0, "--examples", 4, "--unconfined", "--output", "r.json"
    done = run("fix", r"examples\wrong.cpp", *options)
    (result,) = saved()
    assert (done.status, result["explanation"]["parts"][0]["id"]) == (0, "score:inner-19:18")
    assert result["patch"]["lines"] == [12] and "{19, 29," in done.out
    assert source.read_bytes() == wrong


@pytest.mark.parametrize(
    ("body", "name"),
    [
        ("*(volatile int *)0 = 1;", "access violation"),
        ("volatile int one = 7, zero = 0; return one / zero;", "division by zero"),
        # Wine 8 ends a real one with status 0.
        ("RaiseException(EXCEPTION_STACK_OVERFLOW, 0, 0, 0);", "stack overflow"),
    ],
)
def test_crash_has_a_name_that_a_person_knows(body, name):
    result = on_sample("a.c", f"#include <windows.h>\nint main(void) {{ {body} }}")
    assert (result.verdict, result.simplest_failure.cause.params) == ("crash", {"name": name})


def test_program_builds_under_an_account_with_a_hangul_name(tmp_path, monkeypatch):
    (temporary := tmp_path / "김철수").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    assert on_sample("a.c", '#include <stdio.h>\nint main(void) { puts("190"); }').ok


def test_python_tells_of_a_folder_with_a_hangul_name(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONUSERBASE", str(tmp_path / "김철수"))
    packages = Path(sysconfig.get_path("purelib", "nt_user", {"userbase": tmp_path / "김철수"}))
    packages.mkdir(parents=True)
    assert packages in toolchains.located(sys.executable, PYTHON.locate).folders


def test_only_the_scratch_folder_keeps_the_low_label_after_a_build(monkeypatch):
    labels = {}
    monkeypatch.setattr("yutnori.running.tools.protection", lambda: Protection.WRITES)
    monkeypatch.setattr("yutnori.sandbox.windows._label", labels.__setitem__)
    monkeypatch.setattr("yutnori.sandbox.windows._lower_integrity", lambda _: None)
    assert on_sample("a.py", "print(190)").ok
    *_, scratch = labels
    assert (labels[scratch], labels[scratch.parent]) == ("low", "medium")


def test_exe_runs_as_it_is():
    write("a.c", '#include <stdio.h>\nint main(void) { puts("190"); }')
    subprocess.run(["gcc", "a.c", "-o", "a.exe"], check=True)
    assert on_sample("b.exe", Path("a.exe").read_bytes()).verdict == "agrees"


CHILD = """import subprocess, sys, time
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(99)"])
open({path!r} + str(child.pid), "w")
"""


def test_no_child_outlives_its_run(here):
    source = CHILD.format(path=str(here / "pid-")) + "print(190)"
    assert on_sample("a.py", source, unconfined=True).ok  # It writes outside its folder.
    children = [int(mark.name[4:]) for mark in here.glob("pid-*")]
    assert children and wait_for(lambda: all(map(is_gone, children)))


@pytest.mark.parametrize("key", ["SIGINT", "SIGBREAK"])
def test_no_child_outlives_ctrl_c_or_ctrl_break(here, key):
    write("a.py", CHILD.format(path=str(here / "pid-")) + "time.sleep(99)")
    code = f"""import glob, signal, sys, threading, time
from yutnori.cli import main
def press():
    while not glob.glob("pid-*"): time.sleep(0.05)
    signal.raise_signal(signal.{key})
threading.Thread(target=press, daemon=True).start()
sys.exit(main(["check", "a.py", "--jobs", "1", "--unconfined"]))"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")
    assert all(
        wait_for(lambda mark=mark: is_gone(int(mark.name[4:]))) for mark in here.glob("pid-*")
    )


def test_copy_of_a_file_on_a_drive_lies_in_the_workspace():
    workspace = Workspace()
    for path in r"C:\Users\a.c", r"\\server\share\a.c":
        assert workspace.mirror(path).is_relative_to(workspace.root)
    workspace.close()


def test_command_keeps_its_backslashes_and_drives():
    line = r'"C:\Program Files\x.exe" -cp C:\a;D:\b --t="a b"'
    assert system.split(line) == [r"C:\Program Files\x.exe", "-cp", r"C:\a;D:\b", "--t=a b"]
    assert map_paths(r"--x=C:\a;D:\b", os.path.isabs, str.upper) == r"--x=C:\A;D:\B"


def test_korean_survives_redirection_in_any_code_page():
    env = {name: value for name, value in os.environ.items() if name != "PYTHONUTF8"}
    done = subprocess.run([*COMMAND, "solve", "1", "--lang", "ko"], capture_output=True, env=env)
    assert "주사위 눈" in done.stderr.decode()


def test_missing_compiler_gets_advice_for_windows(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "winget install" in on_sample("a.cpp", "").error


def test_class_is_graded_into_names_that_windows_allows(run):
    with zipfile.ZipFile("class.zip", "w") as archive:
        for student in "con", "a:b?", "김철수":
            archive.writestr(f"{student}/a.py", "print(190)")
    cases = "--cases", write("c.txt", "1234123412"), "--only-cases"
    assert "WSL2" in run("grade", "class.zip", "--into", "out", *cases).err
    assert run("grade", "class.zip", "--into", "out", "--unconfined", *cases).status == 0
    assert sorted(os.listdir("out/students")) == ["_con.html", "a_b_.html", "김철수.html"]


def test_mutant_has_time_to_start_when_the_original_was_timed_at_zero():
    (solver,) = naming.solvers([str(WRONG)], Options())
    solver = replace(solver, files=sources.gather([WRONG]))
    subject = Subject(solver, Parsed(WRONG.read_text(), language_of(solver.path)))
    with (
        closing(Pool(1)) as pool,
        closing(Bench(subject, [], Lab(pool, Budget(0, pool), SILENT))) as bench,
    ):
        runs = [bench.run(None, SAMPLES[0], orders.UNTRACED, 0.0) for _ in range(10)]
    assert [run.answer for run in runs] == [190] * 10


def test_java_shares_a_jvm():
    result = result_of(slipped("Main.java"), cases=suite.load().core[:8], only_cases=True, jobs=1)
    assert (result.verdict, result.runs) == ("agrees", 8)


def test_pytest_plugin_checks_a_solver():
    write("s.py", "def f(d): return 190")
    options = "--yutnori-solver=s.py:f", "--yutnori-report=r.json"
    done = subprocess.run([sys.executable, "-m", "pytest", *options], capture_output=True)
    assert (done.returncode, saved()[0]["verdict"]) == (1, "wrong")
