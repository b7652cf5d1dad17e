"""Signals, and streams that go away."""

import signal
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from tests.helpers import (
    COMMAND,
    is_gone,
    posix_only,
    running,
    saved,
    slipped,
    start,
    wait_for,
    write,
)
from tests.students.slips import TYPO

pytestmark = [pytest.mark.usefixtures("here"), pytest.mark.slow]
DICE = "1 2 3 4 1 2 3 4 1 2"


@posix_only
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_interrupt_stops_every_child_and_reports_what_was_found(here, number):
    code = f"""import os, time
if input() == "{DICE}": print(7)
else: time.sleep(99)"""
    check = start("check", write("s.py", code), "graph", "--jobs", 2, "--output", "r.json")
    assert "got 7" in check.stderr.readline()
    wait_for(lambda: len(running(here)) >= 2)
    check.send_signal(number)
    out, err = check.communicate()
    assert (check.returncode, err) == (130, "")
    assert "Interrupted" in out and "s.py  WRONG" in out
    assert wait_for(lambda: not running(here))
    assert [each["verdict"] for each in saved()] == ["wrong", None]


@posix_only
def test_interrupt_gives_the_best_explanation_so_far():
    slow = "dfs(0, 0);", "dfs(0, 0); usleep(50000);"
    check = start(
        "check", slipped("table.c", TYPO, slow, ("<stdio.h>", "<stdio.h>\n#include <unistd.h>"))
    )
    while "looks as if" not in check.stderr.readline():
        assert check.poll() is None
    check.send_signal(signal.SIGINT)
    out, _ = check.communicate()
    assert check.returncode == 130
    assert "Perhaps (not confirmed): your program lands a 3 from the inner 26 one" in out, out


@posix_only
def test_interrupt_while_hypothesis_draws_is_not_swallowed():
    check = start("check", "lanes", "--examples", 200_000)

    def drawing():
        children = psutil.Process(check.pid).children()
        with suppress(psutil.Error):  # A traced run may end while we look.
            return [each for each in children if "checking.examples" in " ".join(each.cmdline())]

    child, *_ = wait_for(drawing)
    check.send_signal(signal.SIGINT)
    assert (check.communicate()[1], check.returncode) == ("", 130)
    assert is_gone(child.pid)


@pytest.mark.parametrize(
    "where",
    [
        "class Finder:\n def find_spec(name, *_):\n  if name == 'texts': fire()\n"
        "sys.meta_path.insert(0, Finder)",
        "class Lost:\n def __del__(self): fire()\nimport oracle.search, time\n"
        "oracle.search.best_score = lambda _: [Lost() and 0, [time.sleep(1) for _ in range(30)]]",
    ],
    ids=["during-an-import", "in-a-finalizer"],
)
def test_interrupt_anywhere_is_status_130_and_no_traceback(where):
    code = "import signal, sys\ndef fire(): signal.raise_signal(signal.SIGINT); sum(range(9999))\n"
    code += f"{where}\nfrom yutnori.cli import main\nsys.exit(main(['solve', '{DICE}']))"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (130, b"", b"")


def test_reader_who_leaves_changes_neither_the_status_nor_the_files():
    write("s.py", "def f(d): return 7")
    check = start("check", "s.py:f", "--no-explain", "--output", "r.json", stderr=subprocess.STDOUT)
    check.stdout.close()
    assert (check.wait(), saved()[0]["verdict"]) == (1, "wrong")
    listing = start("suite")
    listing.stdout.close()
    assert (listing.stderr.read(), listing.wait()) == ("", 0)


@posix_only
@pytest.mark.parametrize("streams", [">&- 2>&-", "<&- >&-", "2>/dev/full"])
def test_missing_stream_changes_neither_the_status_nor_the_files(streams):
    write("s.py", "def f(d): return 7")
    line = f'"$@" check s.py:f --no-explain --output r.json {streams}'
    assert subprocess.run(["sh", "-c", line, "sh", *COMMAND], capture_output=True).returncode == 1
    assert saved()[0]["verdict"] == "wrong"


@posix_only
def test_a_hundred_functions_fit_a_low_limit_on_open_files():
    write("s.py", "def f(d): return 190")
    line = f'ulimit -n 256; "$@" check {"s.py:f " * 100} --jobs 64 --dice "{DICE}" --output r.json'
    assert subprocess.run(["sh", "-c", line, "sh", *COMMAND], capture_output=True).returncode == 0
    assert len(saved()) == 100
