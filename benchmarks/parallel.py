"""What the cross-check costs, and what a second core gains: python -m benchmarks.parallel

Commands are timed whole, start-up included, in an empty folder.
"""

import subprocess
import sys
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.measuring import BIN, PLAIN_PYTHON, cpu_seconds, show, timed
from oracle.dice import spell
from yutnori.checking.inputs import chosen
from yutnori.checking.naming import built_in
from yutnori.checking.options import Options
from yutnori.running.pool import Pool

ROUNDS = 3
CPU_ROUNDS = 11  # On a shared machine, the same loop's CPU time varies by a half.
CHECK = str(BIN / "yutnori"), "check", "--seed=0"
PYTEST = str(BIN / "pytest"), "--hypothesis-seed=0", "--yutnori-report=r.md"
BARE_LOOP = """import runpy, sys
inputs = [list(map(int, line.split())) for line in open("inputs.txt")]
for path in sys.argv[1:]:
    list(map(runpy.run_path(path)["solve"], inputs))"""


def run(folder: Path, status: int, *argv: str | Path) -> None:
    assert subprocess.run(argv, cwd=folder, capture_output=True).returncode == status


def against_a_bare_loop(folder: Path) -> str:
    inputs = chosen(Options(seed=0), [])
    with closing(Pool(1)) as pool:
        (drawn,) = inputs.drawing.batches(pool, lambda: False)
    every = dict.fromkeys([*inputs.own, *inputs.core, *drawn, *inputs.wide])
    (folder / "inputs.txt").write_text("\n".join(map(spell, every)))
    check = partial(run, folder, 0, *CHECK)
    bare = partial(run, folder, 0, sys.executable, "-c", BARE_LOOP, *built_in().values())
    ratios = [cpu_seconds(check)[1] / cpu_seconds(bare)[1] for _ in range(CPU_ROUNDS)]
    return f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def ratio(folder: Path, status: int, first: list[str | Path], second: list[str | Path]) -> str:
    jobs = {
        "first": partial(run, folder, status, *first),
        "second": partial(run, folder, status, *second),
    }
    one, other = timed(jobs, ROUNDS).values()
    return f"{one / other:.2f} ({one:.1f} s, {other:.1f} s)"


def main(folder: Path) -> None:
    long: list[str | Path] = [*CHECK, "transitions", "--examples=15000"]
    source = PLAIN_PYTHON.read_text()
    assert source.count("13, 16, 19") == 1
    (folder / "wrong.py").write_text(source.replace("13, 16, 19", "13, 16, 18"))
    wrong: list[str | Path] = [*CHECK, "wrong.py"]
    show(
        [
            ["CPU time of `check`, against a bare loop", "1.5", against_a_bare_loop(folder)],
            [
                "15,000 examples: time with one job, against two",
                "1.75",
                ratio(folder, 0, [*long, "--jobs=1"], [*long, "--jobs=2"]),
            ],
            [
                "a wrong Python solver: time with --no-explain, against without",
                "0.3",
                ratio(folder, 1, [*wrong, "--no-explain"], wrong),
            ],
            [
                "built-in solvers: time of pytest -n 2, against -n 1",
                "0.6",
                ratio(folder, 0, [*PYTEST, "-n2"], [*PYTEST, "-n1"]),
            ],
        ]
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
