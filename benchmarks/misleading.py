"""How much a false fit can explain: python -m benchmarks.misleading

Every other tuning slip, in C and C++, is explained with every true account of it withheld.
So each partial fit that is left is false, and shows what the threshold must keep out.
"""

import tempfile
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from unittest.mock import patch

import yutnori
from benchmarks.measuring import share, show
from benchmarks.slipping import Fault, cases
from oracle.mistakes import Mistake
from yutnori.explaining import answers, fitting, known, rules

BUDGET = 6


def withheld(slip: Fault, source: Callable[..., Iterable[Mistake]]) -> Callable[..., list[Mistake]]:
    kinds = {each.split()[0] for each in slip.true}

    def rest(*arguments: Any) -> list[Mistake]:
        return [each for each in source(*arguments) if each.kind not in kinds]

    return rest


def main(folder: Path) -> None:
    shares = []
    for case in list(cases("tuning", 0, folder))[::2]:
        (slip,) = case.faults
        if case.path.suffix not in (".c", ".cpp"):
            continue
        with ExitStack() as stack:
            stack.enter_context(patch("yutnori.explaining.explain.can_trace", lambda _: False))
            for owner, name in (fitting, "usual"), (fitting, "listed"), (answers, "false_blocks"):
                stack.enter_context(patch.object(owner, name, withheld(slip, getattr(owner, name))))
            stack.enter_context(patch.object(known, "fitting", lambda _: []))
            stack.enter_context(patch.object(rules, "PARTIAL", 0))
            (result,) = yutnori.check(case.path, seed=0, budget=BUDGET).solvers
        told = result.explanation
        # One that gives every answer is the same slip under another kind's name.
        if not told or told.explained < told.wrong_answers:
            shares.append(told.explained / told.wrong_answers if told else 0)
            print(slip.says, f"{shares[-1]:.0%}", told and told.parts[0].summary, sep=" | ")
    levels = 0, 0.25, 0.5, 0.6
    show(
        [[f"false fits above {at:.0%}", "", share([each > at for each in shares])] for at in levels]
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
