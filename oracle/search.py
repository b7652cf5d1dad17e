"""Find the best score and a best play for one input, under any rules but a faulty search."""

from collections.abc import Sequence

from oracle.board import START, Square, real
from oracle.rules import RULES, Move, Play, Rules

Position = tuple[Square, ...]
# The best score that reaches a position, the position before it, and the move between them.
Trail = tuple[int, Position, Square, Square, bool]


def _layers(dice: Sequence[int], rules: Rules) -> list[dict[Position, Trail]]:
    rules.ensure_every_play_is_tried()
    layers: list[dict[Position, Trail]] = [{(START,) * rules.pieces: (0, (), START, START, False)}]
    for die in dice[: rules.dice_used]:
        layer: dict[Position, Trail] = {}
        for position, trail in layers[-1].items():
            so_far = trail[0]
            for i, square in enumerate(position):
                if i and square == position[i - 1]:
                    continue
                others = position[:i] + position[i + 1 :]
                blocked = True
                for to, score, blockers in rules.options[square, die]:
                    if blockers.isdisjoint(others):
                        blocked = False
                        after = tuple(sorted((*others, to)))
                        if after not in layer or layer[after][0] < so_far + score:
                            layer[after] = so_far + score, position, square, to, False
                if rules.may_pass and rules.allows_pass(square, blocked):
                    stayed = so_far + rules.pass_score(square)
                    if position not in layer or layer[position][0] < stayed:
                        layer[position] = stayed, position, square, square, True
        layers.append(layer)
    return layers


def best_score(dice: Sequence[int], rules: Rules = RULES) -> int:
    """Return the highest total, or 0 if mistaken rules leave no way to use every die."""
    return max((trail[0] for trail in _layers(dice, rules)[-1].values()), default=0)


def best_play(dice: Sequence[int], rules: Rules = RULES) -> Play:
    """Return a play with the highest total, or an empty play if there is none."""
    layers = _layers(dice, rules)
    if not layers[-1]:
        return ()
    position = max(layers[-1], key=lambda end: layers[-1][end][0])
    trails = []
    for layer in reversed(layers[1:]):
        trails.append(layer[position])
        position = layer[position][1]

    pieces, play, before = [START] * rules.pieces, [], 0
    for die, (so_far, _, origin, to, passes) in zip(dice, reversed(trails), strict=False):
        piece = pieces.index(origin)
        pieces[piece] = to
        play.append(Move(die, piece + 1, real(origin), real(to), so_far - before, passes))
        before = so_far
    return tuple(play)
