import os
import sys
import tempfile
from types import SimpleNamespace

import hypothesis
import pytest

from oracle.mistakes import listed
from yutnori import cli
from yutnori.checking.log import Log
from yutnori.explaining import fitting

collect_ignore = ["students", "user_project"]
collect_ignore += [] if sys.platform == "win32" else ["yutnori/test_windows.py"]
collect_ignore += [] if sys.platform == "linux" else ["yutnori/running/test_sandbox.py"]

# They build on "default", because Hypothesis's own profile for CI draws the same dice every time.
_default = hypothesis.settings.get_profile("default")
for _name, _examples in ("quick", 40), ("ci", 200), ("long", 5000):
    hypothesis.settings.register_profile(_name, _default, max_examples=_examples, deadline=None)
hypothesis.settings.load_profile("quick")


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty working directory. The test fails if it leaves a temporary file behind."""
    work, temporary = tmp_path / "work", tmp_path / "tmp"
    work.mkdir()
    temporary.mkdir()
    monkeypatch.chdir(work)
    for name in "TMPDIR", "TEMP", "TMP":
        monkeypatch.setenv(name, str(temporary))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    yield work
    assert os.listdir(temporary) == []


@pytest.fixture
def run(here, capsys):
    def run(*arguments):
        status = cli.main([str(each) for each in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run


@pytest.fixture(autouse=True)
def few_traces(monkeypatch):
    """A solver is traced on a few inputs, not on dozens, and a patch gets few fresh ones."""
    monkeypatch.setattr("yutnori.explaining.watching.MOST_EVENTS", 3_000_000)
    monkeypatch.setattr("yutnori.explaining.watching.TO_EXPLAIN", 5)
    monkeypatch.setattr("yutnori.repairing.verifying.FRESH", 20)


@pytest.fixture
def little_work(monkeypatch):
    """For solvers that nothing fits, on which the fitting would race every rare mistake."""
    monkeypatch.setattr(fitting, "listed", lambda tier: listed(tier) if tier == "usual" else ())


@pytest.fixture
def second_a_run(monkeypatch):
    """A budget's clock moves by a second with each run that is recorded, and not otherwise."""
    now, record = [0], Log.record

    def recorded(log, run):
        now[0] += 1
        record(log, run)

    monkeypatch.setattr(Log, "record", recorded)
    monkeypatch.setattr("yutnori.checking.budget.monotonic", lambda: now[0])


@pytest.fixture
def no_trace(monkeypatch):
    """As for an executable, or a language that is not traced."""
    monkeypatch.setattr("yutnori.explaining.explain.can_trace", lambda _: False)
