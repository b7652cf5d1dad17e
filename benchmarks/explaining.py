"""How often faults are rightly explained: python -m benchmarks.explaining [SET [PART_OF_A_NAME]]

SET is tuning, held-out, or a folder as slipping.py describes it.
"""

import sys
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import median

import yutnori
from benchmarks.measuring import cpu_seconds, share, show
from benchmarks.slipping import Case, cases
from reports.findings import Result
from yutnori.checking.budget import CHECK_SECONDS

PAIRS = 4
TARGETS = {
    "a wrong answer was found": "",
    "traced": "",
    "an exact explanation": "85%",
    "every fault named": "",
    "every fault named or shown as a play": "90%",
    "a part that is of no labelled kind": "0",
    "a right program called wrong": "0",
}


def judged(case: Case, result: Result) -> dict[str, bool]:
    told, departures = result.explanation, result.trace.departures if result.trace else ()
    wrong = result.verdict == "wrong" or any(n.id.endswith("-wrong") for n in result.notes)
    if not case.faults:
        return {"a right program called wrong": wrong or bool(told or departures)}
    parts = [(part.id, *part.same_as) for part in told.parts] if told else []
    # A fault of input or output, or a crash, is named by its line.
    said = {int(str(n.params.get("line", 0))) for n in filter(None, (result.cause, *result.notes))}
    named = [
        any(map(fault.is_named_by, sum(parts, ()))) or bool(said.intersection(fault.lines))
        for fault in case.faults
    ]
    # A play stands for one fault that has no name, unless it comes with another fault's name.
    plays = sum(
        not (each.mistake and any(fault.is_named_by(each.mistake) for fault in case.faults))
        for each in departures
    )
    outcomes = (
        wrong,
        bool(result.trace),
        bool(told and told.exact),
        all(named),
        named.count(False) <= plays,
        not all(any(f.is_named_by(id) for f in case.faults for id in ids) for ids in parts),
    )
    return dict(zip(TARGETS, outcomes, strict=False))


def main(which: str, only: str, folder: Path) -> None:
    outcomes, costs = defaultdict(list), []
    for case in cases(which, PAIRS, folder):
        if only not in str(case.path):
            continue
        check = partial(yutnori.check, case.path, seed=0, budget=CHECK_SECONDS)
        findings, seconds = cpu_seconds(check)
        (result,) = findings.solvers
        for what, outcome in (found := judged(case, result)).items():
            outcomes[what].append(outcome)
        if case.faults:
            costs.append(seconds / (40 * (result.slowest or 0) + 5))
        parts = [part.id for part in result.explanation.parts] if result.explanation else []
        print(
            "".join("+" if outcome else "-" for outcome in found.values()),
            case.path.name,
            [(fault.says, fault.lines) for fault in case.faults],
            f"{parts}{'' if result.explanation and result.explanation.exact else '?'}",
            [(each.line, each.kind) for each in result.leads],
            [note.params["why"] for note in result.notes if note.id == "no-trace"],
            f"{result.runs} runs, {seconds:.0f} s",
            flush=True,
        )
    rows = [[what, TARGETS[what], share(found)] for what, found in outcomes.items()]
    cost = f"{median(costs or [0]):.2f}"
    show([*rows, ["CPU time against 40 of its slowest run plus 5 s, median", "1", cost]])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main("".join(sys.argv[1:2]) or "held-out", "".join(sys.argv[2:3]), Path(scratch))
