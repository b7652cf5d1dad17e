"""Runs edited programs: from the one build where it holds the edit, or else from their own."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace

from oracle.dice import Dice
from yutnori.repairing import switching
from yutnori.repairing.edits import Change, Edit, applied
from yutnori.repairing.switching import with_text
from yutnori.running import building
from yutnori.running.building import Build, Unbuildable
from yutnori.running.jvm import Sharing, WarmJvm, can_share
from yutnori.running.process import Stop
from yutnori.running.programs import Program
from yutnori.running.runs import Run
from yutnori.running.solvers import Source
from yutnori.running.workspace import Workspace

SLOWER = 4  # A candidate is cut off at so many times the original's time.
SPARE, SPARE_IN_A_JVM = 0.06, 0.6  # And these seconds, for starting up and compiling.

RunOne = Callable[[Dice, float], Run]  # With the seconds that the original takes.


@contextmanager
def built_afresh(solver: Source, stop: Stop) -> Iterator[RunOne | None]:
    """None if it does not compile."""
    with closing(Workspace()) as workspace:
        try:
            if solver.language.syntax and solver.language.syntax.switches:
                build = building.build(solver, workspace, stop)
            else:  # It is run from its source, and a run finds any error in that.
                source = building.copied(solver, workspace)
                build = Build(tuple(building.fill(solver.language.run, solver, source=source)))
        except Unbuildable:
            yield None
        else:
            yield _runner(Program(build, solver.limits, workspace), solver, "", 1, stop)


def _runner(program: Program, solver: Source, setting: str, slower: float, stop: Stop) -> RunOne:
    def run(dice: Dice, seconds: float) -> Run:
        spare = SPARE_IN_A_JVM if solver.language.warm else SPARE
        allowed = min(SLOWER * seconds + spare, solver.limits.seconds) * slower
        program.limits = replace(solver.limits, seconds=allowed)
        if isinstance(program, WarmJvm):
            return program.warm(dice, stop, setting)
        program.env["YUTNORI_EDITS"] = setting
        return next(program.run([dice], stop))

    return run


class Bench:
    """One program and its candidate edits. Several threads may try edits at once."""

    def __init__(self, solver: Source, edits: Sequence[Edit], stop: Stop) -> None:
        self.solver, self.stop, self.workspace = solver, stop, Workspace()
        self._idle: list[Program] = []
        self._slower = 1.0
        changes = (change for each in edits for change in each.changes)
        try:
            self._switched = switching.build(solver, changes, self.workspace, stop)
        except BaseException:
            self.close()
            raise

    def calibrate(self, dice: Dice, seconds: float) -> None:
        """Switches make a program slower."""
        self._slower = 50
        with self.edited(()) as run:
            taken = run(dice, seconds).seconds if run and self._switched else 0
        self._slower = max(1, taken / (seconds + SPARE / SLOWER))

    def needs_a_build(self, edit: Edit) -> bool:
        syntax = self.solver.language.syntax
        held = self._switched and self._switched.setting(edit.changes) is not None
        return bool(syntax and syntax.switches and not held)

    def is_refused(self, edit: Edit) -> bool:
        refused = self._switched.unbuildable if self._switched else ()
        return any((change.site, change.code) in refused for change in edit.changes)

    @contextmanager
    def edited(self, changes: Sequence[Change]) -> Iterator[RunOne | None]:
        solver, setting = self.solver, self._switched and self._switched.setting(changes)
        if not self._switched or setting is None:
            edited = with_text(solver, applied(solver.files[solver.path], changes))
            with built_afresh(edited, self.stop) as run:
                yield run
            return
        try:
            program = self._idle.pop()
        except IndexError:
            program = Program(self._switched.build, solver.limits, self.workspace)
            if can_share(solver):
                program = WarmJvm(
                    solver, self._switched.build, self.workspace, Sharing(lambda _: 0)
                )
        try:
            yield _runner(program, solver, setting, self._slower, self.stop)
        finally:
            self._idle.append(program)

    def close(self) -> None:
        for program in self._idle:
            program.close()
        self.workspace.close()
