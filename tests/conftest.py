import ctypes
import gc
import os
import platform
import sys
import tempfile
from dataclasses import replace
from functools import lru_cache
from types import SimpleNamespace

import hypothesis
import pytest

from oracle.mistakes import Mistake
from oracle.rules import LANED
from tests.helpers import RIGHT_LINES
from yutnori import cli
from yutnori.checking import inputs
from yutnori.checking.budget import Budget
from yutnori.explaining.entrance import Analysis
from yutnori.explaining.mutating.locating import Experiment
from yutnori.explaining.mutating.mutators import mutants
from yutnori.languages import syntax

M_TRIM_THRESHOLD, M_MMAP_MAX, M_ARENA_MAX = -1, -4, -8  # From <malloc.h>.

collect_ignore = ["students", "user_project"]
collect_ignore += [] if sys.platform == "win32" else ["yutnori/test_windows.py"]
collect_ignore += [] if sys.platform == "linux" else ["yutnori/sandbox/test_sandbox.py"]

# The tests keep many rules and plays alive, and each collection would walk them all.
gc.set_threshold(100_000)
# Explaining makes large arrays one after another. Keeping their pages saves about 4% of its time.
if platform.libc_ver()[0] == "glibc":
    for _parameter, _value in (M_TRIM_THRESHOLD, 1 << 30), (M_MMAP_MAX, 0), (M_ARENA_MAX, 1):
        ctypes.CDLL(None).mallopt(_parameter, _value)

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


@pytest.fixture
def second_a_run(monkeypatch):
    """Each run costs a budget one second, and the clock moves with the runs alone."""
    now, charge = [0], Budget.charge

    def charged(budget, run):
        now[0] += 1
        charge(budget, run)

    monkeypatch.setattr(Budget, "cost_of", lambda *_: 1.001)
    monkeypatch.setattr(Budget, "charge", charged)
    monkeypatch.setattr("yutnori.checking.budget.all_cores", lambda: 1)
    monkeypatch.setattr("yutnori.checking.budget.monotonic", lambda: now[0])


@pytest.fixture(autouse=True)
def inner_pytest_has_its_own_options(monkeypatch):
    monkeypatch.delenv("PYTEST_ADDOPTS", raising=False)


@pytest.fixture(autouse=True, scope="session")
def each_mistake_changes_the_true_rules_once():
    """Every explanation begins by trying the same two thousand mistakes, which takes a second."""
    apply = Mistake.apply
    once = lru_cache(4000)(lambda mistake: apply(mistake, LANED))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            Mistake, "apply", lambda m, rules: once(m) if rules is LANED else apply(m, rules)
        )
        yield


def few_mutants(program):
    """Those on the lines that a test has changed, and every eighth of the rest as their rivals."""
    return {
        edit: node
        for place, (edit, node) in enumerate(mutants(program).items())
        if place % 8 == 0 or program.line_at(syntax.line(node)) not in RIGHT_LINES
    }


@pytest.fixture(autouse=True)
def mutants_only_where_asked(request, monkeypatch):
    """They add seconds to each wrong program, and only tests of leads and patches look at them."""
    if request.node.get_closest_marker("every_mutant"):
        return
    monkeypatch.setattr("yutnori.explaining.mutating.locating.mutants", few_mutants)
    monkeypatch.setattr("yutnori.explaining.mutating.choosing.SUSPECTS", 2)
    if not request.node.get_closest_marker("mutants"):
        monkeypatch.setattr("yutnori.explaining.analysing.mutated", lambda *_: Experiment())


@pytest.fixture
def no_mistakes_named(monkeypatch):
    """For tests of all but the rules. Looking for a program's mistakes takes seconds."""
    monkeypatch.setattr("yutnori.explaining.analysing._of_its_rules", lambda *_: Analysis())


@pytest.fixture
def nothing_fits(monkeypatch):
    """For a fault that no mistake describes. Trying them all in vain takes seconds."""
    monkeypatch.setattr("yutnori.explaining.accounts.search", lambda *_: [()])


@pytest.fixture
def short_final_check(monkeypatch):
    """`fix` checks a patch only on the start of the core."""

    def fewer(*arguments):
        whole = inputs.chosen(*arguments)
        return replace(whole, core=whole.core[:40], wide=())

    monkeypatch.setattr("yutnori.repairing.fix.chosen", fewer)
    monkeypatch.setattr("yutnori.repairing.trials.fresh_inputs", lambda runs: [])


@pytest.fixture
def no_trace(monkeypatch):
    """As for an executable, or a language that is not traced."""
    monkeypatch.setattr("yutnori.explaining.evidence.can_trace", lambda _: False)
