"""What the harness says while it works, on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread

from texts.words import Message, Words, message
from yutnori.checking.progress import Advance, Label, Progress

# In seconds. A log keeps every line, so it gets few.
REDRAW_EVERY = 0.2
LOG_FIRST = 10
LOG_EVERY = 60


def clock(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def status(
    label: Label, done: int, total: int | None, so_far: float, left: float | None
) -> Message:
    if total is None:
        return message("progress-stage", name=label, time=clock(so_far))
    said = message("progress-count", name=label, done=done, total=total, time=clock(so_far))
    return said if left is None else message("progress-left", status=said, left=clock(left))


@contextmanager
def _repeating(action: Callable[[], object]) -> Iterator[None]:
    """Call the action again and again, so that the time moves on while no run ends."""
    over = Event()

    def repeat() -> None:
        while not over.wait(REDRAW_EVERY):
            action()

    thread = Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join()


class Shown(Progress):
    def __init__(self, say: Words) -> None:
        self.say, self.on_terminal = say, sys.stderr.isatty()
        self._started = time.monotonic()
        self._next_line = self._started + LOG_FIRST

    def tell(self, said: Message) -> None:
        if self.on_terminal:
            from tqdm import tqdm

            tqdm.write(self.say.of(said), file=sys.stderr)
        else:
            print(self.say.of(said) + "\n", end="", file=sys.stderr, flush=True)

    @contextmanager
    def bar(
        self, label: Label, total: int | None = None, done: int = 0, *, is_even: bool = False
    ) -> Iterator[Advance]:
        """Show a bar on a terminal. Elsewhere, print a line after 10 s and then each minute."""
        opened, steps = time.monotonic(), 0

        def advance(count: int) -> None:
            nonlocal steps
            steps += count

        def current() -> Message:
            now, left = time.monotonic(), None
            if is_even and total and steps:
                left = (now - opened) / steps * (total - done - steps)
            return status(label, done + steps, total, now - self._started, left)

        if not self.on_terminal:
            with _repeating(lambda: self._log_when_due(current)):
                yield advance
            return

        from tqdm import tqdm

        form = "{desc} |{bar}|" if total else "{desc}"
        with tqdm(desc=self.say.of(current()), total=total, leave=False, bar_format=form) as bar:

            def redraw() -> None:
                bar.n = min(done + steps, total or 0)
                bar.set_description_str(self.say.of(current()))

            with _repeating(redraw):
                yield advance

    def _log_when_due(self, current: Callable[[], Message]) -> None:
        if time.monotonic() >= self._next_line:
            self._next_line = time.monotonic() + LOG_EVERY
            self.tell(current())
