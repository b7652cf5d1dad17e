import os
import subprocess
import sys

import pytest

from tests.helpers import (
    BATCH,
    WHOLE,
    needs,
    on_sample,
    posix_only,
    result_of,
    running,
    wait_for,
    write,
)
from yutnori.languages.language import Limits
from yutnori.running import process

pytestmark = pytest.mark.usefixtures("here")

SHORT = 1.5 if sys.platform == "win32" else 0.3  # Seconds, and enough for Python to start.
IMPORTS = "import os, signal, subprocess, sys, time\n"
SPIN = "while True: pass"
IGNORES_SIGTERM = "signal.signal(signal.SIGTERM, signal.SIG_IGN)\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "verdict", "cause"),
    [
        ("while True: pass", "time-limit", "over-cpu"),
        pytest.param(IGNORES_SIGTERM + SPIN, "time-limit", "over-cpu", marks=posix_only),
        ("time.sleep(99)", "time-limit", "over-clock"),
        ("os.close(1); os.close(2)\nwhile True: pass", "time-limit", "over-cpu"),
        (f"subprocess.run([sys.executable, '-c', {SPIN!r}])", "time-limit", "over-cpu"),
        ("while True: print('x' * 9999)", "bad-output", "over-output"),
        ("x = []\nwhile True: x.append(b'x' * 10**6)", "memory-limit", "over-memory"),
        ("print(190); sys.exit(3)", "crash", "exit-status"),
    ],
)
def test_limit_holds_and_leaves_no_process(here, code, verdict, cause):
    note = "open('litter', 'w')\n"
    limit = SHORT if verdict == "time-limit" else None
    result = on_sample("a.py", IMPORTS + note + code, time_limit=limit, memory_limit=100)
    assert (result.verdict, result.simplest_failure.cause.id) == (verdict, cause)
    assert wait_for(lambda: not running(here))


@pytest.mark.parametrize(
    ("code", "verdict", "cause"),
    [
        ("os.write(1, b'\\xff\\xfe190')", "bad-output", "not-a-number"),
        ("print('9' * 5000)", "wrong", "huge-answer"),
        ("bytearray(10**15)", "memory-limit", "over-memory"),
        ("def f(): f()\nf()", "crash", "exit-status"),
    ],
)
def test_program_that_ends_by_itself_without_an_answer_gets_its_verdict(code, verdict, cause):
    result = on_sample("a.py", IMPORTS + code, memory_limit=100)
    assert (result.verdict, result.simplest_failure.cause.id) == (verdict, cause)


@pytest.mark.slow
@posix_only
def test_crash_names_its_signal_and_shows_the_end_of_standard_error():
    needs("gcc")
    source = """#include <stdio.h>
    int f(volatile int *p) { volatile int a[99] = {*p}; return f(a) + a[1]; }
    int main(void) { int x = 0; fputs("going down", stderr); return f(&x); }"""
    result = on_sample("a.c", source)
    assert result.verdict == "crash"
    assert (result.simplest_failure.cause.params, result.simplest_failure.output) == (
        {"name": "SIGSEGV"},
        "going down",
    )


def test_native_program_gets_the_judges_stack_whatever_the_shells_is():
    needs("gcc")
    source = """#include <stdio.h>
    int main(void) { volatile char a[200 << 20]; a[0] = a[99999] = 95; printf("%d", 2 * a[0]); }"""
    assert on_sample("a.c", source).verdict == "agrees"


@pytest.mark.slow
def test_crash_in_node_shows_its_error():
    needs("node")
    assert (
        "TypeError"
        in on_sample("a.js", "let a = [];\nconsole.log(a[0][1]);").simplest_failure.output
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "tool", "source"),
    [
        ("a.js", "node", "const a = []; for (;;) a.push(new Array(1e5).fill(1.5));"),
        (
            "a.java",
            "javac",
            """class Main { public static void main(String[] s) {
            var a = new java.util.ArrayList<long[]>(); for (;;) a.add(new long[99999]); } }""",
        ),
    ],
    ids=["node", "java"],
)
def test_endless_allocation_in_a_managed_heap(name, tool, source):
    needs(tool)
    assert on_sample(name, source, memory_limit=150).verdict == "memory-limit"


@posix_only
@pytest.mark.parametrize(("escape", "unconfined"), [("pass", False), ("os.setsid()", True)])
def test_right_answer_with_a_child_left_holding_the_pipe_agrees(here, escape, unconfined):
    code = f"""if not os.fork():
    {escape}; open('ready', 'w'); time.sleep(99)
while not os.path.exists('ready'): time.sleep(0.001)
print(190)"""
    assert on_sample("a.py", IMPORTS + code, unconfined=unconfined).verdict == "agrees"
    assert wait_for(lambda: not running(here))


@pytest.mark.slow
def test_program_that_passes_its_limit_only_at_times_is_not_flaky():
    source = """import os
def f(dice):
    while os.path.exists("ran") and dice[1] == 2: pass
    if dice[1] == 2: open("ran", "w")
    return 7"""
    write("a.py", source)
    assert result_of("a.py:f", time_limit=SHORT, budget=1).verdict == "wrong"


def test_program_that_never_reads_is_judged_on_what_it_prints():
    assert on_sample("a.py", "print(190)").verdict == "agrees"
    result = on_sample("a.py", "print(191)")
    assert (result.verdict, result.cause.id) == ("wrong", "never-reads")


@pytest.mark.slow
def test_each_run_starts_in_an_empty_folder():
    result = result_of(write("a.py", IMPORTS + "print(os.listdir()); open('litter', 'w')"), jobs=1)
    assert [each.output for each in result.discrepancies] == ["[]"] * 3


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="cannot share one core here")
@pytest.mark.parametrize("start", ["spin()", "threading.Thread(target=spin).start()"])
def test_waiting_for_a_busy_core_is_not_a_time_limit(here, start):
    core = [min(os.sched_getaffinity(0))]
    loop = ["sh", "-c", "while :; do :; done"]
    hogs = [subprocess.Popen(loop, start_new_session=True) for _ in range(11)]
    code = f"import os, threading, time; os.sched_setaffinity(0, {core}); end = time.time() + 1.8\n"
    argv = [sys.executable, "-c", code + f"def spin():\n while time.time() < end: pass\n{start}"]
    limits = Limits(0.35, 100)
    try:
        for hog in hogs:
            os.sched_setaffinity(hog.pid, core)
        outcome = process.run(argv, here, os.environ, b"", limits, lambda: False)
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()
    assert limits.clock < 1.8
    assert (outcome.status, outcome.breach) == (0, None)


def test_batch_program_agrees():
    needs("gcc")
    result = result_of(BATCH, batch=True)
    assert (result.verdict, result.runs) == ("agrees", WHOLE)
    assert "--batch" in result.arguments


@pytest.mark.slow
def test_batch_program_that_answers_one_line_is_bad_output():
    needs("gcc")
    once = BATCH.read_text().replace('printf("%d\\n", best);', 'printf("%d\\n", best); break;')
    result = result_of(write("once.c", once), batch=True, budget=1)
    assert (result.verdict, result.simplest_failure.cause.id) == ("bad-output", "batch-only")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "verdict"), [("*(volatile int *)0 = 1;", "crash"), ("for (;;);", "time-limit")]
)
def test_fault_in_a_batch_is_laid_on_its_own_input(fault, verdict):
    needs("gcc")
    source = BATCH.read_text().replace(
        "search(0, 0);", f"search(0, 0); if (best == 130 && dice[0] == 5) {fault}"
    )
    result = result_of(write("a.c", source), batch=True, time_limit=SHORT)
    assert result.verdict == verdict
    assert [each.dice for each in result.discrepancies] == [(5,) * 10]
