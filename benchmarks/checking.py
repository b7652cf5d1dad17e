"""`yutnori check` against a bare loop and `oj test`: python -m benchmarks.checking [PROGRAM.cpp]

PROGRAM is a solution of ordinary speed with a rare fault.
Commands are timed whole, start-up included.
"""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import yutnori
from benchmarks.measuring import (
    BATCH_EXAMPLE,
    BIN,
    PLAIN_CPP,
    argument,
    bare_loop,
    compiled,
    show,
    timed,
    uniform,
)
from oracle import suite
from oracle.answers import right_answer
from oracle.dice import SAMPLES
from yutnori.cases.files import export


def offline_oj(folder: Path) -> dict[str, str]:
    """An environment in which `oj` finds a fresh record of its update check, and makes none."""
    packages = ("online-judge-tools", "online-judge-api-client")
    fresh = {name: {"time": int(time.time()), "version": "0.0.0"} for name in packages}
    for cache in (folder / "cache", folder / "Library" / "Caches"):  # Linux's and macOS's.
        (cache / "online-judge-tools").mkdir(parents=True)
        (cache / "online-judge-tools" / "pypi.json").write_text(json.dumps(fresh))
    return os.environ | {"HOME": str(folder), "XDG_CACHE_HOME": str(folder / "cache")}


def check(program: Path, report: Path, *options: str | Path) -> None:
    argv = [BIN / "yutnori", "check", program, "--seed=0", "--output", report, *options]
    assert subprocess.run(argv, capture_output=True).returncode in (0, 1)


def rates(program: Path, extra: int, env: dict[str, str]) -> dict[str, float]:
    """Runs per second on the samples, the core and some more inputs."""
    inputs = [*SAMPLES, *suite.load().core, *uniform(extra)]
    cases, report = program.with_suffix(".cases"), program.with_suffix(".json")
    export({dice: right_answer(dice) for dice in inputs}, cases)
    jobs: dict[str, Callable[[], object]] = {}
    for count in 1, 2:
        options = "--cases", str(cases), "--only-cases", f"--jobs={count}"
        jobs[f"bare {count}"] = partial(bare_loop, [program], inputs, count)
        jobs[f"check {count}"] = partial(check, program, report, *options)
    oj = [BIN / "oj", "test", "-c", program, "-d", cases]
    jobs["oj"] = partial(subprocess.run, oj, env=env, capture_output=True)
    seconds = timed(jobs)
    runs = json.loads(report.read_text())["solvers"][0]["runs"]
    return {
        name: (runs if "check" in name else len(inputs)) / each for name, each in seconds.items()
    }


def sandbox_cost(program: Path) -> float:
    """The time of a confined run of a quick program, over that of an unconfined one."""
    inputs = uniform(3000)

    def runs(unconfined: bool) -> None:
        assert yutnori.check(
            program, cases=inputs, only_cases=True, jobs=1, unconfined=unconfined
        ).ok

    seconds = timed({"confined": partial(runs, False), "unconfined": partial(runs, True)}, rounds=5)
    return seconds["confined"] / seconds["unconfined"]


def gain(rate: dict[str, float]) -> str:
    return f"{rate['check 2'] / rate['check 1'] / (rate['bare 2'] / rate['bare 1']):.0%}"


def main(source: Path, folder: Path) -> None:
    env, program = offline_oj(folder), compiled(source, folder)
    fast, slow = rates(compiled(BATCH_EXAMPLE, folder), 5000, env), rates(program, 400, env)
    whole = timed(
        {
            "check": partial(check, source, folder / "whole.json", "--jobs=1"),
            "bare": partial(bare_loop, [program], uniform(200)),
        }
    )
    confined = sandbox_cost(compiled(BATCH_EXAMPLE, folder))
    rows = [
        [f"{name}: runs/s of bare loop, check, `oj`", "", ", ".join(figures)]
        for name, rate in (("trivial", fast), (source.name, slow))
        if (figures := [f"{rate[key]:,.0f}" for key in ("bare 1", "check 1", "oj")])
    ]
    show(
        [
            *rows,
            ["trivial, against `oj`", "5x", f"{fast['check 1'] / fast['oj']:.1f}x"],
            [f"{source.name}, against bare loop", "85%", f"{slow['check 1'] / slow['bare 1']:.0%}"],
            [f"{source.name}, gain from a second job", "90%", gain(slow)],
            ["trivial, gain from a second job", "90%", gain(fast)],
            ["trivial, confined against unconfined", "1.15x", f"{confined:.2f}x"],
            ["whole check, in bare runs", "700", f"{whole['check'] / whole['bare'] * 200:.0f}"],
        ]
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(argument(1, PLAIN_CPP), Path(scratch))
