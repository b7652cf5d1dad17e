"""A patch as blocks, or the partial change in a report of release 0.3."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from oracle.dice import spell
from oracle.mistakes import Mistake
from reports import names
from reports.blocks import Block, Cell, Diff, Paragraph
from reports.explanations import Line, Patch
from reports.findings import Partial, Result
from texts.words import Words


def _diff(shown: Sequence[Line], patched: str) -> Diff:
    rows, last = [], None
    for line in shown:
        if line.number and last and line.number > last + 1:
            rows.append("   ...")
        rows.append(f"{line.number or '':>3} {line.sign} {line.text.expandtabs(4)}".rstrip())
        last = line.number or last
    return Diff("\n".join(rows), margin="", shown=shown, patched=patched)


def separate(shown: Sequence[Line]) -> Iterator[Sequence[Line]]:
    """Yield each change of a patch, with the unchanged line on either side of it."""
    for is_kept, places in groupby(range(len(shown)), lambda at: shown[at].sign == " "):
        if not is_kept:
            run = list(places)
            yield shown[max(run[0] - 1, 0) : run[-1] + 2]


def _mistakes(ids: Iterable[str], say: Words) -> list[str]:
    """Return what the program does and the rule that it breaks, for each of these mistakes."""
    lines: list[str] = []
    for made in map(Mistake.parse, ids):
        lines += [Cell(names.of_your_program(made, say), tone="rule"), say.of(names.rule(made))]
    return lines


def patch(result: Result, found: Patch, say: Words) -> Iterator[Block]:
    """Yield each change under the mistakes that it was seen to remove."""
    changes = list(separate(found.shown))
    removes = found.removes or ((),) * len(changes)
    told = result.explanation
    confirmed = [part.id for part in told.parts] if told and told.exact else []
    if of_the_whole := [id for id in confirmed if not any(id in ids for ids in removes)]:
        yield Paragraph(_mistakes(of_the_whole, say))
    before: tuple[str, ...] = ()
    for place, (change, ids) in enumerate(zip(changes, removes, strict=True), 1):
        if ids != before:
            yield Paragraph(_mistakes(ids, say) or [say("another-change")])
        yield _diff(change, found.text if place == len(changes) else "")
        before = ids


def partial(found: Partial, say: Words) -> Iterator[Block]:
    yield Paragraph([say("partial")])
    yield _diff(found.patch.shown, found.patch.text)
    lines, told = [], found.remaining.explanation
    if lead := found.remaining.simplest_failure:
        got = say("no-answer") if lead.actual is None else str(lead.actual)
        lines.append(say("still-wrong", dice=spell(lead.dice), got=got, expected=lead.expected))
    if told and told.exact:
        lines += [
            say("remains", mistake=names.of_your_program(part.made, say)) for part in told.parts
        ]
    yield Paragraph(lines)
