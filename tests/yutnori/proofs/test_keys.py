"""Stored checkpoints are found by these keys. They are the first release's: never edit one."""

from dataclasses import replace

import pytest

from tests.helpers import write
from yutnori.checking import naming
from yutnori.checking.options import CommandLine, Options
from yutnori.proofs import snapshot
from yutnori.running.solvers import Command

RELEASED = {
    "a.c": "87badc10104cc5118223a546ac518504",
    "a.cpp": "a372143ce5223d33f6666189aa1d086e",
    "a.py": "1ab8426e6b7fee0a8160ad536396d34b",
    "a.java": "db51da686f04496f69a700db710daee1",
    "a.js": "0b55d9ab08ab1f44dd45fbf7e417fc90",
    "a.rs": "5851d6095ec547e711d9d366ac6b0233",
    "a.go": "6175d693991a57afe8019411ae18c46b",
    "a.kt": "7e415ca25bde26e5834b5512e01631e9",
    "a.py:f": "ceab70edbd95ef7c2b333e384755a861",
    "program": "6f52be48638180c8fd7327c67cd3a78e",
    "pypy3 a.py": "5081d17c571021cd90d8f22ee8541716",
}


def keys_of(name):
    path = write(name.split()[-1].split(":")[0], "text")
    path.chmod(0o755)
    (solver,) = naming.solvers([CommandLine(name) if " " in name else name], Options())
    solver = snapshot.frozen(solver, [])
    if isinstance(solver, Command):  # Its key holds absolute paths.
        argv = tuple(each.replace(str(path.parent), "/work") for each in solver.argv)
        solver = replace(solver, argv=argv)
    return snapshot.keys(solver, "1.0")


@pytest.mark.parametrize("name", RELEASED)
def test_released_key_still_counts(name, here):
    assert RELEASED[name] in keys_of(name)


@pytest.mark.parametrize("changed", ["outer/__init__.py", "inner.py"])
def test_key_changes_with_a_package_that_the_function_imports(here, monkeypatch, changed):
    write("installed/outer/__init__.py", "from inner import BEST")
    write("installed/inner.py", "BEST = 1")
    monkeypatch.syspath_prepend(here / "installed")
    write("mine/a.py", "def f(dice):\n    import os, outer")
    (solver,) = naming.solvers(["mine/a.py:f"], Options())
    solver = snapshot.frozen(solver, [])
    before = snapshot.keys(solver, "1.0")
    write("installed/unrelated.py", "")
    assert snapshot.keys(solver, "1.0") == before
    write(f"installed/{changed}", "BEST = 2")
    assert snapshot.keys(solver, "1.0") != before
