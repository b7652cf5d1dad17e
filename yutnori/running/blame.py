"""Before a failed run is held against a program, make sure that the machine did not cause it."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path
from threading import Lock

from yutnori.languages.language import Limits
from yutnori.running import compiling, machine
from yutnori.running.machine import MachineFault
from yutnori.running.process import Stop
from yutnori.running.programs import Program
from yutnori.running.runs import Run
from yutnori.running.solvers import Solver, Source
from yutnori.running.workspace import Workspace, empty


class Blame:
    def __init__(self, solver: Solver) -> None:
        self._solver = solver
        # A changed copy is run only after the original.
        self._runtime_starts = solver.altered or solver.sanitized or bool(solver.own_way)
        self._fault: MachineFault | None = None
        self._trying = Lock()

    def rule_out_the_machine(self, run: Run, scratch: Path, stop: Stop) -> None:
        """Raise MachineFault if the run failed, and a right program might have failed too."""
        if not run.failure:
            self._runtime_starts = True
            return
        if not machine.has_room(scratch):
            empty(scratch)  # A program that fills the disk by itself is at fault.
            machine.ensure_room(scratch.parent)
        if run.failure.how == "memory":
            machine.ensure_address_space(self._solver.limits)
        with self._trying:
            if isinstance(self._solver, Source) and not (self._runtime_starts or self._fault):
                self._fault = _fault_of_the_runtime(self._solver, stop)
                self._runtime_starts = self._fault is None
        if self._fault:
            raise self._fault


def _fault_of_the_runtime(solver: Source, stop: Stop) -> MachineFault | None:
    """Run the language's trivial program as the solver is run. Return a fault if it fails too."""
    # Failing under limits that the user has lowered is still a verdict.
    usual = solver.language.limits
    limits = Limits(usual.seconds, max(usual.megabytes, solver.limits.megabytes))
    solver = replace(solver, limits=limits)
    with closing(Workspace()) as workspace:
        build = compiling.build_trivial(solver, workspace, stop)
        with closing(Program(solver, build, workspace)) as program:
            output = program.spawn(b"\n", stop)
    if output.stdout.strip() == b"0" and not (output.status or output.breach):
        return None
    if said := compiling.one_line(build.restore(output.stdout + output.stderr)):
        return MachineFault("runtime-broken", language=solver.language.name, detail=said)
    return MachineFault("runtime-silent", language=solver.language.name)
