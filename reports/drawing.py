"""Where the squares, arrows and pieces lie in the picture of the board."""

import math
from typing import Any

from oracle.board import FINISH, FORTY, LANES, NEXT, RING, SHORTCUTS, START, Square
from oracle.rules import total
from reports import names, plays
from reports.blocks import Shown
from texts.words import Words

Point = tuple[float, float]

RADIUS, SQUARE, PIECE = 200, 16, 10  # The radii of the ring, a square and a piece.
BOX = 46, 16  # Half the width and height of the start and the finish.


def _spread(squares: tuple[Square, ...], end: Point) -> dict[Square, Point]:
    """Space the squares evenly between `end` and the centre, with the first nearest to `end`."""
    shares = [1 - step / (len(squares) + 1) for step in range(1, len(squares) + 1)]
    return {square: (end[0] * at, end[1] * at) for square, at in zip(squares, shares, strict=True)}


def _places() -> dict[Square, Point]:
    places: dict[Square, Point] = {START: (-110, -256), FINISH: (0, -256), "inner-25": (0, 0)}
    for step, square in enumerate(RING, 1):
        angle = step * math.tau / len(RING)
        places[square] = -RADIUS * math.sin(angle), -RADIUS * math.cos(angle)
    for corner, lane in LANES.items():
        places |= _spread(lane, places[corner])
    places |= _spread(("inner-35", "inner-30"), places[FORTY])
    return {square: (round(x, 1), round(y, 1)) for square, (x, y) in places.items()}


PLACES = _places()


def _arrow(origin: Square, to: Square) -> str:
    (x1, y1), (x2, y2) = PLACES[origin], PLACES[to]
    length = math.dist((x1, y1), (x2, y2))
    dx, dy = (x2 - x1) / length, (y2 - y1) / length
    tail, head = SQUARE + (4 if origin == START else 1), SQUARE + 2
    return f"M{x1 + dx * tail:.1f} {y1 + dy * tail:.1f}L{x2 - dx * head:.1f} {y2 - dy * head:.1f}"


ARROWS = {
    "ring": [_arrow(*pair) for pair in NEXT.items()],
    "shortcut": [_arrow(*pair) for pair in SHORTCUTS.items()],
}


def _beside(square: Square, rank: int, count: int) -> Point:
    """Return where to draw one of `count` pieces: beside its square, to keep the number visible."""
    (x, y), gap = PLACES[square], SQUARE + PIECE + 1
    centred = (2 * PIECE + 1) * (rank - (count - 1) / 2)
    if square in (START, FINISH):
        return x + centred, y - gap
    if square in (FORTY, "inner-25"):  # Arrows meet here from all sides but the corners.
        away = 19 + 15 * (rank // 4)
        return x + away * (-1 if rank % 2 else 1), y + away * (1 if rank % 4 > 1 else -1)
    if square in RING:
        dx, dy = x / RADIUS, y / RADIUS
        return x + dx * gap - dy * centred, y + dy * gap + dx * centred
    return (x + gap, y + centred) if x == 0 else (x + centred, y + gap)


def piece_places(squares: list[Square]) -> list[Point]:
    places = [
        _beside(square, squares[:i].count(square), squares.count(square))
        for i, square in enumerate(squares)
    ]
    return [(round(x, 1), round(y, 1)) for x, y in places]


def frames(shown: Shown, say: Words) -> list[dict[str, Any]]:
    """Return the picture before the first move and after each move."""
    squares = [START] * max([4, *(move.piece for move in shown.play)])
    result: list[dict[str, Any]] = [{"pieces": piece_places(squares), "text": say("frame-start")}]
    for turn, move in enumerate(shown.play, 1):
        squares[move.piece - 1] = move.to
        score = total(shown.play[:turn])
        result.append(
            {
                "pieces": piece_places(squares),
                "moved": names.piece(move.piece),
                "origin": move.origin,
                "to": move.to,
                "text": say("frame", die=move.die, move=plays.describe(move, say), total=score),
            }
        )
    return result
