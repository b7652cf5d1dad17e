"""The sweep of a proof against bare loops: python -m benchmarks.proving PROGRAM.cpp

PROGRAM is a solution of ordinary speed that is right on the inputs that begin with 3 3 3.
The sweep is timed alone, with its records: the check before it would stop a wrong program.
"""

import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

from distributed import LocalCluster

from benchmarks.measuring import (
    BATCH_EXAMPLE,
    BIN,
    bare_loop,
    compiled,
    peak_megabytes,
    show,
    timed,
)
from oracle.dice import Dice, beginning_with, dice_at
from solvers import transitions
from yutnori import naming
from yutnori.programs.recipe import Recipe
from yutnori.proofs.checkpoints import Checkpoints
from yutnori.proofs.chunks import Workers, local_workers
from yutnori.proofs.cluster import cluster_workers
from yutnori.proofs.sweep import run_chunks
from yutnori.subject import Subject

JOBS = 2
START = beginning_with((3, 3, 3)).start


def recipe_for(solver: str | Path) -> Recipe:
    (recipe,) = naming.recipes([solver], naming.Manner())
    assert isinstance(recipe, Recipe)
    return recipe


def sweep(workers: Workers, count: int, size: int) -> None:
    with tempfile.TemporaryDirectory() as state:
        records = Checkpoints(Path(state), "solver", "key")
        chunks = records.remaining(range(START, START + count), size)
        assert run_chunks(chunks, workers, lambda chunk, _: records.add(chunk)) is None


def call_each(inputs: list[Dice]) -> None:
    for dice in inputs:
        transitions.solve(dice)


def of_program(source: Path, folder: Path) -> list[list[str]]:
    recipe, program, count = recipe_for(source), compiled(source, folder), 1000
    with closing(Subject(recipe)) as subject:
        toolchain = subject.toolchain()
    with (
        LocalCluster(
            n_workers=JOBS, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        cluster_workers(recipe, toolchain, cluster.scheduler_address) as remote,
        local_workers(recipe, JOBS) as local,
    ):
        sweep(remote, 100, 10)  # Each worker builds.
        inputs = [dice_at(START + i) for i in range(count)]
        seconds = timed(
            {
                "bare": partial(bare_loop, [program], inputs, JOBS),
                "local": partial(sweep, local, count, 125),
                "dask": partial(sweep, remote, count, 125),
            }
        )
    return [
        [
            f"{source.name}: core time per input",
            "",
            f"{seconds['local'] * JOBS / count * 1e3:.1f} ms",
        ],
        [f"{source.name}, against a bare loop", "90%", f"{seconds['bare'] / seconds['local']:.0%}"],
        ["Dask workers against local jobs", "85%", f"{seconds['local'] / seconds['dask']:.0%}"],
    ]


def of_function() -> list[str]:
    inputs = [dice_at(START + i) for i in range(12_500)]
    with ProcessPoolExecutor(JOBS) as pool, local_workers(recipe_for("transitions"), JOBS) as local:
        seconds = timed(
            {
                "bare": lambda: list(pool.map(call_each, [inputs[i::JOBS] for i in range(JOBS)])),
                "local": partial(sweep, local, len(inputs), 625),
            }
        )
    return ["`transitions`, against loops", "90%", f"{seconds['bare'] / seconds['local']:.0%}"]


def memory(folder: Path) -> list[str]:
    prove: list[str | Path] = [
        BIN / "yutnori",
        "prove",
        BATCH_EXAMPLE,
        "--batch",
        "--state",
        folder,
        "--prefix",
    ]
    peaks = [f"{peak_megabytes([*prove, prefix]):.0f} MB" for prefix in ("3 3 3", "2")]
    return ["memory at 78,125 inputs, and at 25 times as many", "flat, 300 MB", ", ".join(peaks)]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        function = of_function()
        show([*of_program(Path(sys.argv[1]), Path(scratch)), function, memory(Path(scratch))])
