"""Cut a list down to the items that matter, as Zeller's delta debugging does."""

from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")


def reduced(items: Sequence[T], are_enough: Callable[[list[T]], bool]) -> list[T]:
    """Drop ever smaller runs of items, until the rest are not enough without any one of them."""
    kept, size = list(items), max(len(items) // 2, 1)
    while True:
        start, count_before = 0, len(kept)
        while start < len(kept):
            fewer = kept[:start] + kept[start + size :]
            if are_enough(fewer):
                kept = fewer
            else:
                start += size
        if size == 1 and len(kept) == count_before:
            return kept
        size = max(size // 2, 1)
