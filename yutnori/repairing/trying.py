"""Runs edited programs: from the one build where it holds the edit, or else from their own."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace

from oracle.dice import Dice
from yutnori.languages.syntax import Parsed
from yutnori.repairing import switching
from yutnori.repairing.edits import Edit, applied
from yutnori.running.building import Unbuildable
from yutnori.running.jvm import Sharing, WarmJvm, can_share
from yutnori.running.process import Stop
from yutnori.running.programs import Program
from yutnori.running.runner import Runner
from yutnori.running.solvers import Editable, Source, with_text
from yutnori.running.workspace import Workspace

SLOWER = 4  # A candidate is cut off at so many times the original's slowest run.
SPARE, SPARE_IN_A_JVM = 0.1, 0.8  # And these seconds, for starting up and for the switches.

Answer = Callable[[Dice], int | None]


@contextmanager
def built_afresh(solver: Editable, stop: Stop) -> Iterator[Answer]:
    """One that does not compile gives no answer."""
    with closing(Runner(solver)) as runner:
        try:
            runner.set_up(stop)
        except Unbuildable:
            yield lambda _: None
        else:
            yield lambda dice: next(runner.run_serially([dice], stop)).answer


class Bench:
    """One program and its candidate edits. Several threads may try edits at once."""

    def __init__(self, solver: Editable, program: Parsed, seconds: float, stop: Stop) -> None:
        spare = SPARE_IN_A_JVM if program.language.warm else SPARE
        self.solver = replace(
            solver, limits=replace(solver.limits, seconds=SLOWER * seconds + spare)
        )
        self.program, self.stop, self.workspace = program, stop, Workspace()
        self._idle: list[Program] = []
        self._switched: switching.Switched | None = None

    def prepare(self, edits: Sequence[Edit]) -> None:
        self._rest()
        if isinstance(self.solver, Source):
            changes = (change for each in edits for change in each.changes)
            self._switched = switching.build(self.solver, changes, self.workspace, self.stop)

    def needs_a_build(self, edit: Edit) -> bool:
        held = self._switched and self._switched.setting(edit.changes) is not None
        return bool(self.program.syntax.switches and not held)

    def is_refused(self, edit: Edit) -> bool:
        refused = self._switched.unbuildable if self._switched else ()
        return any((change.site, change.code) in refused for change in edit.changes)

    @contextmanager
    def edited(self, edit: Edit) -> Iterator[Answer]:
        solver, setting = self.solver, self._switched and self._switched.setting(edit.changes)
        if not self._switched or setting is None:
            edited = with_text(solver, applied(self.program.data, edit.changes))
            with built_afresh(edited, self.stop) as answer:
                yield answer
            return
        worker = None
        with suppress(IndexError):
            worker = self._idle.pop()
        if not worker and isinstance(solver, Source) and can_share(solver):
            worker = WarmJvm(solver, self._switched.build, self.workspace, Sharing(lambda _: 0))
        worker = worker or Program(self._switched.build, solver.limits, self.workspace)
        worker.env["YUTNORI_EDITS"] = setting
        try:
            if isinstance(worker, WarmJvm):
                yield lambda dice: worker.warm(dice, self.stop, setting).answer
            else:
                yield lambda dice: next(worker.run([dice], self.stop)).answer
        finally:
            self._idle.append(worker)

    def _rest(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def close(self) -> None:
        self._rest()
        self.workspace.close()
