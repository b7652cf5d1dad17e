"""How often faults are repaired: python -m benchmarks.repairing [SET [PATTERN_OF_NAMES]]

SET is as for benchmarks.explaining, whose rates this gives too: `fix` explains a program within
a quarter of its budget, which is `check`'s.
"""

import re
import sys
import tempfile
import time
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import median

import yutnori
from benchmarks import explaining
from benchmarks.measuring import cpu_seconds, share, show, uniform
from benchmarks.slipping import Case, cases
from reports.findings import Result
from yutnori.checking.budget import FIX_SECONDS
from yutnori.checking.options import Options
from yutnori.checking.progress import SILENT
from yutnori.repairing.fix import fix
from yutnori.running.pool import all_cores

PAIRS = 2
FRESH, FRESH_SECONDS = 20_000, 10  # A patch then gets so many inputs, as far as this CPU time goes.
TARGETS = explaining.TARGETS | {
    "one fault, repaired": "65%",
    "several faults, at least one repaired": "50%",
    "patches that fail a fresh input": "0",
}


def _repairs_one(case: Case, result: Result) -> bool:
    """A partial patch counts if a labelled fault was named before it, and is not named after."""
    if not (result.partial and result.explanation and result.partial.remaining.explanation):
        return bool(result.patch)
    before, after = (
        {fault.says for fault in case.faults for part in told.parts if fault.is_named_by(part.id)}
        for told in (result.explanation, result.partial.remaining.explanation)
    )
    return bool(before - after)


def main(which: str, only: str, folder: Path) -> None:
    outcomes, waits, fresh, cpu, clock = defaultdict(list), [], [], 0.0, 0.0
    for case in cases(which, PAIRS, folder):
        if not (re.search(only, case.path.name) and case.faults):
            continue
        copy, started = folder / f"fixed{case.path.suffix}", time.monotonic()
        options = Options(seed=0, budget=FIX_SECONDS)
        findings, used = cpu_seconds(partial(fix, str(case.path), options, copy, SILENT))
        (result,), seconds = findings.solvers, time.monotonic() - started
        cpu, clock, found = cpu + used, clock + seconds, explaining.judged(case, result)
        if len(case.faults) == 1:
            found["one fault, repaired"] = found[f"one fault, {case.path.suffix}"] = bool(
                result.patch
            )
        else:
            found["several faults, at least one repaired"] = _repairs_one(case, result)
            found["several faults, all repaired"] = bool(result.patch)
        if result.patch:
            inputs = uniform(min(FRESH, 2 + int(FRESH_SECONDS / ((result.median or 0) + 0.001))), 1)
            fresh.append(len(inputs))
            passed = yutnori.check(copy, cases=inputs, only_cases=True, time_limit=60).ok
            found["patches that fail a fresh input"] = not passed
        else:
            waits.append(seconds)
        for what, outcome in found.items():
            outcomes[what].append(outcome)
        patch = result.patch or (result.partial.patch if result.partial else None)
        lines = (
            [f"{n.sign} {n.text.strip()}" for n in patch.shown if n.sign != " "] if patch else []
        )
        marks = "".join("+" if outcome else "-" for outcome in found.values())
        leads = [each.line for each in result.leads]
        print(
            marks, case.path.name, f"{seconds:.0f} s", leads, bool(result.patch), lines, flush=True
        )
    show(
        [
            *([what, TARGETS.get(what, ""), share(each)] for what, each in outcomes.items()),
            ["median wait when there is no patch", "45 s", f"{median(waits or [0]):.0f} s"],
            ["share of the cores kept busy", "80%", f"{cpu / clock / all_cores():.0%}"],
            ["fresh inputs for each patch", "", str(sorted(fresh))],
        ]
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main("".join(sys.argv[1:2]) or "held-out", "".join(sys.argv[2:3]), Path(scratch))
