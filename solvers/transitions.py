"""A precomputed square-by-die table, and one layer of positions per die.

A position is one integer: its low three bits count the pieces on the start, and every other
square has a bit of its own. A layer maps each position to the best score that reaches it.
"""

from collections.abc import Sequence

# A letter marks a square off the ring. In AHEAD, a corner's shortcut overrides the ring.
RING = [str(number) for number in range(0, 41, 2)]
TAIL = ["x25", "x30", "x35", "40"]
ROUTES = [RING, ["10", "a13", "a16", "a19", *TAIL], ["20", "b22", "b24", *TAIL]]
ROUTES += [["30", "c28", "c27", "c26", *TAIL]]
AHEAD = {square: route[i + 1 :] for route in ROUTES for i, square in enumerate(route)}
BIT = {square: 4 << i if i else 1 for i, square in enumerate(AHEAD)}

# TABLE[die][bit of a square] is the bit of the square reached and its score; the finish is (0, 0).
TABLE = {
    die: {
        BIT[square]: (BIT[ahead[die - 1]], int(ahead[die - 1].lstrip("abcx")))
        if die <= len(ahead)
        else (0, 0)
        for square, ahead in AHEAD.items()
    }
    for die in range(1, 6)
}


def solve(dice: Sequence[int]) -> int:
    layer = {4: 0}
    for die in dice:
        row = TABLE[die]
        following: dict[int, int] = {}
        for position, total in layer.items():
            movable = position & ~7 | (position & 7 > 0)
            while movable:
                source = movable & -movable
                movable -= source
                target, score = row[source]
                if not position & target:
                    after = position - source + target
                    if following.get(after, -1) < total + score:
                        following[after] = total + score
        layer = following
    return max(layer.values())
