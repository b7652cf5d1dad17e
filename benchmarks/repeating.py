"""Whether an explanation depends on the program alone: python -m benchmarks.repeating [SET]

Each slip is explained alone, among eight solvers, beside two busy loops, and with --budget 2.
"""

import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import yutnori
from benchmarks.measuring import share, show
from benchmarks.slipping import Case, cases
from yutnori.checking.budget import CHECK_SECONDS

AMONG = 8
Told = tuple[bool, list[str]] | None


def explained(some: Sequence[Case], at_once: int = 1, budget: float = CHECK_SECONDS) -> list[Told]:
    found: list[Told] = []
    for first in range(0, len(some), at_once):
        paths = [each.path for each in some[first : first + at_once]]
        for result in yutnori.check(*paths, seed=0, budget=budget).solvers:
            told = result.explanation
            found.append((told.exact, [part.id for part in told.parts]) if told else None)
            print(result.name, at_once, budget, found[-1], flush=True)
    return found


def main(which: str, folder: Path) -> None:
    slips = list(cases(which, 0, folder))
    alone, among, hurried = explained(slips), explained(slips, AMONG), explained(slips, budget=2)
    loops = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(2)]
    try:
        busy = explained(slips)
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()
    false = [
        not all(any(fault.is_named_by(id) for fault in case.faults) for id in told[1])
        for case, told in zip(slips, hurried, strict=True)
        if told
    ]
    rows = [
        [
            f"the same {where} as alone",
            "100%",
            share([a == b for a, b in zip(alone, found, strict=True)]),
        ]
        for where, found in (("among eight", among), ("beside two busy loops", busy))
    ]
    show([*rows, ["explanations with --budget 2 that name another fault", "0", share(false)]])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main("".join(sys.argv[1:2]) or "held-out", Path(scratch))
