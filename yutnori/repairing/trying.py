"""Runs edited programs: from the one build where it holds the edit, or else from their own."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial

from oracle.dice import Dice
from yutnori.languages.syntax import Parsed, Wrap, rewritten
from yutnori.repairing import switching
from yutnori.repairing.edits import Edit, applied
from yutnori.repairing.places import Places
from yutnori.repairing.previews import Preview, is_promising, previews
from yutnori.running.building import Unbuildable
from yutnori.running.instrumented import Instrumented, logged
from yutnori.running.jvm import Sharing, WarmJvm, can_share
from yutnori.running.process import Stop
from yutnori.running.runner import Runner
from yutnori.running.runs import Run
from yutnori.running.solvers import Editable, Source, with_text
from yutnori.running.workspace import Workspace
from yutnori.tracing import orders
from yutnori.tracing.sites import instrumenting

SLOWER = 4  # A candidate is cut off at so many times the original's slowest run.
SPARE, SPARE_IN_A_JVM = 0.1, 0.8  # And these seconds, for starting up and for the switches.
SILENT = orders.order({}, 0, False)

Answer = Callable[[Dice], int | None]


@contextmanager
def built_afresh(solver: Editable, stop: Stop) -> Iterator[Callable[[Dice], Run]]:
    """One that does not compile gives no answer."""
    with closing(Runner(solver)) as runner:
        try:
            runner.set_up(stop)
        except Unbuildable:
            yield lambda dice: Run(dice, None, 0.0)
        else:
            yield lambda dice: next(runner.run_serially([dice], stop))


class Bench:
    """One program and its candidate edits. Several threads may try edits at once."""

    def __init__(
        self, solver: Editable, program: Parsed, places: Places, seconds: float, stop: Stop
    ) -> None:
        spare = SPARE_IN_A_JVM if program.language.warm else SPARE
        limits = replace(solver.limits, seconds=SLOWER * seconds + spare)
        self.solver, self.program = replace(solver, limits=limits), program
        self.stop, self.workspace = stop, Workspace()
        self._previews: list[Preview] = []
        self.logging: list[Wrap] = []
        if tracer := places.tracer:
            self._previews = previews(tracer.reading, places.located)
            self.logging += instrumenting(program, tracer.sites, tracer.reading.needed)
        self._idle: list[Instrumented | WarmJvm] = []
        self._switched: switching.Switched | None = None

    def prepare(self, edits: Sequence[Edit]) -> None:
        self._rest()
        if isinstance(solver := self.solver, Source):
            changes = (change for each in edits for change in each.changes)
            self._switched = switching.build(
                solver, changes, self.logging, self.workspace, self.stop
            )
        unedited = partial(self._log, Edit(0, ()))
        self._previews = [each for each in self._previews if each.shows_its_fault(unedited)]

    def needs_a_build(self, edit: Edit) -> bool:
        return bool(self.program.syntax.switches) and self._setting(edit) is None

    def is_refused(self, edit: Edit) -> bool:
        refused = self._switched.unbuildable if self._switched else ()
        return any((change.site, change.code) in refused for change in edit.changes)

    def is_promising(self, edit: Edit) -> bool:
        return self.needs_a_build(edit) or is_promising(self._previews, partial(self._log, edit))

    def gain(self, edit: Edit) -> float:
        looks = self._previews[: not self.needs_a_build(edit)]
        return looks[0].gain(partial(self._log, edit)) if looks else 0

    def _log(self, edit: Edit, dice: Dice, order: bytes) -> bytes:
        if (setting := self._setting(edit)) is not None:
            return self._run(setting, order, dice).log
        changes = (Wrap(*each[:2], partial("{}".format, each.text)) for each in edit.changes)
        text = self.program.syntax.with_probe(
            rewritten(self.program.data, [*self.logging, *changes])
        )
        with built_afresh(
            replace(with_text(self.solver, text.encode()), order=order), self.stop
        ) as run:
            return run(dice).log

    @contextmanager
    def edited(self, edit: Edit) -> Iterator[Answer]:
        if (setting := self._setting(edit)) is not None:
            yield lambda dice: self._run(setting, SILENT, dice).answer
            return
        edited = with_text(self.solver, applied(self.program.data, edit.changes))
        with built_afresh(edited, self.stop) as run:
            yield lambda dice: run(dice).answer

    def _setting(self, edit: Edit) -> str | None:
        return self._switched.setting(edit.changes) if self._switched else None

    def _run(self, setting: str, order: bytes, dice: Dice) -> Run:
        solver = self.solver
        assert self._switched and isinstance(solver, Source)
        usual = solver, self._switched.build, self.workspace
        try:
            worker = self._idle.pop()
        except IndexError:
            worker = (
                WarmJvm(*usual, Sharing(lambda _: 0)) if can_share(solver) else Instrumented(*usual)
            )
        worker.env["YUTNORI_EDITS"] = setting
        try:
            if isinstance(worker, WarmJvm):
                return logged(worker.folder, order, partial(worker.warm, dice, self.stop, setting))
            return logged(worker.folder, order, partial(worker.once, dice, self.stop))
        finally:
            self._idle.append(worker)

    def _rest(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def close(self) -> None:
        self._rest()
        self.workspace.close()
