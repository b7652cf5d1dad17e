"""A piece is its square's number and whether it is on the ring; a shortcut is a list of numbers.

The search is Dijkstra's. A move costs what it scores less than 40, so the first play to use
every die is the best one. A piece that finishes is dropped.
"""

from collections.abc import Sequence
from heapq import heappop, heappush

Piece = tuple[int, bool]

SHORTCUTS = {
    10: [13, 16, 19, 25, 30, 35, 40],
    20: [22, 24, 25, 30, 35, 40],
    30: [28, 27, 26, 25, 30, 35, 40],
}


def advance(piece: Piece, die: int) -> Piece | None:
    number, on_ring = piece
    ahead: Sequence[int]
    if not on_ring:
        lane = next(lane for lane in SHORTCUTS.values() if number in lane)
        ahead = lane[lane.index(number) + 1 :]
    elif number in SHORTCUTS:
        ahead, on_ring = SHORTCUTS[number], False
    else:
        ahead = range(number + 2, 41, 2)
    if die > len(ahead):
        return None
    # There is one 40, whichever way a piece came.
    return ahead[die - 1], on_ring or ahead[die - 1] == 40


def solve(dice: Sequence[int]) -> int:
    queue: list[tuple[int, int, tuple[Piece, ...]]] = [(0, 0, ((0, True),) * 4)]
    settled = set()
    while True:
        cost, used, pieces = heappop(queue)
        if used == len(dice):
            return 40 * used - cost
        if (used, pieces) in settled:
            continue
        settled.add((used, pieces))
        for piece in set(pieces):
            rest = list(pieces)
            rest.remove(piece)
            moved = advance(piece, dice[used])
            if moved is None:
                heappush(queue, (cost + 40, used + 1, tuple(rest)))
            elif moved not in rest:
                heappush(queue, (cost + 40 - moved[0], used + 1, tuple(sorted([*rest, moved]))))
