"""Progress reporting for a check.

The base class is silent; the command line has one that prints.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from texts.words import Message

Advance = Callable[[int], object]  # Counts steps.
Label = str | Message


class Progress:
    def tell(self, said: Message) -> None:
        pass

    def bar(
        self, label: Label, total: int | None = None, done: int = 0, *, is_even: bool = False
    ) -> AbstractContextManager[Advance]:
        """Show that some work is going on.

        The time left is estimated only if the work `is_even`: its steps cost about the same, and
        all are expected to run. A check ends at a failure or with its budget, so it has none.
        """
        return nullcontext(lambda _: None)


SILENT = Progress()
