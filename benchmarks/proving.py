"""The sweep of a proof: python -m benchmarks.proving [PROGRAM.cpp PROGRAM.py]

Both are solutions of ordinary speed, wrong on few inputs if any. The sweep is timed alone, with
its records, on chunks spread over all inputs: the check before it would stop a wrong program.
"""

import random
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from distributed import LocalCluster

from benchmarks.measuring import (
    BATCH_EXAMPLE,
    BIN,
    PLAIN_CPP,
    PLAIN_PYTHON,
    argument,
    bare_loop,
    compiled,
    peak_megabytes,
    show,
    timed,
)
from oracle.dice import INPUT_COUNT, Dice, dice_at
from reports.findings import Result
from solvers import transitions
from yutnori.checking import naming
from yutnori.checking.options import Options
from yutnori.proofs.checkpoints import Checkpoints
from yutnori.proofs.chunks import Workers, local_workers
from yutnori.proofs.cluster import cluster_workers
from yutnori.proofs.sweep import run_chunks
from yutnori.running.solvers import Solver

JOBS = 2


def never() -> bool:
    return False


def solver_for(named: str | Path) -> Solver:
    (solver,) = naming.solvers([named], Options())
    assert not isinstance(solver, Result)
    return solver


def spread(count: int, size: int) -> list[range]:
    starts = random.Random(0).sample(range(0, INPUT_COUNT, size), count)
    return [range(start, start + size) for start in starts]


def inputs_of(chunks: list[range]) -> list[Dice]:
    return [dice_at(index) for chunk in chunks for index in chunk]


def sweep(workers: Workers, chunks: list[range]) -> None:
    with tempfile.TemporaryDirectory() as state:
        records = Checkpoints([Path(state)], "solver", ["key"])
        failure = run_chunks(iter(chunks), workers, lambda chunk, _: records.add(chunk), never)
    assert failure is None, failure


def cost(source: Path, seconds: float, chunks: list[range]) -> list[str]:
    each = seconds * JOBS / len(chunks)
    hours = each * INPUT_COUNT / len(chunks[0]) / 3600
    what = f"{source.name}: a chunk of {len(chunks[0])} on a core; so all inputs"
    return [what, "", f"{each:.2f} s; {hours:.0f} core-hours"]


def of_script(source: Path) -> list[str]:
    chunks = spread(8, 125)
    with local_workers(solver_for(source), JOBS, never) as local:
        return cost(source, timed({"": partial(sweep, local, chunks)}, rounds=1)[""], chunks)


def call_each(inputs: list[Dice]) -> None:
    for dice in inputs:
        transitions.solve(dice)


def of_program(source: Path, folder: Path) -> list[list[str]]:
    solver, program, chunks = solver_for(source), compiled(source, folder), spread(16, 125)
    with (
        LocalCluster(
            n_workers=JOBS, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        cluster_workers(solver, cluster.scheduler_address, never) as remote,
        local_workers(solver, JOBS, never) as local,
    ):
        sweep(remote, spread(10, 5))  # Each worker builds.
        seconds = timed(
            {
                "bare": partial(bare_loop, [program], inputs_of(chunks), JOBS),
                "local": partial(sweep, local, chunks),
                "dask": partial(sweep, remote, chunks),
            }
        )
    return [
        cost(source, seconds["local"], chunks),
        [f"{source.name}, against a bare loop", "90%", f"{seconds['bare'] / seconds['local']:.0%}"],
        ["Dask workers against local jobs", "85%", f"{seconds['local'] / seconds['dask']:.0%}"],
    ]


def of_function() -> list[str]:
    chunks = spread(40, 625)
    inputs = inputs_of(chunks)
    with (
        ProcessPoolExecutor(JOBS) as pool,
        local_workers(solver_for("transitions"), JOBS, never) as local,
    ):
        seconds = timed(
            {
                "bare": lambda: list(pool.map(call_each, [inputs[i::JOBS] for i in range(JOBS)])),
                "local": partial(sweep, local, chunks),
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
        rows = [of_function(), *of_program(argument(1, PLAIN_CPP), Path(scratch))]
        show([*rows, of_script(argument(2, PLAIN_PYTHON)), memory(Path(scratch))])
