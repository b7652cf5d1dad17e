"""A program's own plays that depart from the rules, as blocks."""

from collections.abc import Iterator

from oracle.dice import spell
from oracle.mistakes import Mistake
from oracle.replay import replay
from oracle.rules import Move
from reports import names, plays
from reports.blocks import Block, Code, Paragraph, Shown
from reports.findings import Departure, Line
from reports.words import Message, Words, message


def _goes(move: Move) -> Message:
    ends = {"origin": names.square(move.origin), "to": names.square(move.to)}
    return message("stays" if move.passes else "goes", piece=names.piece(move.piece), **ends)


def _only_scores_are_known(found: Departure) -> bool:
    """Without a mistake of the rules to infer them from, an illegal play's moves are a guess."""
    named = found.mistake and Mistake.parse(found.mistake).family != "searches"
    return found.kind == "illegal" and not named


def _what_happens(found: Departure) -> tuple[int, Message]:
    """The number of the move that departs, and the sentence that tells of it."""
    against, dice = replay(found.play), spell(found.dice)
    turn = against.move if against else len(found.play)
    move = found.play[turn - 1]
    if found.kind == "missed":
        return turn, message("departure-missed-move", dice=dice, move=turn, goes=_goes(move))
    if not against or _only_scores_are_known(found):
        scores = ", ".join(str(each.score) for each in found.play if each.score)
        return turn, message("departure-scores", dice=dice, scores=scores)
    reason = plays.reason(move, against)
    return turn, message("departure-move", dice=dice, move=turn, goes=_goes(move), reason=reason)


def headline(found: Departure) -> Message:
    if found.kind == "illegal":
        return message("departure-illegal", line=str(found.line))
    id = "departure-cut-off" if found.cut_off else "departure-missed"
    return message(f"{id}-at", line=str(found.line)) if found.line else message(id)


def source(lines: tuple[Line, ...]) -> Code:
    return Code("\n".join(f"{line.number:>4} | {line.text}" for line in lines), margin="")


def shown(found: Departure, named: bool, say: Words) -> Iterator[Block]:
    """With `named`, it begins with the mistake that accounts for it."""
    turn, happens = _what_happens(found)
    lines = [say.of(headline(found)), say.of(happens)]
    if named and found.mistake:
        lines.insert(0, names.sentence(say.of(names.mistake(Mistake.parse(found.mistake)))))
    if found.kind == "missed" and found.is_best and not found.mistake:
        lines.append(say("best-play-lost"))
    yield Paragraph(
        [*lines, say("look-at-lines", count=len(found.shown))] if found.shown else lines
    )
    if found.shown:
        yield source(found.shown)
    if not _only_scores_are_known(found):
        yield plays.alone(Shown(say(f"play-{found.kind}"), found.play, turn, found.shown), say)
