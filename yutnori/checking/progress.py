"""Progress reporting for a check.

The base class is silent; the command line has one that prints.
"""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from reports.words import Message, message

Advance = Callable[[int], object]  # Counts steps.
Label = str | Message
Left = Callable[[], float]


class Progress:
    def tell(self, said: Message) -> None:
        pass

    def bar(
        self, label: Label, total: int, done: int = 0, left: Left = lambda: math.inf
    ) -> AbstractContextManager[Advance]:
        """Open a progress bar. `left` returns the seconds until the budget ends the work."""
        return nullcontext(lambda _: None)


class Stage(Progress):
    """Shows only bars, and names the stage in them."""

    def __init__(self, shown: Progress, id: str) -> None:
        self._shown, self._id = shown, id

    def bar(
        self, label: Label, total: int, done: int = 0, left: Left = lambda: math.inf
    ) -> AbstractContextManager[Advance]:
        return self._shown.bar(message(self._id, name=label), total, done, left)


SILENT = Progress()


def clock(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
