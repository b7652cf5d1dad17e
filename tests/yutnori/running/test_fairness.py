"""A right program is never accused, whatever its idioms and whatever state the machine is in."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import COMMAND, needs, on_sample, posix_only, saved, write
from yutnori.running import workspace
from yutnori.running.standard_input import InputFile

pytestmark = pytest.mark.usefixtures("here")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="uses what only Linux has")
ONE_CASE = "--dice", "1234123412"
READERS = [
    "os.read(0, os.fstat(0).st_size)",
    "mmap.mmap(os.dup(0), 0, access=mmap.ACCESS_READ).read()",  # On Windows, 0 means no file.
    "(os.read(0, 99), os.lseek(0, 0, 0))[0]",
    pytest.param("os.pread(0, 99, 0)", marks=posix_only),
    pytest.param("open('/dev/stdin', 'rb').read()", marks=posix_only),
]


@pytest.fixture(params=["in-memory", "on-disk", "no-access-times"])
def either_input_file(request, monkeypatch):
    if request.param == "on-disk":
        monkeypatch.delattr(os, "memfd_create", raising=False)
    if request.param == "no-access-times":
        monkeypatch.setattr(InputFile, "_was_accessed", lambda _: False)


@pytest.mark.slow
@pytest.mark.usefixtures("either_input_file")
@pytest.mark.parametrize("reader", READERS)
def test_standard_input_is_a_file_and_any_reading_of_it_counts(reader):
    source = f"import mmap, os\nprint(len({reader}) + "
    assert on_sample("a.py", source + "170)").verdict == "agrees"
    wrong = on_sample("a.py", source + "171)")
    assert wrong.verdict == "wrong" and not (wrong.cause and wrong.cause.id == "never-reads")


@pytest.mark.usefixtures("either_input_file")
def test_input_that_is_never_read_is_noticed():
    assert on_sample("a.py", "print(191)").cause.id == "never-reads"


TMPFILE = """#include <stdio.h>
int main(void) {
    int best; FILE *file = tmpfile();
    fputs("190", file); rewind(file); fscanf(file, "%d", &best); printf("%d", best);
}"""
TEMP_FILE = """public class Main { public static void main(String[] words) throws Exception {
    java.io.File.createTempFile("dice", null); java.nio.file.Files.createTempDirectory("dice");
    System.out.println(190); } }"""


@pytest.mark.parametrize(
    ("name", "tool", "source"),
    [
        pytest.param("a.c", "gcc", TMPFILE, marks=posix_only),
        ("Main.java", "javac", TEMP_FILE),
        ("a.py", sys.executable, "import getpass; getpass.getuser(); print(190)"),
        ("queue.py", sys.executable, "import queue; queue.Queue(); print(190)"),
        ("random.py", sys.executable, "import tempfile; tempfile.TemporaryFile(); print(190)"),
        ("psutil.py", sys.executable, "from psutil import Process; print(190)"),
    ],
    ids=["tmpfile", "createTempFile", "getuser", "queue", "imported-by-a-library", "package"],
)
def test_what_works_on_the_judge_works_here(name, tool, source):
    needs(tool)
    assert on_sample(name, source).verdict == "agrees"


def test_helper_can_still_import_the_main_file():
    write("helper.py", "import mine\nBEST = mine.BEST")
    source = "BEST = 190\nif __name__ == '__main__':\n    import helper; print(helper.BEST)"
    assert on_sample("mine.py", source).verdict == "agrees"


@pytest.fixture
def nearly_full(monkeypatch):
    usage = shutil.disk_usage(".")._replace(free=1 << 20)
    return lambda: monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)


def test_nearly_full_disk_is_no_verdict_and_is_not_cached(run, nearly_full):
    write("class/kim.py", "print(190)")
    usage, grade = shutil.disk_usage, ("grade", "class", "--into", "out", "--unconfined")
    nearly_full()
    done = run(*grade, *ONE_CASE, "--output", "r.json")
    assert (done.status, saved()[0]["verdict"]) == (2, None) and "nearly full" in done.err
    shutil.disk_usage = usage
    assert "agrees" in run(*grade, *ONE_CASE).out


def test_source_that_speaks_of_a_full_disk_is_a_compile_error():
    needs("gcc")
    assert on_sample("a.c", "#error No space left on device").verdict == "compile-error"


def under_an_address_limit(*arguments):
    limited = ["sh", "-c", 'ulimit -v 2500000; exec "$@"', "sh", *COMMAND]
    return subprocess.run([*limited, *arguments], capture_output=True, text=True, timeout=60)


@pytest.mark.slow
@linux_only
def test_node_runs_under_an_address_limit():
    needs("node")
    write("a.js", 'process.stdin.on("end", () => console.log(190)).resume()')
    assert under_an_address_limit("check", "a.js", *ONE_CASE).returncode == 0


@pytest.mark.slow
@linux_only
def test_memory_that_only_the_address_limit_denies_is_no_verdict():
    write("a.py", "room = bytes(3 << 30); print(190)")  # It is never touched, so never resident.
    done = under_an_address_limit("check", "a.py", *ONE_CASE)
    assert done.returncode == 2 and "ulimit -v" in done.stdout + done.stderr


@pytest.mark.parametrize(
    "source",
    [
        "x = 0\nif x: pass\n" + "elif x: pass\n" * 7000,
        "x = " + "-" * 7000 + "1",
        "x = " + "lambda: " * 7000 + "1",
    ],
    ids=["elif", "minus", "lambda"],
)
def test_source_too_deep_for_pythons_parser_is_a_compile_error(source):
    assert on_sample("a.py", source).verdict == "compile-error"


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize("name", ["d", "d" * 200])
def test_deeply_nested_folders_are_removed(name):
    source = f"import os\nfor _ in range(1500): os.mkdir({name!r}); os.chdir({name!r})\nprint(190)"
    assert on_sample("a.py", source).verdict == "agrees"  # `here` checks that nothing is left.


@posix_only
def test_emptying_opens_locked_folders_and_follows_no_link(here):
    kept = write("elsewhere/kept", "")
    write("scratch/a/locked/file", "")
    Path("scratch/a/link").symlink_to(kept.parent)
    Path("scratch/a/locked").chmod(0)
    workspace.empty(here / "scratch")
    assert os.listdir("scratch") == [] and kept.exists()
