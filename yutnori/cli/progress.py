"""What the harness says while it works, on standard error."""

import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from reports.words import Message, Words, message, visible
from yutnori.checking.progress import Label, Left, Progress, clock

LOG_FIRST, LOG_EVERY = 10, 60  # Seconds.


class Shown(Progress):
    def __init__(self, say: Words) -> None:
        self.say, self.on_terminal = say, sys.stderr.isatty()

    def tell(self, said: Message) -> None:
        if self.on_terminal:
            from tqdm import tqdm

            tqdm.write(self.say.of(said), file=sys.stderr)
        else:
            print(self.say.of(said) + "\n", end="", file=sys.stderr, flush=True)

    @contextmanager
    def bar(
        self, label: Label, total: int, done: int = 0, left: Left = lambda: math.inf
    ) -> Iterator[Callable[[int], object]]:
        """Show a bar on a terminal. Elsewhere, print a line after 10 s and then each minute."""
        if self.on_terminal:
            from tqdm import tqdm

            name = self.say.of(label) if isinstance(label, Message) else visible(label)
            # tqdm's estimate of the time left ignores the budget.
            form = None if left() == math.inf else "{l_bar}{bar}| {n_fmt}/{total_fmt} [{elapsed}]"
            with tqdm(
                desc=name,
                total=total,
                initial=done,
                leave=False,
                smoothing=0,
                unit="",
                bar_format=form,
            ) as bar:
                yield bar.update
            return
        started, steps = time.monotonic(), 0
        told = started + LOG_FIRST - LOG_EVERY

        def advance(count: int) -> None:
            nonlocal steps, told
            steps += count
            if (now := time.monotonic()) - told > LOG_EVERY and steps:
                told, needed = now, (now - started) / steps * (total - done - steps)
                more = clock(max(min(needed, left()), 0))
                self.tell(
                    message("progress", name=label, done=done + steps, total=total, left=more)
                )

        yield advance
