"""How often faults are repaired: python -m benchmarks.repairing [SET [PART_OF_A_NAME]]

SET is as for benchmarks.explaining, whose rates this gives too: `fix` explains a program within
a quarter of its budget, which is `check`'s.
"""

import os
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

import yutnori
from benchmarks import explaining
from benchmarks.measuring import share, show, uniform
from benchmarks.slipping import cases
from reports.words import Message
from yutnori.checking.budget import FIX_SECONDS
from yutnori.checking.options import Options
from yutnori.checking.progress import Progress
from yutnori.repairing.fix import fix

PAIRS = 2
FRESH, FRESH_SECONDS = 20_000, 40  # A patch then gets so many inputs, as far as this CPU time goes.


class Timed(Progress):
    """The CPU seconds until each message was first told."""

    def __init__(self) -> None:
        self.started, self.told = sum(os.times()[:4]), dict[str, float]()

    def tell(self, said: Message) -> None:
        self.told.setdefault(said.id, sum(os.times()[:4]) - self.started)


def main(which: str, only: str, folder: Path) -> None:
    outcomes, costs, fresh = defaultdict(list), defaultdict(list), []
    for case in cases(which, PAIRS, folder):
        if only not in str(case.path) or not case.faults:
            continue
        copy, progress, started = folder / f"fixed{case.path.suffix}", Timed(), time.monotonic()
        (result,) = fix(str(case.path), Options(seed=0, budget=FIX_SECONDS), copy, progress).solvers
        seconds, run = time.monotonic() - started, result.slowest or 0
        faults = "one fault" if len(case.faults) == 1 else "several faults"
        found = explaining.judged(case, result)
        found[f"{faults}, repaired"] = found[f"{faults}, {case.path.suffix}"] = bool(result.patch)
        found["within a quarter over the budget"] = seconds < 1.25 * FIX_SECONDS
        if "explained" in progress.told:
            costs["explained, against 40 runs plus 5 s"].append(
                progress.told["explained"] / (40 * run + 5)
            )
        if result.patch:
            shown = progress.told["checking-edit"] / (150 * run + 15)
            costs["first edit shown, against 150 runs plus 15 s"].append(shown)
            inputs = uniform(min(FRESH, 2 + int(FRESH_SECONDS / (run + 0.001))), 1)
            fresh.append(len(inputs))
            passed = yutnori.check(copy, cases=inputs, only_cases=True, time_limit=60).ok
            found["patches that fail a fresh input"] = not passed
        for what, outcome in found.items():
            outcomes[what].append(outcome)
        lines = (
            [f"{n.sign} {n.text.strip()}" for n in result.patch.shown if n.sign != " "]
            if result.patch
            else []
        )
        marks = "".join("+" if outcome else "-" for outcome in found.values())
        says = [fault.says for fault in case.faults]
        print(marks, case.path.name, f"{seconds:.0f} s", says, lines, flush=True)
    rows = [
        [what, explaining.TARGETS.get(what, ""), share(each)] for what, each in outcomes.items()
    ]
    rows += [
        [f"CPU time, median: {what}", "1", f"{median(each):.2f}"] for what, each in costs.items()
    ]
    show([*rows, ["fresh inputs for each patch", "", str(sorted(fresh))]])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main("".join(sys.argv[1:2]) or "held-out", "".join(sys.argv[2:3]), Path(scratch))
