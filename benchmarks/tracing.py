"""What tracing adds to a whole check: python -m benchmarks.tracing [PROGRAM ...]

For a right Python program, it measures instead what a verdict costs with a budget of one second.
Each check is a process of its own, so the import of Numba counts.
"""

import subprocess
import sys
from functools import partial
from pathlib import Path

from benchmarks.measuring import (
    BIN,
    PLAIN_CPP,
    PLAIN_PYTHON,
    bare_loop,
    cpu_seconds,
    peak_megabytes,
    show,
    uniform,
)

TRACED = "import sys, yutnori.cli; yutnori.cli.main(['check', '--seed=0', sys.argv[1]])"
UNTRACED = f"import yutnori.explaining.evidence as e; e.can_trace = lambda _: False; {TRACED}"


def shortest_check(program: Path) -> list[list[str]]:
    inputs, argv = uniform(10), [BIN / "yutnori", "check", "--budget=1", program]
    run = cpu_seconds(partial(bare_loop, [sys.executable, program], inputs))[1] / len(inputs)
    done, seconds = cpu_seconds(partial(subprocess.run, argv, capture_output=True, check=True))
    assert "known mistakes" in str(done.stdout)
    ratio = f"{seconds / (80 * run + 5):.2f} ({seconds:.1f} s, {run:.2f} s a run)"
    return [[f"{program.name}, CPU time of `agrees` against 80 runs plus 5 s", "1", ratio]]


def rows_for(program: Path) -> list[list[str]]:
    if program.suffix == ".py":
        return shortest_check(program)
    (peak, traced), (_, untraced) = (
        cpu_seconds(partial(peak_megabytes, [sys.executable, "-c", code, program]))
        for code in (TRACED, UNTRACED)
    )
    ratio = f"{traced / untraced:.2f}x ({traced:.1f} s, {untraced:.1f} s)"
    return [
        [f"{program.name}, CPU time against no tracing", "1.3x", ratio],
        [f"{program.name}, the largest process", "1,000 MB", f"{peak:,.0f} MB"],
    ]


if __name__ == "__main__":
    show(
        [
            row
            for each in sys.argv[1:] or [str(PLAIN_CPP), str(PLAIN_PYTHON)]
            for row in rows_for(Path(each))
        ]
    )
