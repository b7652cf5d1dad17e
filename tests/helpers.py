import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from hypothesis import settings

import yutnori
from oracle import suite
from oracle.dice import SAMPLES
from oracle.mistakes import Mistake, rules_for

ROOT = Path(__file__).parent.parent
WRONG = ROOT / "examples" / "wrong.cpp"
BATCH = ROOT / "examples" / "batch.c"
REPORT = ROOT / "tests" / "fixtures" / "format-1.json"
COMMAND = [sys.executable, "-m", "yutnori"]
SAMPLE = SAMPLES[0]  # Its answer is 190.
RARE = (5, 5, 1, 1, 1, 1, 1, 4, 4, 3)  # Its answer is 191.
CORE, WHOLE = len({*SAMPLES, *suite.load().core}), len({*SAMPLES, *suite.load().inputs})
RIGHT = "from solvers.transitions import solve as right\n"
# Every line of the programs that tests put faults into.
RIGHT_LINES = {
    line.strip()
    for path in (WRONG, *(ROOT / "tests" / "students").glob("*.*"))
    for line in path.read_text("utf-8").splitlines()
    if path.name != "slips.py"
}
# For the properties of the harness itself. Only the cross-check follows the profile.
seeded = settings(derandomize=True, deadline=None, max_examples=40)
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="uses what Windows lacks")


def needs(*tools):
    """Skip the test, saying so, unless YUTNORI_SKIP_NOTHING makes a missing tool a failure."""
    for tool in tools:
        if not shutil.which(tool):
            (pytest.fail if os.getenv("YUTNORI_SKIP_NOTHING") else pytest.skip)(f"no {tool}")


def write(name, content):
    path = Path(name).absolute()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def result_of(solver, **options):
    (result,) = yutnori.check(solver, **{"seed": 1, "examples": 0, "jobs": 2} | options).solvers
    return result


def on_sample(name, source, **options):
    return result_of(write(name, source), dice=SAMPLE, **options)


def start(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*COMMAND, *map(str, arguments)], **pipes | options)


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def running(here):
    """The programs that are running in a scratch folder of this test's."""
    found = []
    for each in psutil.process_iter():
        with suppress(psutil.Error):
            is_ours = Path(each.cwd()).is_relative_to(here.parent / "tmp")
            command = " ".join(each.cmdline())
            if is_ours and not any(word in command for word in ("launcher", " -I ", "examples")):
                found.append(each)
    return found


def slipped(name, *edits):
    """One of the students' right programs, written here with these replacements."""
    needs({".c": "gcc", ".cpp": "g++", ".java": "javac"}.get(Path(name).suffix, sys.executable))
    source = (ROOT / "tests" / "students" / name).read_text()
    for old, new in edits:
        assert source.count(old) == 1, old
        source = source.replace(old, new)
    return write(name, source)


def ids(result):
    """The mistakes in an explanation, less the style of a search."""
    parts = result.explanation.parts
    return {part.id.partition(":")[0] if part.kind == "search" else part.id for part in parts}


def saved(path="r.json"):
    return json.loads(Path(path).read_text("utf-8"))["solvers"]


def rules_named(*ids):
    return rules_for(*map(Mistake.parse, ids))
