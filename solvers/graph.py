"""The board as adjacency lists, searched by recursion over the choice of piece.

The ring's 10, 20 and 30 have a second edge, which only the first step of a move may take.
Pieces are kept sorted, so that one cached result serves every order of the same pieces.
"""

from collections.abc import Sequence
from functools import cache

START, FINISH = 0, 21
SCORE = [*range(0, 41, 2), 0]
EDGES = [[square + 1] for square in range(FINISH)] + [[]]


def add_chain(numbers: list[int], end: int) -> int:
    """Add squares that lead to `end`, and return the first of them."""
    for number in reversed(numbers):
        SCORE.append(number)
        EDGES.append([end])
        end = len(EDGES) - 1
    return end


CENTRE = add_chain([25, 30, 35], end=20)
EDGES[5].append(add_chain([13, 16, 19], end=CENTRE))
EDGES[10].append(add_chain([22, 24], end=CENTRE))
EDGES[15].append(add_chain([28, 27, 26], end=CENTRE))


@cache
def walk(square: int, die: int) -> int:
    square = EDGES[square][-1]
    for _ in range(die - 1):
        if square != FINISH:
            square = EDGES[square][0]
    return square


def solve(dice: Sequence[int]) -> int:
    @cache
    def best(turn: int, pieces: tuple[int, ...]) -> int:
        result = 0
        for i, square in enumerate(pieces):
            if square == FINISH:
                continue
            target = walk(square, dice[turn])
            if target != FINISH and target in pieces:
                continue
            total = SCORE[target]
            if turn + 1 < len(dice):
                total += best(turn + 1, tuple(sorted((*pieces[:i], target, *pieces[i + 1 :]))))
            if total > result:
                result = total
        return result

    return best(0, (START,) * 4)
