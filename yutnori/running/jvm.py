"""Run many inputs in one JVM. Starting the JVM is half the cost of a Java program's run."""

import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock

from oracle.dice import Dice, index_of, spell
from yutnori.running import compiling
from yutnori.running.builds import Build
from yutnori.running.functions import Resident
from yutnori.running.process import Stop
from yutnori.running.programs import Program
from yutnori.running.runs import NUMBER, Run
from yutnori.running.solvers import Solver, Source
from yutnori.running.workspace import Workspace

SAMPLED = 47  # One in this many right answers is checked in a fresh process too.
# What reaches beyond a program's own classes, and so beyond a class loader.
_SHARED_STATE = re.compile(
    r"\b(exit|exitProcess|halt|Thread|thread|Executors?|Timer|parallel\w*|Runtime|FileDescriptor"
    r"|setProperty|setDefault|getProperties|File\w*|Paths?|currentTimeMillis|nanoTime)\b\s*[(.{]"
)
_host: dict[str, bytes] = {}
_compiling = Lock()


@dataclass
class Sharing:
    """The state that a solver's shared JVMs have in common.

    Once one disagrees with a fresh process, none is used again.
    """

    right: Callable[[Dice], int]
    trusted: bool = True
    taken: list[Dice] = field(default_factory=list)  # The inputs that no fresh process ran.

    def doubted(self) -> list[Dice]:
        if self.trusted:
            return []
        doubted, self.taken = self.taken, []
        return doubted


def can_share(solver: Solver) -> bool:
    if not (isinstance(solver, Source) and solver.language.warm and not solver.batch):
        return False
    return not _SHARED_STATE.search(
        "\n".join(line for _, line in solver.language.code(solver.text))
    )


def _compiled_host(solver: Source, stop: Stop) -> dict[str, bytes]:
    # A compiler may write to its whole workspace, so it gets one in which no program is running.
    with closing(Workspace()) as workspace:
        folder = workspace.new_folder()
        source = shutil.copy(Path(__file__).with_name("Host.java"), workspace.new_folder())
        javac = compiling.fill("javac -J-XX:-UsePerfData -J-XX:TieredStopAtLevel=1", solver)
        compiling.compiler(
            [*javac, "-d", str(folder), str(source)], folder, solver, workspace, stop
        )
        return {file.name: file.read_bytes() for file in folder.iterdir()}


def host_command(solver: Source, build: Build, workspace: Workspace, stop: Stop) -> list[str]:
    assert solver.language.warm
    folder = workspace.new_folder()
    with _compiling:
        if not _host and shutil.which("javac"):  # Without one, the host fails to start.
            _host.update(_compiled_host(solver, stop))
    for name, content in _host.items():
        (folder / name).write_bytes(content)
    java, classes = solver.language.warm
    argv = [*compiling.fill(java, solver), "-cp", str(folder), "Host"]
    return [*argv, classes.format(out=build.folder), build.main]


class WarmJvm(Resident):
    """Runs inputs in a shared JVM, and trusts only a right answer well within the limits."""

    def __init__(
        self,
        solver: Source,
        build: Build,
        workspace: Workspace,
        sharing: Sharing,
        flags: Sequence[str] = (),
    ) -> None:
        super().__init__(solver, build, workspace)
        self.source, self.workspace, self.sharing = solver, workspace, sharing
        self.fresh = Program(solver, build, workspace)
        self.argv: list[str] = []
        self.passes, self.flags = 0, flags

    def run(self, inputs: Sequence[Dice], stop: Stop) -> Iterator[Run]:
        for dice in inputs:
            # A short check, or a program that fails at once, would gain nothing.
            if self.passes < 2 or not self.sharing.trusted:
                (run,) = self.fresh.run([dice], stop)
            else:
                run = self._warm_or_fresh(dice, stop)
            self.passes += run.answer == self.sharing.right(dice)
            yield run

    def close(self) -> None:
        super().close()
        self.fresh.close()

    def _warm_or_fresh(self, dice: Dice, stop: Stop) -> Run:
        run = self.warm(dice, stop)
        doubtful = run.answer != self.sharing.right(dice) or run.seconds > self.limits.seconds / 4
        if not (doubtful or self.passes == 2 or index_of(dice) % SAMPLED == 0):
            self.sharing.taken.append(dice)
            return run
        (fresh,) = self.fresh.run([dice], stop)
        if fresh.answer != run.answer:
            self.sharing.trusted = False
        return fresh

    def warm(self, dice: Dice, stop: Stop, edits: str = "") -> Run:
        """Run one input in the shared JVM. A run with no answer does not record why."""
        if not self.argv:
            java, *rest = host_command(self.source, self.build, self.workspace, stop)
            self.argv = [java, *self.flags, *rest]
        if not self.process and self.start(self.argv, self.folder, stop).stdout.strip() != b"ready":
            self.close()
            return Run(dice, None, 0.0)
        reply = self.exchange(f"{spell(dice)}\t{edits}\n".encode(), 1, self.limits, stop).stdout
        if found := re.fullmatch(rb"([\d.E-]+) +(%s)\s+" % NUMBER.pattern, reply):
            return Run(dice, int(found[2]), float(found[1]), warm=True)
        if found := re.fullmatch(rb"([\d.E-]+) \?\s+", reply):
            return Run(dice, None, float(found[1]))
        self.close()
        return Run(dice, None, self.limits.seconds)
