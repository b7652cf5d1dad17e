"""A warm JVM, a class, and grading cases: python -m benchmarks.grading [RIGHT.java]"""

import subprocess
import tempfile
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from unittest.mock import patch

from benchmarks.measuring import BIN, argument, cpu_seconds, peak_megabytes, show, uniform
from benchmarks.slipping import PROGRAMS, slipped, text_with
from oracle import suite
from oracle.dice import spell
from yutnori import crosscheck
from yutnori.checking.options import Options
from yutnori.explainer import explainer_for
from yutnori.running.pool import all_cores


def a_class(folder: Path, size: int, programs: Sequence[str]) -> list[str | Path]:
    """Every other student is right. A comment makes each file new to the kept results."""
    slips = [each for each in slipped("tuning", 0) if each[0].program in programs]
    for number in range(size):
        slip = slips[number * 11 % len(slips)]
        name = slip[0].program
        text = text_with(slip) if number % 2 else (PROGRAMS / name).read_text()
        (folder / f"student-{number}").mkdir(parents=True)
        comment = "#" if name.endswith(".py") else "//"
        (folder / f"student-{number}" / name).write_text(f"{text}{comment} {number}\n")
    return [BIN / "yutnori", "grade", folder, "--into", folder.with_suffix(".out")]


def clocked(argv: Sequence[str | Path]) -> tuple[float, float, float]:
    """Seconds on the clock, CPU seconds, and the peak of memory."""
    started = time.perf_counter()
    peak, cpu = cpu_seconds(partial(peak_megabytes, argv))
    return time.perf_counter() - started, cpu, peak


def main(java: Path, folder: Path) -> None:
    options = Options(cases=suite.load().core, only_cases=True)
    _, warm = cpu_seconds(partial(crosscheck.check, [java], options, explainer_for(options)))
    with patch("yutnori.running.runner.can_share", return_value=False):
        _, cold = cpu_seconds(partial(crosscheck.check, [java], options, explainer_for(options)))
    mixed = a_class(folder / "mixed", 20, [each.name for each in PROGRAMS.iterdir()])
    (first, cpu, _), (again, *_) = clocked(mixed), clocked(mixed)
    few, many = (clocked(a_class(folder / str(size), size, ["table.c"])) for size in (20, 200))
    (folder / "cases.txt").write_text("\n".join(map(spell, uniform(1000))))
    argv = [BIN / "yutnori", "suite", "--grade", folder / "cases.txt"]
    _, grading = cpu_seconds(partial(subprocess.run, argv, capture_output=True, check=True))
    show(
        [
            [
                f"{java.name}, CPU time against a process per input",
                "2.5x less",
                f"{cold / warm:.1f}x",
            ],
            ["20 mixed submissions, cores kept busy", "90%", f"{cpu / first / all_cores():.0%}"],
            ["the same command again", "under 5%", f"{again / first:.1%} of {first:.0f} s"],
            ["200 submissions in C against 20, time", "11x", f"{many[0] / few[0]:.1f}x"],
            ["and memory", "flat", f"{few[2]:.0f} MB, {many[2]:.0f} MB"],
            ["`suite --grade` on 1,000 cases, CPU time", "10 s", f"{grading:.1f} s"],
        ]
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(argument(1, PROGRAMS / "nodes.java"), Path(scratch))
