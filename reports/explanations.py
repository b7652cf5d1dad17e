"""An explanation, and a patch, as blocks."""

from collections.abc import Iterator, Sequence

from oracle.dice import INPUTS, Dice, spell
from oracle.mistakes import Mistake
from reports import names, plays
from reports.blocks import Block, Cell, Diff, Heading, Paragraph, Table
from reports.findings import Explanation, Lead, Part, Patch, Result
from reports.words import Words, visible

SCENES = 3


def summary(part: Part, say: Words) -> str:
    return names.sentence(say.of(names.mistake(part.made)))


def headlines(result: Result, say: Words) -> list[str]:
    told = result.explanation
    if not told or result.patch:  # A patch's heading names them.
        return []
    if told.exact:
        return [summary(part, say) for part in told.parts]
    return [names.sentence(say("perhaps", mistake=names.mistake(part.made))) for part in told.parts]


def _alike(part: Part, say: Words) -> list[str]:
    return [say("same-as", mistake=names.mistake(Mistake.parse(id))) for id in part.same_as]


def explanation(told: Explanation, known: bool, say: Words) -> Paragraph:
    parts, counts = told.parts, {"explained": told.explained, "wrong": told.wrong_answers}
    if told.exact and len(parts) == 1:
        mistake = names.mistake(parts[0].made)
        lines = [
            say("matches-one" if known else "fits-one", mistake=mistake),
            *_alike(parts[0], say),
        ]
    else:
        opening = "fits-unconfirmed" if told.explained == told.wrong_answers else "fits-partly"
        lines = [say("fits-several", count=len(parts)) if told.exact else say(opening, **counts)]
        for i, part in enumerate(parts, 1):
            lines += [f"({i}) {summary(part, say)}", *(f"    {each}" for each in _alike(part, say))]
    if told.wrong_inputs is not None:
        lines.append(say("how-rare", count=told.wrong_inputs, inputs=INPUTS))
    if told.exact and told.wrong_answers:
        lines.append(say("rests-on", wrong=told.wrong_answers, right=told.right_answers))
    lines += dict.fromkeys(say.of(names.look_for(part.made)) for part in parts)
    return Paragraph(lines + [say("more-to-find")] * (told.explained < told.wrong_answers))


def scenes(told: Explanation, shown_above: Dice | None, say: Words) -> Iterator[Block]:
    for i, part in enumerate(told.parts[:SCENES], 1):
        if scene := part.scene:
            lines, dice = [], spell(scene.dice)
            if len(told.parts) > 1:
                lines.append(say("scene-of", part=i, dice=dice))
            elif scene.dice != shown_above:
                lines.append(say("scene", dice=dice))
            lines += [] if scene.mistaken else [say("no-complete-play")]
            yield Paragraph([*lines, *filter(None, [plays.objection(scene, say)])])
            yield plays.side_by_side(scene.right, scene, say)


def patch(result: Result, found: Patch, say: Words) -> Iterator[Block]:
    told = result.explanation
    said = [summary(part, say) for part in told.parts] if told and told.exact else []
    where = f"{visible(result.name)}:{','.join(map(str, found.lines))}"
    yield Heading(f"{where}  {' '.join(said) or say('patch-heading')}")
    rows, last = [], None
    for line in found.shown:
        if line.number and last and line.number > last + 1:
            rows.append("   ...")
        rows.append(f"{line.number or '':>3} {line.sign} {line.text.expandtabs(4)}".rstrip())
        last = line.number or last
    yield Diff("\n".join(rows), margin="", shown=found.shown, patched=found.text)
    if found.saved is None:
        yield Paragraph([say("patch-agrees", count=found.inputs)])
    else:
        yield Paragraph([say("patch-saved", count=found.inputs, path=found.saved)])


def leads(found: Sequence[Lead], say: Words) -> Iterator[Block]:
    if not found[0].tried:
        yield Paragraph([say("leads-traced", lines=", ".join(str(each.line) for each in found))])
        return
    yield Paragraph([say("leads")])
    rows = [
        [str(each.line), f"{each.mended} / {each.tried}", Cell(visible(each.text), tone="wraps")]
        for each in found
    ]
    yield Table([say(f"column-{name}") for name in ("line", "mended", "source")], rows, "rrl")
