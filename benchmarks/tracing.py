"""What tracing adds to a whole check: python -m benchmarks.tracing [PROGRAM ...]

Each check is a process of its own, so the import of Numba counts.
"""

import sys
from functools import partial
from pathlib import Path

from benchmarks.measuring import PLAIN_CPP, cpu_seconds, peak_megabytes, show

TRACED = "import sys, yutnori.cli; yutnori.cli.main(['check', '--seed=0', sys.argv[1]])"
UNTRACED = f"import yutnori.explaining.evidence as e; e.can_trace = lambda _: False; {TRACED}"


def rows_for(program: Path) -> list[list[str]]:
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
    show([row for each in sys.argv[1:] or [str(PLAIN_CPP)] for row in rows_for(Path(each))])
