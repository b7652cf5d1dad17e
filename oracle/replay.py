"""Check a play move by move, with no search."""

from dataclasses import dataclass
from typing import Literal

from oracle.board import FINISH, START, Square, real
from oracle.rules import RULES, Play, Rules

Reason = Literal["finished", "blocked", "refused", "pass", "piece", "die", "landing", "score"]


@dataclass(frozen=True)
class Objection:
    """The first move (counted from 1) that the rules would not make as it stands.

    For "landing" and "score", `to` and `score` are what the rules give instead.
    Every other reason makes the move illegal.
    """

    move: int
    reason: Reason
    to: Square | None = None
    score: int | None = None


def replay(play: Play, rules: Rules = RULES) -> Objection | None:
    rules.ensure_every_play_is_tried()
    pieces = dict.fromkeys(range(1, rules.pieces + 1), START)
    for turn, move in enumerate(play, 1):
        if turn > rules.dice_used:
            return Objection(turn, "die")
        square = pieces.pop(move.piece, None)
        if square is None or real(square) != move.origin:
            return Objection(turn, "piece")
        options = rules.open_options(square, move.die, pieces.values())
        if move.passes:
            if not rules.allows_pass(square, blocked=not options):
                return Objection(turn, "finished" if real(square) == FINISH else "pass")
            if (move.to, move.score) != (move.origin, rules.pass_score(square)):
                return Objection(turn, "score", move.origin, rules.pass_score(square))
            pieces[move.piece] = square
            continue
        if not options:
            if rules.options[square, move.die]:
                return Objection(turn, "blocked")
            return Objection(turn, "finished" if real(square) == FINISH else "refused")
        to, score, _ = next(
            (option for option in options if real(option.to) == move.to), options[0]
        )
        if real(to) != move.to:
            return Objection(turn, "landing", real(to), score)
        if score != move.score:
            return Objection(turn, "score", real(to), score)
        pieces[move.piece] = to
    return None
