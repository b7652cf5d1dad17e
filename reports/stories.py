"""Each fault as one story on one input: the rule, the move that goes wrong, and the line."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from oracle.dice import INPUT_COUNT, Dice, spell
from oracle.mistakes import Mistake
from oracle.replay import Objection
from oracle.rules import Move
from oracle.search import best_play
from reports import names, plays
from reports.blocks import Block, Cell, Code, Paragraph
from reports.explanations import Departure, Explanation, Lead, Part, Scene, Side
from reports.findings import Discrepancy, Result
from texts.words import Message, Words, message

AROUND = 80  # The characters of a line that are shown on either side of an entry.


class Story(NamedTuple):
    part: Part | None  # None for a fault that has no name.
    seen: Departure | None
    leads: Sequence[Lead]
    example: Discrepancy | None

    @property
    def scene(self) -> Scene | None:
        return self.part.scene if self.part else None

    @property
    def scene_was_seen(self) -> bool:
        return bool(self.scene and self.seen and self.seen.dice == self.scene.dice)


def stories(result: Result) -> list[Story]:
    """Return one for each fault. The one with the simplest counterexample comes first."""
    parts = {named.id: named for named in result.explanation.parts} if result.explanation else {}
    seen = (
        {departing.mistake: departing for departing in result.trace.departures}
        if result.trace
        else {}
    )
    failing = {failed.dice: failed for failed in result.discrepancies if failed.actual is not None}
    found = []
    for id in dict.fromkeys([*parts, *seen, *(lead.mistake for lead in result.leads)]):
        part, departure = parts.get(id or ""), seen.get(id)
        leads = [lead for lead in result.leads if lead.mistake == id]
        if departure and not leads:
            leads = [Lead(line.number or 0, line.text, 0, 0) for line in departure.shown]
        shown = (part.scene if part else None) or departure
        found.append(Story(part, departure, leads, failing.get(shown.dice) if shown else None))
    order = [*failing.values(), None]
    return sorted(found, key=lambda story: order.index(story.example))


def counterexample(result: Result) -> Discrepancy | None:
    """Return the input that the report is about: that of its first story, for a wrong answer."""
    first = next((story.example for story in stories(result)), None)
    return first if first and result.verdict == "wrong" else result.simplest_failure


def _does(move: Move, against: Objection, marked: Side) -> Message:
    """Say what the mistaken rules do at a move of the mistaken play, or of the right one."""
    own, right = (move.to, move.score), (against.to or move.to, against.score or 0)
    reason: str = against.reason
    if marked == "right":
        own, right = right, own
        reason = reason if reason in ("landing", "score", "die") else "missed"
    squares = {"origin": move.origin, "to": own[0], "right_to": right[0]}
    said = {name: names.square(square) for name, square in squares.items()}
    return message(f"does-{reason}", die=move.die, score=own[1], right_score=right[1], **said)


def _sum(scores: Sequence[int]) -> str:
    return " + ".join(map(str, scores))


def _move(story: Story, say: Words) -> Iterator[str]:
    """A trace holds only scores. Without a mistake to infer moves from, only those are told."""
    scene, seen = story.scene, story.seen
    if scene and (against := scene.objection):
        move = (scene.right if scene.marked == "right" else scene.mistaken)[against.move - 1]
        id = "move-seen" if story.scene_was_seen else "move-inferred"
        yield say(id, move=against.move, does=_does(move, against, scene.marked))
        if not scene.mistaken:
            yield say("no-complete-play")
    elif seen and seen.kind == "missed":
        does = _does(seen.play[-1], Objection(len(seen.play), "refused"), "right")
        yield say("move-seen", move=len(seen.play), does=does)
        if seen.cut_off and not story.part:
            yield say("cut-off")
    elif seen:
        yield say("illegal-scores", scores=_sum([move.score for move in seen.play if move.score]))


def _mistake(story: Story, told: Explanation | None, say: Words) -> Iterator[str]:
    """Yield what the program does, and then the rule that this breaks."""
    if story.part:
        id = "your-program" if told and told.exact else "your-program-perhaps"
        yield Cell(say(id, mistake=names.mistake(story.part.made)), tone="rule")
        yield say.of(names.rule(story.part.made))
    elif told:
        yield Cell(say("another-fault"), tone="rule")


def _line_of(lead: Lead) -> str:
    """Return a lead's line, or enough of a long one, with its suspect entry marked."""
    if not lead.entry:
        return _shortened(lead.text, 2 * AROUND)
    start, end = lead.entry
    before, after = lead.text[:start], lead.text[end:]
    before = "... " + before[-AROUND:] if len(before) > AROUND else before
    return f"{before}>>{lead.text[start:end]}<<{_shortened(after, AROUND)}"


def _shortened(text: str, most: int) -> str:
    return text[:most] + " ..." if len(text) > most else text


def _lead(lead: Lead, anchor: str, say: Words) -> Iterator[Block]:
    id = "lead-entry" if lead.entry else "lead-sure" if lead.sure else f"lead-{lead.kind}"
    yield Paragraph([Cell(say(id, line=str(lead.line)), link=f"#{anchor}-line-{lead.line}")])
    yield Code(f"{lead.line:>4} | {_line_of(lead)}", margin="")
    if lead.names:
        yield Paragraph([say("lead-names", count=len(lead.names), names=", ".join(lead.names))])


def _plays(story: Story, say: Words) -> Iterator[Block]:
    if story.scene:
        title = "play-own" if story.scene_was_seen else "play-mistaken"
        yield from plays.of_a_scene(story.scene, title, say)
    elif seen := story.seen:
        marked = len(seen.play) if seen.whole else None
        yield from plays.right_alone(seen.whole or best_play(seen.dice), marked, say)
        if seen.scores:
            yield Paragraph([say("own-scores", scores=_sum(seen.scores), total=sum(seen.scores))])


def told(
    story: Story, result: Result, above: Dice | None, anchor: str, say: Words, *, detailed: bool
) -> Iterator[Block]:
    """`above` is the input that the report has shown already."""
    lines, example = list(_mistake(story, result.explanation, say)), story.example
    if example and example.dice != above:
        got, expected = str(example.actual), example.expected
        lines.append(say("own-example", dice=spell(example.dice), got=got, expected=expected))
    elif not example and (shown := story.scene or story.seen):
        lines.append(say("scene", dice=spell(shown.dice)))
    lines += _move(story, say)
    if lines:
        yield Paragraph(lines)
    if story.leads:
        yield from _lead(story.leads[0], anchor, say)
    if detailed:
        yield from _plays(story, say)


def evidence(found: Explanation, say: Words) -> Iterator[str]:
    """Yield what an explanation rests on."""
    if found.exact:
        yield say("rests-on")
    else:
        yield say("explains-part" if found.explained < found.wrong_answers else "explains-untested")
    if found.wrong_inputs is not None:
        yield say("how-rare", count=found.wrong_inputs, inputs=INPUT_COUNT)
    for id in (id for part in found.parts for id in part.same_as):
        yield say("same-as", mistake=names.mistake(Mistake.parse(id)))
