import errno
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from oracle.dice import INPUT_COUNT, beginning_with, dice_at, index_of
from tests.helpers import BATCH, RIGHT, ROOT, WRONG, needs, start, wait_for, write
from tests.yutnori.proofs.helpers import QUICK, covers_once, prove, recorded, slowly, with_needle
from yutnori.checking import naming
from yutnori.checking.options import CommandLine, Options
from yutnori.languages.language import Limits
from yutnori.proofs import checkpoints, snapshot, sweep

pytestmark = pytest.mark.usefixtures("here", "no_mistakes_named")


@pytest.mark.slow
def test_wrong_solver_fails_in_the_check_before_any_sweep(run):
    needs("g++")
    assert run("prove", WRONG, *QUICK).status == 1
    assert recorded() == []


@pytest.mark.slow
def test_one_wrong_input_outside_the_suite_is_caught(run):
    needle = (3, 3, 3, 3, 2, 4, 1, 5, 2, 3)
    done = prove(run, with_needle(needle), "3 3 3 3")
    assert (done.status, done.result["verdict"]) == (1, "wrong")
    assert [tuple(each["dice"]) for each in done.result["discrepancies"]] == [needle]
    assert not any(index_of(needle) in range(*chunk) for chunk in recorded())


@pytest.mark.slow
def test_function_is_swept_from_a_copy_with_its_neighbours_and_data(run):
    write("lib/engine.py", (ROOT / "solvers" / "transitions.py").read_text())
    write("bonus.txt", "0")
    code = """import importlib, pathlib, sys
sys.path.insert(0, str(pathlib.Path(__file__).parent / "lib"))
bonus = int(open("bonus.txt").read())
def f(d): return importlib.import_module("engine").solve(d) + bonus * (d == [3] * 10)"""
    write("s.py", code)
    assert prove(run, "s.py:f", "33333333").result["sweep"]["covered"] == 25
    write("bonus.txt", "1")
    done = prove(run, "s.py:f", "33333333")
    assert done.result["verdict"] == "wrong" and "starts afresh" in done.err


def test_prefix_agrees_and_counts_towards_a_wider_one(run):
    first = prove(run, BATCH, "1 2 3 4 5 1 2 3")
    assert (first.status, first.result["verdict"]) == (0, "agrees")
    assert "25 of the 25 inputs that begin with 1 2 3 4 5 1 2 3" in first.out
    wider = prove(run, BATCH, "1 2 3 4")
    assert wider.result["sweep"] == {"prefix": [1, 2, 3, 4], "covered": 15625, "resumed": 25}
    assert covers_once(recorded(), beginning_with((1, 2, 3, 4)))


@pytest.mark.slow
def test_proved_needs_every_input_under_this_very_source(run):
    source = write("a.c", BATCH.read_text())
    prove(run, source, "5" * 9)
    (file,) = Path("state").iterdir()
    identity, key, _ = file.stem.split("-")
    checkpoints.Checkpoints([Path("state")], identity, [key]).add(range(INPUT_COUNT - 100))
    done = prove(run, source, "")
    assert (done.result["verdict"], done.result["runs"]) == ("proved", INPUT_COUNT)
    assert done.result["sweep"]["resumed"] == INPUT_COUNT - 95

    source.write_text(with_needle(dice_at(7)).read_text())
    done = prove(run, source, "")
    assert done.result["verdict"] == "wrong" and "starts afresh" in done.err


@pytest.mark.slow
def test_killed_proof_resumes_without_repeating_a_chunk(run, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TMPDIR", str(tmp_path))  # kill -9 leaves no chance to tidy up.
        proof = start("prove", slowly(), "--batch", "--prefix", "2222", "--jobs", 1, *QUICK)
    wait_for(recorded)
    proof.kill()
    proof.communicate()
    before = sum(stop - start for start, stop in recorded())
    assert 0 < before < 15625
    assert prove(run, "slow.c", "2222").result["sweep"]["resumed"] == before
    assert covers_once(recorded(), beginning_with((2, 2, 2, 2)))


@pytest.mark.slow
def test_two_proofs_share_a_state_folder(run):
    needs("gcc")
    other = start("prove", BATCH, "--batch", "--prefix", "444", "--examples", 0, "--state", "state")
    assert prove(run, BATCH, "444").status == 0
    other.communicate()
    done = prove(run, BATCH, "444")
    assert (other.returncode, done.result["sweep"]["resumed"]) == (0, 5**7)
    assert "Ignored" not in done.err


@pytest.mark.slow
def test_full_disk_is_an_error_and_the_same_command_goes_on(run, monkeypatch):
    opener, appends = Path.open, []

    def filling(path, mode="r", *rest, **options):
        if mode == "a" and (appends.append(path) or len(appends) > 2):
            raise OSError(errno.ENOSPC, "")
        return opener(path, mode, *rest, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", filling)
        done = prove(run, BATCH, "4444")
    assert (done.status, done.result["verdict"]) == (2, None)
    assert "the disk is full" in done.err
    kept = done.result["sweep"]["covered"]
    assert prove(run, BATCH, "4444").result["sweep"]["resumed"] == kept > 0


def test_format_1_record_counts_and_no_damaged_one_does(here):
    line = (ROOT / "tests" / "fixtures" / "checkpoint-1.jsonl").read_bytes()
    write("solver-key-0.jsonl", line)
    assert (
        checkpoints.Checkpoints([here], "solver", ["new", "key"]).count(range(INPUT_COUNT)) == 625
    )
    damaged = [line[:cut] for cut in range(1, len(line) - 1)]
    damaged += [line.replace(b"1250", b"9250"), line.replace(b": 1,", b": 2,"), b"[]", b"\xff\0"]
    write("solver-key-0.jsonl", b"\n".join(damaged))
    write("solver-other-0.jsonl", line)
    for key in "key", "other":
        assert checkpoints.Checkpoints([here], "solver", [key]).count(range(INPUT_COUNT)) == 0


def key_of(solver, toolchain="1.0", **changes):
    (found,) = naming.solvers([solver], Options())
    frozen = snapshot.frozen(replace(found, **changes), [Path("r.json").absolute()])
    return snapshot.keys(frozen, toolchain)[0]


@pytest.mark.parametrize(
    ("solver", "files"),
    [
        ("a.c", {"a.c": '#include "x/b.h"', "x/b.h": '#include "../c.h"', "c.h": ""}),
        ("a.py", {"a.py": "from p import b", "p/b.py": "def f():\n from . import c", "p/c.py": ""}),
        ("a.py:f", {"a.py": "import b", "b.py": "open('data.txt')", "data.txt": ""}),
        ("a.py:f", {"a.py": "HERE / 'x' / 'y' / 'd.json'", "x/y/d.json": ""}),
        (CommandLine("sh -c 'cd $PWD/x && python -m a'"), {"x/a.py": ""}),
        (CommandLine("sh run.sh"), {"run.sh": "cd x; python a.py", "x/a.py": ""}),
        ("a.js", {"a.js": "require('./b')", "b.js": ""}),
        ("a.rs", {"a.rs": "mod b;", "b.rs": ""}),
        (CommandLine("pypy3 a.py"), {"a.py": "import b", "b.py": ""}),
        (CommandLine("java -cp out Main"), {"out/Main.class": "", "out/p/B.class": ""}),
        (CommandLine("sh run.sh"), {"run.sh": 'python "$(dirname $0)/a.py"', "a.py": ""}),
        (CommandLine("./a --table=t.bin"), {"a": "", "t.bin": ""}),
    ],
)
def test_key_changes_with_each_file_of_the_solver_and_no_other(solver, files, here, monkeypatch):
    monkeypatch.setenv("PWD", str(here))
    for name, text in files.items():
        write(name, text)
    keys = [key_of(solver)]
    write("unrelated.py", "")
    assert key_of(solver) == keys[0]
    for name, text in files.items():
        write(name, text + "\n")
        keys.append(key_of(solver))
    assert len(set(keys)) == len(files) + 1


def test_report_in_a_named_folder_does_not_restart_the_proof():
    write("Main.class", "")
    before = key_of(CommandLine("java -cp . Main"))
    write("r.json", "{}")
    assert key_of(CommandLine("java -cp . Main")) == before


def test_key_changes_with_all_else_that_shapes_answers_and_is_stable():
    write("a.py", "")
    keys = [key_of("a.py:f"), key_of("a.py:g"), key_of("a.py"), key_of("a.py", "2.0")]
    keys += [key_of("a.py", batch=True), key_of("a.py", limits=Limits(8.0, 1))]
    keys += [key_of("a.py", limits=Limits(1.0, 1056))]
    assert len(set(keys)) == len(keys)
    # Stored checkpoints are found by these.
    assert keys[0] == "2242570fc61d8ba514f91be36eae4d17"
    assert keys[2] == "bdf97bbfb98805a50cb072f09c41ce37"


@pytest.mark.slow
def test_command_is_proved_from_copies(run):
    source = (
        "import sys, engine\nfor line in sys.stdin: print(engine.solve([*map(int, line.split())]))"
    )
    write("a.py", source)
    write("engine.py", (ROOT / "solvers" / "transitions.py").read_text())
    done = prove(run, f"--command={sys.executable} a.py", "12345123")
    assert (done.status, done.result["sweep"]["covered"]) == (0, 25)


@pytest.mark.slow
def test_default_state_folder_is_named(run, tmp_path, monkeypatch):
    needs("gcc")
    monkeypatch.setattr(sweep, "CHUNK_SIZES", (125,))
    done = run("prove", BATCH, "--batch", "--prefix", "111111", "--examples", 0)
    assert str(tmp_path / "state" / "yutnori") in done.err
    assert len(recorded(tmp_path / "state" / "yutnori")) == 5


@pytest.mark.slow
def test_file_with_a_computed_name_is_the_harnesss_limit(run):
    write("table0.txt", "0")
    write("s.py", RIGHT + "def f(d): return right(d) + int(open('table%d.txt' % 0).read())")
    done = prove(run, "s.py:f", "3333333")
    assert (done.status, done.result["verdict"]) == (2, None)
    assert "whose name is built at run time" in done.err


@pytest.mark.slow
def test_released_folder_is_still_read(run, tmp_path, monkeypatch):
    needs("gcc")
    arguments = "prove", BATCH, "--batch", "--prefix", "1111111", "--examples", 0
    run(*arguments, "--state", tmp_path / "state" / "yutnori")
    monkeypatch.setattr(checkpoints, "user_state_path", lambda *_, **__: tmp_path / "elsewhere")
    assert "Resuming: 125 of 125" in run(*arguments).err
