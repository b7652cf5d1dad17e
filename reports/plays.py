"""Plays as tables."""

from collections.abc import Iterator
from itertools import zip_longest

from oracle.replay import replay
from oracle.rules import Move, Play, total
from reports import names
from reports.blocks import Block, Paragraph, Plays, Shown, Table
from reports.explanations import Scene
from texts.words import Words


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


def of_a_scene(scene: Scene, title: str, say: Words) -> Iterator[Block]:
    """Yield the right play beside the mistaken one, which gets this title."""
    marked = {scene.marked: scene.objection.move} if scene.objection else {}
    # Where the program makes that same move in a wrong way, its own move is the one to mark.
    if (
        "right" in marked
        and (own_fault := replay(scene.mistaken))
        and own_fault.move == marked["right"]
    ):
        marked = {"mistaken": own_fault.move}
    shown = [Shown(say("play-right", score=total(scene.right)), scene.right, marked.get("right"))]
    if own := scene.mistaken:
        shown.append(Shown(say(title, score=total(own)), own, marked.get("mistaken"), False))
    yield _table(shown, say)
    if marked:
        legend = say("plays-legend-missed" if "right" in marked else "plays-legend")
        yield Paragraph([legend, say("plays-inferred")] if title == "play-own" else [legend])


def right_alone(play: Play, marked: int | None, say: Words) -> Iterator[Block]:
    yield _table([Shown(say("play-right", score=total(play)), play, marked)], say)
    if marked:
        yield Paragraph([say("plays-legend-missed")])


def _table(shown: list[Shown], say: Words) -> Plays:
    rows = []
    for turn, moves in enumerate(zip_longest(*(side.play for side in shown)), 1):
        cells = [
            (describe(move, say) if move else say("die-unused"))
            + ("  <<" if side.marked == turn else "")
            for move, side in zip(moves, shown, strict=True)
        ]
        rows.append([str(turn), str(moves[0].die), *cells])
    header = [say("column-move"), say("column-die"), *(side.title for side in shown)]
    return Plays(header, rows, "rr" + "l" * len(shown), shown)
