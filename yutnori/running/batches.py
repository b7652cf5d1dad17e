"""Programs that answer one line after another, for --batch."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from oracle.dice import Dice
from yutnori.running.process import Stop
from yutnori.running.programs import Program, lines
from yutnori.running.runs import NUMBER, Failure, Run, failure_of

FIRST_BATCH = 16  # Inputs. Few enough that a slow program stays within one run's limits.


class BatchProgram(Program):
    """Runs a program with many inputs for each process.

    Buffered output hides which input is being worked on. So a whole batch gets the limits of one
    run, batches grow only while they stay far below them, and a failed one is run input by input.
    """

    size = FIRST_BATCH

    def run(self, inputs: Sequence[Dice], stop: Stop) -> Iterator[Run]:
        while inputs:
            batch, inputs = inputs[: self.size], inputs[self.size :]
            yield from self._batch(batch, stop)

    def _batch(self, batch: Sequence[Dice], stop: Stop) -> Iterator[Run]:
        output = self.spawn(lines(batch), stop)
        answers, failure = output.stdout.split(), failure_of(output)
        if not failure and len(answers) == len(batch) and all(map(NUMBER.fullmatch, answers)):
            if len(batch) == self.size and output.seconds < self.limits.seconds / 8:
                self.size *= 4
            share = output.seconds / len(batch)
            for dice, answer in zip(batch, answers, strict=True):
                yield Run(dice, int(answer), share, unread=bool(output.unread))
            return
        if len(batch) == 1:
            yield self.read(batch[0], output)
            return
        # Exceeding a limit may be due to the batch's size alone.
        if explained := bool(failure and failure.exceeded_a_limit):
            self.size = max(1, len(batch) // 4)
        for position, run in enumerate(super().run(batch, stop), 1):
            explained |= run.failure is not None
            if position == len(batch) and not explained:
                failure = replace(failure or Failure("count", len(answers)), batch=len(batch))
                run = self.failed(run.dice, output, failure)
            yield run
