"""An input is ten dice. Its index is its place in lexicographic order."""

from collections.abc import Sequence

Dice = tuple[int, ...]

FACES = (1, 2, 3, 4, 5)
LENGTH = 10
INPUT_COUNT: int = len(FACES) ** LENGTH

SAMPLES: tuple[Dice, ...] = (
    (1, 2, 3, 4, 1, 2, 3, 4, 1, 2),
    (1, 1, 1, 1, 1, 1, 1, 1, 1, 1),
    (5, 1, 2, 3, 4, 5, 5, 3, 2, 4),
    (5, 5, 5, 5, 5, 5, 5, 5, 5, 5),
)

_PLACES = [5**power for power in reversed(range(LENGTH))]


def index_of(dice: Sequence[int]) -> int:
    index = 0
    for die in dice:
        index = index * 5 + die - 1
    return index


def dice_at(index: int) -> Dice:
    return tuple([index // place % 5 + 1 for place in _PLACES])


def beginning_with(prefix: Sequence[int]) -> range:
    """Return the indexes of the inputs that begin with these dice."""
    size = 5 ** (LENGTH - len(prefix))
    return range(index_of(prefix) * size, (index_of(prefix) + 1) * size)


def simplicity(dice: Dice) -> tuple[int, Dice]:
    """Return the one sort key for "simpler": lowest sum, then lexicographic order."""
    return sum(dice), dice


def spell(dice: Sequence[int]) -> str:
    return " ".join(map(str, dice))
