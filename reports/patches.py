"""A patch, or a change that fixes only a part, as blocks."""

from collections.abc import Iterator

from oracle.dice import spell
from reports import stories
from reports.blocks import Block, Diff, Heading, Paragraph
from reports.findings import Partial, Patch, Result
from reports.words import Words, visible


def _diff(found: Patch) -> Diff:
    rows, last = [], None
    for line in found.shown:
        if line.number and last and line.number > last + 1:
            rows.append("   ...")
        rows.append(f"{line.number or '':>3} {line.sign} {line.text.expandtabs(4)}".rstrip())
        last = line.number or last
    return Diff("\n".join(rows), margin="", shown=found.shown, patched=found.text)


def patch(result: Result, found: Patch, say: Words) -> Iterator[Block]:
    told = result.explanation
    said = [stories.summary(part, say) for part in told.parts] if told and told.exact else []
    where = f"{visible(result.name)}:{','.join(map(str, found.lines))}"
    yield Heading(f"{where}  {' '.join(said) or say('patch-heading')}")
    if found.rewrite:
        yield Paragraph([say("patch-rewrite")])
    yield _diff(found)
    if found.saved is None:
        yield Paragraph([say("patch-agrees", count=found.inputs)])
    else:
        yield Paragraph([say("patch-saved", count=found.inputs, path=found.saved)])


def partial(found: Partial, say: Words) -> Iterator[Block]:
    yield Paragraph([say("partial")])
    yield _diff(found.patch)
    lines, told = [], found.remaining.explanation
    if lead := found.remaining.lead:
        got = say("no-answer") if lead.actual is None else str(lead.actual)
        lines.append(say("still-wrong", dice=spell(lead.dice), got=got, expected=lead.expected))
    if told and told.exact:
        lines += [say("remains", mistake=stories.summary(part, say)) for part in told.parts]
    yield Paragraph(lines)
