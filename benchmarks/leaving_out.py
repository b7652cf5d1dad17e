"""What each kind of edit earns: python -m benchmarks.leaving_out [SET [PART_OF_A_NAME]]

SET is as for benchmarks.explaining. Each program is repaired with all the kinds, and then again
without each kind that gave an edit worth a check. To save time, a patch's check is short.
"""

import sys
import tempfile
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest.mock import patch

from tabulate import tabulate

from benchmarks.slipping import cases
from yutnori.checking.inputs import chosen
from yutnori.checking.options import Options
from yutnori.checking.progress import SILENT
from yutnori.languages.syntax import Parsed
from yutnori.repairing import fix, kinds, search, verifying
from yutnori.repairing.clues import Clues
from yutnori.repairing.edits import Change, Edit, applied

OPTIONS = Options(seed=0, budget=40, examples=0)
WHOLE = chosen(OPTIONS, [])
SHORT = replace(WHOLE, core=WHOLE.core[:100], wide=())


def repaired(path: Path, left_out: Collection[str] = ()) -> tuple[bool, set[str]]:
    """Whether it gets a patch, and the kinds of the edits that were checked."""
    made: dict[tuple[Change, ...], str] = {}

    def noted(kind: kinds.Kind, program: Parsed, clues: Clues) -> Iterator[Edit]:
        for edit in kind(program, clues):
            made.setdefault(edit.changes, kind.__name__)
            yield edit

    table = {partial(noted, k): v for k, v in kinds.KINDS.items() if k.__name__ not in left_out}
    with (
        patch.object(kinds, "KINDS", table),
        patch.object(search, "applied", wraps=applied) as checked,
        patch.object(fix, "chosen", return_value=SHORT),
        patch.object(verifying, "FRESH", 0),
    ):
        (result,) = fix.fix(str(path), OPTIONS, None, SILENT).solvers
    edits = (call.args[1] for call in checked.call_args_list)
    return bool(result.patch), {made[each] for each in edits if each in made}


def main(which: str, only: str, folder: Path) -> None:
    lost: dict[str, list[bool]] = {kind.__name__: [] for kind in kinds.KINDS}
    for case in cases(which, 0, folder):
        if only in str(case.path) and case.faults:
            found, used = repaired(case.path)
            needed = {kind: not repaired(case.path, [kind])[0] for kind in used if found}
            print(case.path.name, found, needed, flush=True)
            for kind, is_needed in needed.items():
                lost[kind].append(is_needed)
    rows = [[kind, len(each), sum(each)] for kind, each in lost.items()]
    print(tabulate(rows, ["kind", "served in", "patches lost without it"], "github"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main("".join(sys.argv[1:2]) or "tuning", "".join(sys.argv[2:3]), Path(scratch))
