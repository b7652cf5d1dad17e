"""A copy of a program, or of a function, that logs its values for a trace."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from oracle.dice import Dice
from yutnori.running import process
from yutnori.running.building import Build
from yutnori.running.process import Stop
from yutnori.running.programs import OwnWayProgram, Program, lines
from yutnori.running.runs import Run
from yutnori.running.solvers import Function, Solver
from yutnori.running.workspace import Workspace, empty

MOST_BYTES = 64 << 20


def logged(folder: Path, order: bytes, start: Callable[[], Run]) -> Run:
    """A run, with its log, of a program whose temporary folder this is."""
    (folder / "order").write_bytes(order)
    (folder / "log").unlink(missing_ok=True)
    run = start()
    with suppress(FileNotFoundError), (folder / "log").open("rb") as log:
        return replace(run, log=log.read(MOST_BYTES))
    return run


class Watched(Program):
    """A process for each input."""

    def __init__(self, solver: Solver, build: Build, workspace: Workspace) -> None:
        super().__init__(build, solver.limits, workspace)
        self.solver = solver
        self.own_way = solver.own_way and OwnWayProgram(
            build, solver.limits, workspace, solver.own_way
        )
        if self.own_way:
            self.own_way.env = self.env

    def run(self, inputs: Sequence[Dice], stop: Stop) -> Iterator[Run]:
        for dice in inputs:
            empty(self.folder)
            yield logged(self.folder, self.solver.order, partial(self.once, dice, stop))

    def once(self, dice: Dice, stop: Stop) -> Run:
        if self.own_way:
            return next(self.own_way.run([dice], stop))
        is_function = isinstance(self.solver, Function)
        cwd = self.build.folder if is_function else self.folder
        output = process.run(self.build.argv, cwd, self.env, lines([dice]), self.limits, stop)
        if is_function and len(replies := output.stdout.splitlines()) == 2:
            output = replace(output, stdout=str(json.loads(replies[1])[1]).encode())
        return self.read(dice, output)
