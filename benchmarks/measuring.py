"""What the benchmarks share."""

import os
import random
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from typing import TypeVar

from tabulate import tabulate

from oracle.dice import INPUT_COUNT, Dice, dice_at, spell
from yutnori.languages import language_of

T = TypeVar("T")
BIN = Path(sys.executable).parent
BATCH_EXAMPLE = Path(__file__).parent.parent / "examples" / "batch.c"
# Of ordinary speed, for when no published solution is given.
PLAIN_CPP = Path(__file__).with_name("programs") / "plain.cpp"
PLAIN_PYTHON = PLAIN_CPP.with_suffix(".py")


def argument(place: int, default: Path) -> Path:
    return Path(sys.argv[place]).absolute() if len(sys.argv) > place else default


def share(outcomes: Sequence[bool]) -> str:
    return f"{sum(outcomes)} of {len(outcomes)} ({sum(outcomes) / max(len(outcomes), 1):.1%})"


def uniform(count: int, seed: int = 0) -> list[Dice]:
    return [dice_at(index) for index in random.Random(seed).sample(range(INPUT_COUNT), count)]


def timed(jobs: Mapping[str, Callable[[], object]], rounds: int = 3) -> dict[str, float]:
    """Median seconds. The jobs take turns, so that a slow spell of the machine hits them all."""
    seconds: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            started = time.perf_counter()
            job()
            seconds[name].append(time.perf_counter() - started)
    return {name: median(each) for name, each in seconds.items()}


def cpu_seconds(job: Callable[[], T]) -> tuple[T, float]:
    """Its result, and the CPU time of this process and its children."""
    before, result = sum(os.times()[:4]), job()
    return result, sum(os.times()[:4]) - before


def bare_loop(argv: Sequence[str | Path], inputs: Sequence[Dice], jobs: int = 1) -> None:
    """A process per input, with no limits and no judging."""

    def run(part: Sequence[Dice]) -> None:
        for dice in part:
            subprocess.run(argv, input=spell(dice).encode(), capture_output=True, check=True)

    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(run, [inputs[i::jobs] for i in range(jobs)]))


def compiled(source: Path, folder: Path) -> Path:
    language = language_of(str(source))
    assert language
    argv = [word.format(source=source, out=folder) for word in language.build.split()]
    subprocess.run(argv, check=True, capture_output=True)
    return (folder / "program").rename(folder / source.stem)


def peak_megabytes(argv: Sequence[str | Path]) -> float:
    """The largest process's. A small parent starts it, because a child inherits its peak."""
    code = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], capture_output=True)"
        "; print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    peak = int(subprocess.check_output([sys.executable, "-c", code, *argv]))
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def show(rows: Sequence[Sequence[str]]) -> None:
    print(tabulate(rows, ["what", "target", "measured"], "github", disable_numparse=True))
