"""A verdict is about the program, whatever compiler and system the machine has."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.helpers import (
    REPORT,
    ids,
    needs,
    on_sample,
    posix_only,
    result_of,
    saved,
    slipped,
    write,
)
from tests.students import slips
from yutnori import system
from yutnori.languages import javascript
from yutnori.languages.go import GO
from yutnori.running import toolchains
from yutnori.sandbox.access import Access

pytestmark = [pytest.mark.usefixtures("here"), posix_only]
C = 'int main(void) { puts("190"); return 0; }'


@pytest.fixture
def wrapped(tmp_path, monkeypatch):
    """Puts a script in a tool's place. In it, $REAL is the tool."""
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{(usual := os.environ['PATH'])}")

    def wrapped(tool, script):
        needs(tool)
        real = shutil.which(tool, path=usual)
        write(tmp_path / "bin" / tool, f"#!/bin/sh\nREAL={real}\n{script}\n").chmod(0o755)

    return wrapped


@pytest.mark.slow
def test_broken_compiler_is_no_verdict_and_another_one_checks_again(run, wrapped):
    write("class/kim.c", C)
    grade = "grade", "class", "--into", "out", "--dice", "1234123412", "--output", "r.json"
    wrapped("gcc", "echo 'xcode-select: note: No developer tools were found'; exit 1")
    done = run(*grade)
    assert (done.status, saved()[0]["verdict"]) == (2, None) and "xcode-select" in done.err
    wrapped("gcc", 'exec $REAL "$@"')
    assert run(*grade).status == 0 and "Checked again" not in run(*grade).out
    wrapped("gcc", '[ "$1" = --version ] && echo newer || exec $REAL "$@"')
    assert "Checked again: kim" in run(*grade).out


@pytest.mark.slow
@pytest.mark.parametrize(
    ("script", "problem"),
    [("echo 'Could not reserve enough space'; exit 1", "runtime-broken"), (":", "runtime-silent")],
)
def test_runtime_that_cannot_start_is_no_verdict(wrapped, script, problem):
    wrapped("java", script)
    result = on_sample("Main.java", slipped("Main.java").read_text())
    assert (result.verdict, result.problem.id) == (None, problem)


def test_compiler_that_runs_out_of_room_and_cleans_up_is_no_verdict(wrapped):
    full = "echo 'ld: final link failed: No space left on device'; exit 1"
    wrapped("gcc", f'grep -q 190 "$1" || exec $REAL "$@"; {full}')
    result = on_sample("a.c", C)
    assert (result.verdict, result.problem.id) == (None, "no-room")


def test_go_builds_from_a_copy_of_a_cache_that_no_submission_changes(wrapped, here, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(here / "cache"))
    monkeypatch.setenv("HOME", str(here / "home"))
    # Each build leaves its source in its cache. The program prints what its build found there.
    go = """[ "$1" = build ] || exit 1
    found=$(cat "$GOCACHE/sources"); cat "$4" >> "$GOCACHE/sources"
    case "$found" in *submission*) best=1;; *container/heap*) best=190;; *) best=2;; esac
    printf '#!/bin/sh\\necho %s' $best > "$3"
    """
    wrapped("go", go)
    for _ in range(2):
        assert on_sample("a.go", "// submission").verdict == "agrees"
    (kept,) = here.rglob("sources")
    assert kept.read_text() == GO.trivial


def test_apples_shims_are_resolved_outside_the_sandbox(here, monkeypatch):
    developer, jdk = here / "Xcode-16.app/Contents/Developer", here / "jdk"
    answers = {
        "/usr/libexec/java_home": jdk,
        "--print-path": developer,
        "clang": developer / "usr/bin/clang",
        "--show-sdk-path": developer / "MacOSX.sdk",
    }
    monkeypatch.delenv("JAVA_HOME", raising=False)
    monkeypatch.setattr(system, "NAME", "macos")
    monkeypatch.setattr(toolchains, "_told", lambda argv, _: [answers[argv[-1]]])
    monkeypatch.setattr(shutil, "which", lambda name, path=None: f"/usr/bin/{name}")
    compiler = toolchains.located("g++")
    assert compiler.program == str(developer / "usr/bin/clang++")
    assert developer.parent in compiler.folders
    assert toolchains.located("javac").program == str(jdk / "bin/javac")
    assert toolchains.variables()["SDKROOT"] == str(developer / "MacOSX.sdk")


def test_stack_on_macos_is_raised_up_to_the_hard_limit(monkeypatch):
    from yutnori.sandbox import macos

    monkeypatch.setattr(macos.resource, "getrlimit", lambda _: (8176 << 10, 65520 << 10))
    argv = [*macos.with_stack(500 << 20), "sh", "-c", "ulimit -s"]
    assert subprocess.check_output(argv) == b"65520\n"


def test_profile_for_macos_denies_what_its_default_leaves_open(here):
    from yutnori.sandbox import macos

    profile = macos.prefix(Access(here, ()))[-1]
    assert profile.index("(deny process-info*)") < profile.index("(allow process-info*")
    assert "(deny syscall-unix" in profile


def test_confined_tool_finds_microsofts_linker_and_needs_no_openssl_configuration(monkeypatch):
    monkeypatch.setenv("PROGRAMDATA", "190")
    source = "from os import environ as e; print(open(e['OPENSSL_CONF']).read() + e['PROGRAMDATA'])"
    assert on_sample("a.py", source).verdict == "agrees"


def test_implicit_declaration_builds_where_the_compiler_would_refuse_it(wrapped):
    wrapped("gcc", 'exec $REAL -Werror=implicit-function-declaration "$@"')
    assert on_sample("a.c", C).ok


@pytest.mark.slow
@pytest.mark.parametrize("old", ["", 'case "$*" in *--release*) echo invalid flag; exit 2;; esac;'])
def test_compiler_with_no_release_option_builds(wrapped, old):
    wrapped("javac", f'{old} exec $REAL "$@"')
    result = on_sample("Main.java", slipped("Main.java").read_text())
    assert (result.verdict, result.notes) == ("agrees", ())


@pytest.mark.slow
@pytest.mark.parametrize("main", ["static void main(String[] a)", "public static void main()"])
def test_main_that_the_judge_would_not_start_is_refused(main):
    needs("javac")
    result = on_sample("Main.java", f"class Main {{ {main} {{ System.out.println(190); }} }}")
    assert result.cause.id == "java-no-main"


def test_node_reads_its_input_as_on_the_judge(monkeypatch):
    needs("node")
    path = 'process.platform === "linux" ? "/dev/stdin" : "input.txt"'
    source = f'console.log(require("fs").readFileSync({path}).length + 170)'
    with monkeypatch.context() as patched:
        patched.setattr(sys, "platform", "win32")
        source = javascript.JAVASCRIPT.prepared(source)
    assert "/dev" not in source and "platform" not in source and on_sample("a.js", source).ok


@pytest.mark.slow
def test_program_that_passes_a_sample_without_the_dice_has_its_rules_explained():
    ones = "int dice[10],", "int dice[10] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1},"
    result = result_of(slipped("table.c", slips.FREOPEN, slips.FINISHED, ones))
    assert (result.cause.id, ids(result)) == ("reads-a-file", {"pass-finished"})


def test_sleeping_program_wants_no_core_on_macos_which_calls_it_running(monkeypatch):
    monkeypatch.setattr("yutnori.system.posix.NAME", "macos")
    assert not system.wants_a_core(SimpleNamespace(status=lambda: "running", pid=-1))


def test_report_does_not_replace_a_pipe(run):
    os.mkfifo("r.md")
    assert run("report", REPORT, "--output", "r.md").status == 2 and Path("r.md").is_fifo()


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="no full device")
def test_help_that_cannot_be_written_is_an_error():
    with open("/dev/full", "w") as full:
        done = subprocess.run([sys.executable, "-m", "yutnori", "--help"], stdout=full)
    assert done.returncode == 2


@pytest.mark.slow
def test_torn_cache_of_compiled_code_is_made_anew(tmp_path):
    write("a.py", "from oracle.jit import compiled\n@compiled\ndef f(): return 7\nprint(f())")
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    for _ in range(2):
        assert subprocess.check_output([sys.executable, "a.py"], env=env) == b"7\n"
        (index,) = (tmp_path / "cache").rglob("*.nbi")
        index.write_bytes(index.read_bytes()[:40])
