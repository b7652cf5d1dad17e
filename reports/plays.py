"""Plays as tables."""

from itertools import zip_longest

from oracle.replay import Objection
from oracle.rules import Move, Play, total
from reports import names
from reports.blocks import Plays, Shown, Table
from reports.findings import Scene
from reports.words import Message, Words, message


def describe(move: Move, say: Words) -> str:
    return say(
        "move-passes" if move.passes else "move",
        piece=names.piece(move.piece),
        origin=names.square(move.origin, "cell"),
        to=names.square(move.to, "cell"),
        score=move.score,
    )


def one_play(play: Play, say: Words) -> Table:
    columns = ("move", "die", "piece", "from", "to", "score", "total")
    rows = [
        [
            *map(str, (turn, move.die, names.piece(move.piece))),
            *(say.of(names.square(square, "cell")) for square in (move.origin, move.to)),
            *map(str, (move.score, total(play[:turn]))),
        ]
        for turn, move in enumerate(play, 1)
    ]
    return Table([say(f"column-{name}") for name in columns], rows, "rrlllrr")


def side_by_side(right: Play, scene: Scene | None, say: Words) -> Plays:
    sides = {"right": right} | ({"mistaken": scene.mistaken} if scene and scene.mistaken else {})
    marked: dict[str, int] = {}
    if scene and scene.objection:
        marked[scene.marked] = scene.objection.move
    shown = [
        Shown(say(f"play-{side}", score=total(play)), play, marked.get(side))
        for side, play in sides.items()
    ]
    return _table(shown, say)


def alone(shown: Shown, say: Words) -> Plays:
    return _table([shown], say)


def _table(shown: list[Shown], say: Words) -> Plays:
    rows = []
    for turn, moves in enumerate(zip_longest(*(each.play for each in shown)), 1):
        cells = [
            (describe(move, say) if move else say("die-unused"))
            + ("  <<" if each.marked == turn else "")
            for move, each in zip(moves, shown, strict=True)
        ]
        rows.append([str(turn), str(moves[0].die), *cells])
    header = [say("column-move"), say("column-die"), *(each.title for each in shown)]
    return Plays(header, rows, "rr" + "l" * len(shown), shown)


def reason(move: Move, against: Objection) -> Message:
    return message(
        f"objection-{against.reason}",
        piece=names.piece(move.piece),
        to=names.square(move.to),
        score=move.score,
        other_to=names.square(against.to or move.to),
        other_score=against.score or 0,
    )


def objection(scene: Scene, say: Words) -> str | None:
    """Why the marked move matters."""
    if not (against := scene.objection):
        return None
    move = (scene.right if scene.marked == "right" else scene.mistaken)[against.move - 1]
    kind = "differs" if against.reason in ("landing", "score") else "illegal"
    return say(f"{scene.marked}-{kind}", move=against.move, reason=reason(move, against))
