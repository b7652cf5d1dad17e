"""A copy of a program, or of a function, that logs its values for a trace."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from oracle.dice import Dice
from yutnori.running.copies import OwnWayProgram
from yutnori.running.process import Stop
from yutnori.running.programs import lines
from yutnori.running.runs import Run
from yutnori.running.solvers import Function
from yutnori.running.workspace import empty

MOST_BYTES = 64 << 20  # Twice the longest log. A program could write more to that file.


def logged(folder: Path, order: bytes, start: Callable[[], Run]) -> Run:
    """Run an instrumented copy whose temporary folder is `folder`. Return the run with its log."""
    (folder / "order").write_bytes(order)
    (folder / "log").unlink(missing_ok=True)
    run = start()
    with suppress(FileNotFoundError), (folder / "log").open("rb") as log:
        return replace(run, log=log.read(MOST_BYTES))
    return run


class Instrumented(OwnWayProgram):
    """Runs an instrumented copy, with one process for each input."""

    def run(self, inputs: Sequence[Dice], stop: Stop) -> Iterator[Run]:
        for dice in inputs:
            empty(self.folder)
            yield logged(self.folder, self.solver.order, partial(self.once, dice, stop))

    def once(self, dice: Dice, stop: Stop) -> Run:
        if self.solver.own_way:
            return self.in_its_own_way(dice, stop)
        is_function = isinstance(self.solver, Function)
        cwd = self.build.folder if is_function else self.folder
        output = self.execute(lines([dice]), stop, cwd)
        if is_function and len(replies := output.stdout.splitlines()) == 2:
            output = replace(output, stdout=str(json.loads(replies[1])[1]).encode())
        return self.read(dice, output)
