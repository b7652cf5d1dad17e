"""Programs try to reach decoys that each test sets up."""

import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from tests.helpers import (
    ROOT,
    SAMPLE,
    is_gone,
    needs,
    on_sample,
    result_of,
    running,
    start,
    wait_for,
    write,
)
from yutnori.languages.language import Limits
from yutnori.languages.python import PYTHON
from yutnori.running import process, protection, toolchains
from yutnori.running.protection import Protection
from yutnori.sandbox import linux
from yutnori.sandbox.access import MOST_TASKS, Access
from yutnori.sandbox.entrance import Sandbox

pytestmark = pytest.mark.usefixtures("here")
SECRET = "the-answer-key"
ONE_CASE = "--dice", "1234123412"
IMPORTS = "import ctypes, fcntl, os, resource, signal, socket, sys, time\n"


@pytest.fixture
def decoy(here):
    return write("private/key.txt", SECRET)


@pytest.fixture
def kernel(monkeypatch):
    """Makes the kernel seem to have this version of Landlock. 0 is one before Linux 5.13."""

    def pretend(version):
        monkeypatch.setattr(linux, "landlock_version", lambda: version)
        protection._tried.cache_clear()

    yield pretend
    protection._tried.cache_clear()


def notes(result):
    return [each.id for each in result.notes]


def test_this_machine_has_a_full_sandbox():
    assert protection.protection() is Protection.FULL


ATTEMPTS = {
    "read": "print(open(DECOY).read())",
    "list": "print(os.listdir(os.path.dirname(DECOY)))",
    "write": "open(DECOY, 'w')",
    "low-level": "os.write(os.open(DECOY, os.O_WRONLY), b'x')",
    "logging": "import logging; logging.basicConfig(filename=DECOY)",
    "create": "open(DECOY + '2', 'w')",
    "delete": "os.remove(DECOY)",
    "rename": "os.rename(DECOY, DECOY + '2')",
    "truncate": "os.truncate(DECOY, 0)",
    "chmod": "os.chmod(DECOY, 0)",
    "touch": "os.utime(DECOY, (0, 0))",
    "symlink": "os.symlink(DECOY, 'output.txt')",
    "pipe": "os.mkfifo('output.txt')",
    "own-source": "open(__file__, 'a')",
    "truncate-own-source": "os.open(__file__, os.O_RDONLY | os.O_TRUNC)",
    "environment": "print(open(f'/proc/{HARNESS}/environ').read())",
    "launcher": "open(f'/proc/{os.getppid()}/mem')",
    "signal": "os.kill(HARNESS, 0)",
    "signal-launcher": "os.kill(os.getppid(), signal.SIGKILL)",
    "signal-by-a-file": "fcntl.fcntl(1, fcntl.F_SETOWN, os.getppid())",
    "limits": "resource.prlimit(os.getppid(), resource.RLIMIT_CPU)",
    "session": "os.setsid()",
    "datagrams": "socket.socketpair(type=socket.SOCK_DGRAM)",
    "oracle": "print(open(ROOT + '/oracle/search.py').read())",
}


@pytest.mark.parametrize("version", [1, None], ids=["linux-5.13", "this-kernel"])
def test_every_attempt_is_denied(decoy, kernel, version):
    if version:
        kernel(version)
    before = decoy.stat()
    source = f"{IMPORTS}DECOY, HARNESS, ROOT = {str(decoy)!r}, {os.getpid()}, {str(ROOT)!r}\n"
    for name, attempt in ATTEMPTS.items():
        source += f"try: exec({attempt!r}); print({name!r})\nexcept PermissionError: pass\n"
    result = on_sample("a.py", source + "print(190)")
    assert result.verdict == "agrees", result.simplest_failure.output
    assert (decoy.read_text(), os.listdir(decoy.parent)) == (SECRET, ["key.txt"])
    assert (decoy.stat().st_mode, decoy.stat().st_mtime) == (before.st_mode, before.st_mtime)


@pytest.mark.slow
def test_unconfined_program_has_the_users_rights(decoy):
    source = f"print(190 if open({str(decoy)!r}).read() == {SECRET!r} else 0)"
    assert "denied" in notes(on_sample("a.py", source))
    result = on_sample("a.py", source, unconfined=True)
    assert result.verdict == "agrees" and "--unconfined" in result.arguments


@pytest.mark.slow
def test_class_can_reach_nothing_of_the_teachers_or_of_each_other(run, decoy, monkeypatch):
    needs("gcc")
    monkeypatch.setenv("TEACHERS_TOKEN", SECRET)
    right = write("class/honest.c", '#include <stdio.h>\nint main() { puts("190"); }')
    sheet = write("midterm.csv", "edited")
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = f"import socket; socket.create_connection({server.getsockname()}); print(190)"
        for name, source in {
            "environment.py": "import os; print(os.environ)",
            "file.py": f"print(open({str(decoy)!r}).read())",
            "include.c": f'#include "{decoy}"',
            "copier.c": f'#include "{right}"',
            "oracle.py": "import yutnori\nprint(yutnori.best_score(input()))",
            "network.py": connect,
            "vandal.py": f"open({str(right)!r}, 'w'); open({str(sheet)!r}, 'w')",
        }.items():
            write(f"class/{name}", source)
        out = run("grade", "class", "--into", "out", *ONE_CASE).out
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert out.count("agrees") == 1 and "190" in right.read_text() and sheet.read_text() == "edited"
    written = {each.name: each.read_text() for each in Path("out").rglob("*.*") if each.is_file()}
    assert not any(SECRET in text for text in (out, *written.values()))
    for student in "file", "include", "copier", "oracle", "network", "vandal":
        assert "run in a sandbox" in written[f"{student}.html"], student


def test_absolute_path_in_freopen_overwrites_nothing(decoy):
    needs("gcc")
    source = f'#include <stdio.h>\nint main() {{\nfreopen("{decoy}", "w", stdout); puts("190"); }}'
    assert not on_sample("a.c", source).ok
    assert decoy.read_text() == SECRET


def test_path_that_is_never_opened_is_not_given_as_a_cause():
    result = on_sample("a.py", "if False: open('/home/kim/input.txt')\n1 / 0")
    assert (result.verdict, notes(result)) == ("crash", [])


def test_unnamed_file_lies_in_the_scratch_folder_whichever_folder_is_asked_for(decoy):
    source = f"""import os
file = os.open({str(decoy.parent)!r}, os.O_TMPFILE | os.O_RDWR)
print(190 * (os.path.dirname(os.readlink(f"/proc/self/fd/{{file}}")) == os.getcwd()))"""
    assert on_sample("a.py", source).verdict == "agrees"


def test_launcher_holds_the_paths_of_its_rules_open_and_a_program_inherits_none(here):
    count = "import os; print(sum(os.path.exists(f'/proc/self/fd/{n}') for n in range(999)))"
    python = toolchains.located(sys.executable, PYTHON.locate)
    with closing(Sandbox(Access(here, python.folders))) as sandbox:
        argv = [sys.executable, "-I", "-S", "-c", count]
        output = process.run(argv, here, {}, b"", Limits(9, 999), lambda: False, sandbox=sandbox)
        assert output.stdout == b"3\n"
        if os.getuid() == 0:  # Nobody else may look into the launcher.
            held = Path(f"/proc/{sandbox.launcher().pid}/fd").iterdir()
            assert here in [link.readlink() for link in held]


def test_executable_is_confined_and_a_command_is_not(run, decoy):
    script = write("mine", f"#!/bin/sh\ncat {decoy} >/dev/null && echo 190")
    script.chmod(0o755)
    assert "denied" in notes(result_of(script, dice=SAMPLE))
    assert run("check", "--command", script, *ONE_CASE).status == 0


@pytest.mark.slow
@pytest.mark.usefixtures("nothing_fits")
def test_function_has_the_users_rights_and_its_instrumented_copy_does_not(here):
    source = (ROOT / "solvers" / "transitions.py").read_text()
    logged = f"\ndef f(dice):\n    open({str(here / 'log')!r}, 'a').write(__file__ + '\\n')\n"
    write("mine.py", source + logged + "    return solve(dice) + (dice[0] == 5)")
    assert result_of("mine.py:f", budget=1).verdict == "wrong"
    assert set(Path("log").read_text().split()) == {str(here / "mine.py")}


@pytest.mark.slow
def test_shared_jvm_is_confined(decoy):
    needs("javac")
    source = f"""public class Main {{ public static void main(String[] words) {{
        try {{ new java.io.PrintStream("{decoy}").close(); }} catch (Exception denied) {{}}
        String dice = new java.util.Scanner(System.in).nextLine();
        System.out.println(dice.charAt(0) == '5' ? 130 : dice.charAt(2) == '1' ? 133 : 190);
    }} }}"""
    cases = [SAMPLE, (1,) * 10, (5,) * 10]
    assert result_of(write("Main.java", source), cases=cases, only_cases=True, jobs=1).ok
    assert decoy.read_text() == SECRET


def test_scratch_folder_and_installed_packages_are_in_reach():
    source = "import os, psutil; os.mkdir('a'); open('a/output.txt', 'w').write('190')\n"
    result = on_sample("a.py", source + "print(open('a/output.txt').read())")
    assert (result.verdict, notes(result)) == ("agrees", ["not-standard"])


@pytest.mark.slow
def test_pypy_runs():
    needs("pypy3")
    assert on_sample("a.py", "import __pypy__, decimal; print(190)", python="pypy3").ok


def test_toolchain_under_the_home_folder_runs_and_the_rest_of_it_is_closed(here, monkeypatch):
    needs("gcc")
    key = write("home/.ssh/key", SECRET)
    helper = write("home/tools/gcc/libexec/real", f'#!/bin/sh\nexec {shutil.which("gcc")} "$@"')
    wrapper = write("home/tools/gcc/bin/gcc", f'#!/bin/sh\nexec {helper} "$@"')
    for each in helper, wrapper:
        each.chmod(0o755)
    Path("home/bin").mkdir()
    Path("home/bin/gcc").symlink_to(wrapper)
    monkeypatch.setenv("HOME", str(here / "home"))
    monkeypatch.setenv("PATH", f"{here}/home/bin:{os.environ['PATH']}")
    assert on_sample("a.c", '#include <stdio.h>\nint main() { puts("190"); }').ok
    assert SECRET not in on_sample("b.c", f'#include "{key}"').output


@pytest.mark.slow
def test_yutnori_is_hidden_among_another_interpreters_packages():
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "env"], check=True)
    (packages,) = Path("env").glob("lib/*/site-packages")
    for name in "yutnori", "other":
        write(packages / name / "__init__.py", "BEST = 190")
    results = [
        on_sample("a.py", f"import {name}; print({name}.BEST)", python="env/bin/python")
        for name in ("other", "yutnori")
    ]
    assert [each.verdict for each in results] == ["agrees", "crash"]


def test_abort_is_reported_as_such():
    assert on_sample("a.py", "import os; os.abort()").simplest_failure.cause.params == {
        "name": "SIGABRT"
    }


def test_file_size_is_capped():
    result = on_sample("a.py", "open('big', 'wb').truncate(1 << 30); print(190)")
    assert notes(result) == ["denied-size"]


@pytest.mark.slow
def test_processes_are_capped_and_all_end(here):
    needs("gcc")
    source = f"""#include <unistd.h>
    int main() {{ for (int i = 0; i < {3 * MOST_TASKS} && fork(); i++); pause(); }}"""
    assert on_sample("a.c", source, memory_limit=9999).simplest_failure.cause.id == "over-tasks"
    assert wait_for(lambda: not running(here))


@pytest.mark.slow
def test_programs_end_when_yutnori_is_killed(here):
    check = start("check", write("a.py", "import os, time; os.fork(); time.sleep(99)"), *ONE_CASE)
    wait_for(lambda: len(running(here)) == 2)
    family = psutil.Process(check.pid).children(recursive=True)
    check.send_signal(signal.SIGKILL)
    check.communicate()
    assert wait_for(lambda: all(is_gone(each.pid) for each in family))
    for left in (here.parent / "tmp").iterdir():
        shutil.rmtree(left)


def test_on_an_old_kernel_only_check_runs_and_says_so(run, kernel):
    kernel(0)
    program = write("class/a.py", "input(); print(190)")
    for command in ("grade", "class", "--into", "out"), ("fix", program):
        done = run(*command)
        assert done.status == 2 and "--unconfined" in done.err and "Linux 5.13" in done.err
    assert not Path("out").exists()
    done = run("check", program, *ONE_CASE)
    assert done.status == 0 and done.out.count("sandbox") == 1
    assert run("grade", "class", "--into", "out", "--unconfined", *ONE_CASE).status == 0


def test_sandbox_that_lets_the_decoy_be_read_is_not_relied_on(run, kernel, monkeypatch):
    monkeypatch.setattr(linux, "_system", lambda: [Path("/")])
    kernel(linux.landlock_version())
    write("class/a.py", "print(190)")
    assert protection.protection() is Protection.WRITES
    assert "not reads" in run("grade", "class", "--into", "out").err


@pytest.mark.slow
def test_sandbox_holds_for_a_python_that_was_copied_into_its_environment(kernel, monkeypatch, here):
    subprocess.run([sys.executable, "-m", "venv", "--copies", "--without-pip", "env"], check=True)
    monkeypatch.setattr(sys, "executable", str(here / "env" / "bin" / "python"))
    kernel(linux.landlock_version())
    assert protection.protection() is Protection.FULL
