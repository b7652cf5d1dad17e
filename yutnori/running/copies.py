"""Changed copies of a program, which an explanation runs in ways that a judge would not."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from oracle.dice import Dice
from yutnori.running import process
from yutnori.running.process import KEPT, Stop
from yutnori.running.programs import Program, lines, number_at
from yutnori.running.runs import Failure, Run, failure_of
from yutnori.running.workspace import empty

INPUT_FILE, OUTPUT_FILE = "input.txt", "output.txt"


class OwnWayProgram(Program):
    """Runs a program with its own input and output convention.

    It gets the dice in a file too. Its answer is read from all that it prints, whatever its exit
    status.
    """

    def run(self, inputs: Sequence[Dice], stop: Stop) -> Iterator[Run]:
        for dice in inputs:
            empty(self.folder)
            yield self.in_its_own_way(dice, stop)

    def in_its_own_way(self, dice: Dice, stop: Stop) -> Run:
        assert self.solver.own_way
        data, written = self.solver.own_way.before + lines([dice]), self.folder / OUTPUT_FILE
        (self.folder / INPUT_FILE).write_bytes(data)
        output = self.execute(data, stop, self.folder, clip=KEPT)
        printed = self.build.restore(output.stdout)
        if written.is_file() and written.stat().st_size < process.OUTPUT_LIMIT:
            printed += " " + self.build.restore(written.read_bytes())
        answer = number_at(printed, self.solver.own_way.place)
        if answer is None or output.breach:
            return self.failed(dice, output, failure_of(output) or Failure("silent"))
        return Run(dice, answer, output.seconds, printed=printed)


class SanitizedProgram(Program):
    """Runs a sanitized build, and keeps the sanitizers' output."""

    def run(self, inputs: Sequence[Dice], stop: Stop) -> Iterator[Run]:
        self.env["ASAN_OPTIONS"] = "detect_leaks=0"
        self.env["UBSAN_OPTIONS"] = "halt_on_error=1:print_stacktrace=1"
        for dice in inputs:
            output = self.spawn(lines([dice]), stop, merge=True)
            yield replace(self.read(dice, output), printed=self.build.restore(output.stdout))
