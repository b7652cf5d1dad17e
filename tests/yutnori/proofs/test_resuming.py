"""Code that runs with the user's rights resumes a proof only from a folder that the user names."""

import json
import shlex
import subprocess
from pathlib import Path

import pytest

from tests.helpers import BATCH, needs, posix_only, write
from yutnori.proofs import sweep
from yutnori.running.process import Cancelled

pytestmark = [pytest.mark.usefixtures("here", "no_mistakes_named"), posix_only]
OPTIONS = "--batch", "--prefix", "3333333", "--examples", 0, "--output", "r.json"


@pytest.fixture
def command(here, monkeypatch):
    """Return a command that is wrong on one input once a file that it never names exists."""
    needs("gcc")
    monkeypatch.setenv("FLAG", str(here / "flag"))
    is_needle = " && ".join(f"dice[{i}] == {die}" for i, die in enumerate([3] * 7 + [4, 1, 2]))
    bonus = f'({is_needle} && fopen(getenv("FLAG"), "r"))'
    source = BATCH.read_text().replace('\\n", best)', f'\\n", best + {bonus})')
    write("a.c", "#include <stdlib.h>\n" + source)
    subprocess.run(["gcc", "-O2", "a.c", "-o", "a"], check=True)
    return "--command=./a"


def result():
    return json.loads(Path("r.json").read_text())["solvers"][0]


def last_printed_command(done):
    return shlex.split(done.err.rpartition("with: yutnori ")[2].splitlines()[0])


def test_stale_proof_of_a_command_is_not_resumed(run, command):
    assert run("prove", command, *OPTIONS).status == 0
    write("flag", "")
    run("prove", command, *OPTIONS)
    assert (result()["verdict"], result()["sweep"]["resumed"]) == ("wrong", 0)


@pytest.mark.slow
def test_new_proof_prints_the_command_that_resumes_records_of_an_earlier_release(run, tmp_path):
    needs("gcc")
    arguments = "prove", BATCH, "--unconfined", *OPTIONS
    run(*arguments, "--state", tmp_path / "state" / "yutnori")
    done = run(*arguments)
    assert result()["sweep"]["resumed"] == 0
    assert last_printed_command(done)[-2:] == ["--state", str(tmp_path / "state" / "yutnori")]
    assert run(*last_printed_command(done)).status == 0 and result()["sweep"]["resumed"] == 125


@pytest.mark.slow
def test_interrupted_proof_goes_on_from_its_own_records_alone(run, command, monkeypatch):
    def cut_short(chunks, workers, finished, stop):
        finished(next(chunks)[:5], 0.0)
        raise Cancelled

    run("prove", command, *OPTIONS)
    write("flag", "")
    with monkeypatch.context() as patch:
        patch.setattr(sweep, "run_chunks", cut_short)
        done = run("prove", command, *OPTIONS)
    run(*last_printed_command(done))
    assert (result()["verdict"], result()["sweep"]["resumed"]) == ("wrong", 5)
