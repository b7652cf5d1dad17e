"""A copy of a program, or of a function, that logs its values for a trace."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from oracle.dice import Dice
from yutnori.running import process
from yutnori.running.building import Build
from yutnori.running.process import Stop
from yutnori.running.programs import OwnWayProgram, Program, lines
from yutnori.running.runs import Run
from yutnori.running.solvers import Function, Solver
from yutnori.running.workspace import Workspace, empty

MOST_BYTES = 64 << 20


class Watched(Program):
    """A process for each input. Its order and its log lie in its temporary folder."""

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
            (self.folder / "order").write_bytes(self.solver.order)
            run = next(self.own_way.run([dice], stop)) if self.own_way else self._plain(dice, stop)
            with suppress(FileNotFoundError), (self.folder / "log").open("rb") as log:
                run = replace(run, log=log.read(MOST_BYTES))
            yield run

    def _plain(self, dice: Dice, stop: Stop) -> Run:
        is_function = isinstance(self.solver, Function)
        cwd = self.build.folder if is_function else self.folder
        output = process.run(self.build.argv, cwd, self.env, lines([dice]), self.limits, stop)
        if is_function and len(replies := output.stdout.splitlines()) == 2:
            output = replace(output, stdout=str(json.loads(replies[1])[1]).encode())
        return self.read(dice, output)
