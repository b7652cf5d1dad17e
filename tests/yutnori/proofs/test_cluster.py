"""A real Dask cluster on the loopback address."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from oracle.dice import beginning_with
from tests.helpers import BATCH, needs, start, wait_for, write
from tests.yutnori.proofs.helpers import QUICK, covers_once, prove, recorded, slowly, with_needle
from yutnori.proofs import cluster

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("no_mistakes_named")]


@pytest.fixture
def dask(tmp_path):
    """Starts `dask scheduler` or `dask worker`, each in a folder of its own."""
    started = []

    def dask(role, *arguments, **env):
        folder = tmp_path / f"node-{len(started)}"
        folder.mkdir()
        argv = [sys.executable, "-m", "dask", role, *arguments, "--host", "127.0.0.1"]
        argv += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        env = os.environ | {"TMPDIR": str(folder)} | env
        started.append(subprocess.Popen(argv, cwd=folder, env=env, stderr=subprocess.DEVNULL))
        return started[-1]

    yield dask
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def address(dask, tmp_path):
    file = tmp_path / "scheduler.json"
    dask("scheduler", "--port", "0", "--scheduler-file", str(file))
    wait_for(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
    return json.loads(file.read_text())["address"]


WORKER = "--nthreads", "1", "--no-nanny"


def test_cluster_catches_a_needle_and_survives_a_killed_worker(run, dask, address):
    doomed, _ = dask("worker", address, *WORKER), dask("worker", address, *WORKER)
    needle = (3, 3, 3, 3, 2, 4, 1, 5, 2, 3)
    done = prove(run, with_needle(needle), "3333", "--scheduler", address, "--state", "first")
    assert (done.status, tuple(done.result["discrepancies"][0]["dice"])) == (1, needle)

    proof = start("prove", slowly(), "--batch", "--prefix", "2222", "--scheduler", address, *QUICK)
    wait_for(recorded)
    Path("slow.c").unlink()  # Workers have what was sent, not the client's disk.
    doomed.kill()
    assert not covers_once(recorded(), beginning_with((2, 2, 2, 2)))
    _, err = proof.communicate()
    assert proof.returncode == 0, err
    assert covers_once(recorded(), beginning_with((2, 2, 2, 2)))


def test_worker_without_the_same_compiler_is_an_error_not_a_verdict(run, dask, address, here):
    dask("worker", address, *WORKER, PATH=str(here / "bin"))
    done = prove(run, BATCH, "3333", "--scheduler", address)
    assert (done.status, done.result["verdict"]) == (2, None)
    assert "on the worker" in done.err and "gcc was not found" in done.err
    write("bin/gcc", "#!/bin/sh\necho gcc 0.1").chmod(0o755)
    assert 'it has "gcc 0.1"' in prove(run, BATCH, "3333", "--scheduler", address).err


def test_unreachable_scheduler_is_an_error_not_a_verdict(run, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        done = prove(run, BATCH, "3333", "--scheduler", f"127.0.0.1:{ours.getsockname()[1]}")
    assert (done.status, done.result["verdict"]) == (2, None)
    assert "cannot reach the Dask scheduler" in done.err


def test_malformed_address_gets_no_traceback(here):
    proof = start("prove", "transitions", "--scheduler", "no port", *QUICK)
    _, err = proof.communicate()
    assert proof.returncode == 2
    assert err.splitlines()[-1].startswith("yutnori: cannot reach the Dask scheduler at no port")


def test_executable_is_proved_on_a_cluster(run, dask, address):
    needs("gcc")
    dask("worker", address, *WORKER)
    subprocess.run(["gcc", "-O2", BATCH, "-o", "program"], check=True)
    done = prove(run, "./program", "333333", "--scheduler", address)
    assert (done.status, done.result["sweep"]["covered"]) == (0, 625)
