"""The cross-check under pytest-xdist: python -m benchmarks.parallel

Commands are timed whole, start-up included, in an empty folder.
"""

import subprocess
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.measuring import BATCH_EXAMPLE, BIN, cpu_seconds, show, timed
from yutnori.checking.naming import built_in

SOLVERS = [*built_in(), str(BATCH_EXAMPLE.with_name("wrong.cpp"))]


def main(folder: Path) -> None:
    def run(status: int, *argv: str | Path) -> None:
        assert subprocess.run(argv, cwd=folder, capture_output=True).returncode == status

    pytest = BIN / "pytest", "--hypothesis-seed=0", "--yutnori-report=r.md"
    seconds = timed({count: partial(run, 0, *pytest, "-n", count) for count in "12"})
    named = [f"--yutnori-solver={each}" for each in SOLVERS]
    check = str(BIN / "yutnori"), "check", *SOLVERS, "--seed=0", "--output=r.md"
    costs = [
        cpu_seconds(partial(run, 1, *pytest, "-n2", *named))[1]
        / cpu_seconds(partial(run, 1, *check))[1]
        for _ in range(3)
    ]
    ratio = f"{seconds['2'] / seconds['1']:.2f} ({seconds['2']:.1f} s, {seconds['1']:.1f} s)"
    show(
        [
            ["built-in solvers: time of -n 2 against -n 1", "0.6", ratio],
            ["and a wrong one: CPU time of -n 2 against `check`", "1.3x", f"{median(costs):.2f}x"],
        ]
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
