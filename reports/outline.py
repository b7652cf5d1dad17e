"""What a report says and in which order, as blocks that every format shares."""

from collections.abc import Iterator

from oracle.dice import INPUTS, beginning_with, spell
from reports import departures, explanations, plays
from reports.blocks import (
    LISTED,
    Block,
    Cell,
    Code,
    Heading,
    Listing,
    PageBlock,
    Paragraph,
    Table,
    the_rest,
)
from reports.commands import command
from reports.findings import Discrepancy, Facts, Result
from reports.words import Words, visible

SIMPLEST = 5  # How many failing inputs are shown with every solver's answer.
FEW = 5  # With more solvers, they are rows and not columns, and pairs of them say nothing.


def outline(findings: Facts, say: Words) -> Iterator[Block]:
    several = len(findings.solvers) > 1
    if findings.interrupted:
        yield Paragraph([say("interrupted")])
    if several:
        yield _verdicts(findings, say)
    for place, result in enumerate(findings.solvers, 1):
        if result.patch:
            yield from explanations.patch(result, result.patch, say)
        if not several or _has_more_to_say(result):
            yield from _solver(result, f"solver-{place}", findings, say)
        if several:
            yield from _to_fix(result, findings, say)
    if any(result.patch for result in findings.solvers):
        return
    yield from _failing_inputs(findings, say)
    yield from _pairs(findings, say)
    if findings.warnings:
        yield Heading(say("heading-warnings"))
        yield Paragraph([say.of(warning) for warning in findings.warnings[:LISTED]])
        yield from the_rest(len(findings.warnings), say)
    yield Heading(say("heading-run", seed=str(findings.seed)))
    if not several:
        yield _verdicts(findings, say)
    if any(result.verdict == "agrees" for result in findings.solvers):
        yield Paragraph([say("not-a-proof", inputs=INPUTS)])
    if not several:
        yield from _to_fix(findings.solvers[0], findings, say)


def for_a_page(findings: Facts, say: Words) -> Iterator[PageBlock]:
    """With each solver's wrong rules as its headline, and its source after its plays."""
    results = {f"solver-{place}": each for place, each in enumerate(findings.solvers, 1)}
    listing = None
    for block in outline(findings, say):
        if isinstance(block, Heading) and listing:
            yield listing
            listing = None
        yield block
        if isinstance(block, Heading) and (result := results.get(block.anchor)):
            if rules := explanations.headlines(result, say):
                yield Paragraph([Cell(each, tone="rule") for each in rules])
            if result.trace and result.trace.source:
                lines = {
                    line.number or 0 for each in result.trace.departures for line in each.shown
                }
                listing = Listing(result.name, result.trace.source, lines)
    yield from filter(None, [listing])
    yield from provenance(findings, say)


def _to_fix(result: Result, findings: Facts, say: Words) -> Iterator[Block]:
    if result.patchable and result.discrepancies and result.arguments:
        yield Code(command("fix", result.arguments, findings.shell), say("to-fix"))


def _has_more_to_say(result: Result) -> bool:
    """Than its row in the table of verdicts."""
    is_cut = result.coverage and not result.coverage.whole
    return not result.ok or bool(result.notes or result.replay or is_cut)


def verdict(name: str | None, say: Words) -> Cell:
    tone = "good" if name in ("agrees", "proved") else "bad" if name else ""
    return Cell(say(f"verdict-{name or 'none'}"), tone=tone)


def _name(result: Result, place: int, several: bool) -> Cell:
    link = f"#solver-{place}" if not several or _has_more_to_say(result) else ""
    return Cell(visible(result.name), link=link, tone="wraps")


def _verdicts(findings: Facts, say: Words) -> Table:
    several = len(findings.solvers) > 1
    quickest = min(filter(None, (each.median for each in findings.solvers)), default=None)
    rows = []
    for place, result in enumerate(findings.solvers, 1):
        seconds = result.median
        row = [
            _name(result, place, several),
            verdict(result.verdict, say),
            f"{result.runs:,}",
            f"{len(result.discrepancies):,}",
            "-" if seconds is None else f"{seconds * 1000:,.1f} ms",
        ]
        ratio = f"{seconds / quickest:,.1f}x" if seconds and quickest else "-"
        rows.append([*row, ratio] if several else row)
    columns = ("solver", "verdict", "runs", "failing", "median-time", "ratio")[: len(rows[0])]
    return Table([say(f"column-{name}") for name in columns], rows, "llrrrr"[: len(columns)])


def provenance(findings: Facts, say: Words) -> Iterator[Block]:
    """For a report that is read elsewhere: what was checked, when, and how to do it again."""
    if not (findings.version and findings.started):
        return
    yield Paragraph([say("checked-by", version=findings.version, started=findings.started)])
    if rows := [[visible(each.name), each.sha256[:12]] for each in findings.solvers if each.sha256]:
        yield Table([say("column-solver"), "SHA-256"], rows, "ll")
    if findings.command:
        action, *arguments = findings.command
        yield Code(command(action, arguments, findings.shell), say("reproduce-all"))


def _solver(result: Result, anchor: str, findings: Facts, say: Words) -> Iterator[Block]:
    judged = verdict(result.verdict, say)
    yield Heading(visible(result.name), judged.upper(), judged.tone, anchor)
    if replay := result.replay:
        yield Paragraph([say("replayed", **vars(replay))])
    for first in (result.problem, result.cause):
        if first:
            yield Paragraph([say.of(first)])
    if result.output:
        yield Code(result.output)
    lead, told = result.lead, result.explanation
    if lead:
        yield from _discrepancy(lead, say)
    notes = [Paragraph(lines)] if (lines := list(_shown(result, say))) else []
    said = (
        [explanations.explanation(told, bool(result.diagnosis), say)]
        if told and not (result.patch and told.exact)
        else []
    )
    # After a fault of input or output, the notes say what the explanation is of.
    yield from notes + said if result.cause else said + notes
    if result.patch:
        return
    if result.trace and result.trace.departures:
        named = not told or len(result.trace.departures) + len(told.parts) > 2
        for found in result.trace.departures:
            yield from departures.shown(found, named, say)
    elif told and any(part.scene for part in told.parts):
        yield from explanations.scenes(told, lead.dice if lead else None, say)
    elif result.play:
        yield plays.side_by_side(result.play, None, say)
    if result.leads:
        yield from explanations.leads(result.leads, say)
    again = command("check", result.arguments, findings.shell)
    if lead and result.arguments:
        # Some failures need the inputs before this one too.
        alone = result.verdict != "flaky" and lead.alone
        inputs = f'--dice "{spell(lead.dice)}"' if alone else f"--seed {findings.seed}"
        yield Code(f"{again} {inputs}", say("reproduce"))
    if result.coverage and not result.coverage.whole and result.arguments:
        yield Code(f"{again} --budget 0", say("run-the-rest"))


def _shown(result: Result, say: Words) -> Iterator[str]:
    if result.verdict == "proved":
        yield say("shown-proved", inputs=INPUTS)
    elif result.verdict == "agrees":
        yield say("shown-agrees", count=result.runs)
    if covered := result.coverage:
        yield say("shown-revealing" if covered.by_traces else "shown-suite", count=covered.mistakes)
        yield say("covered-wide") if covered.whole else say("covered-part", **vars(covered))
    if result.ok and result.trace:
        yield say("shown-traced", count=result.trace.inputs, plays=result.trace.plays)
    yield from map(say.of, result.notes)
    if sweep := result.sweep:
        if result.verdict != "proved":
            yield say(
                "swept-prefix" if sweep.prefix else "swept",
                count=sweep.covered,
                inputs=len(beginning_with(sweep.prefix)),
                prefix=spell(sweep.prefix),
            )
        if sweep.resumed:
            yield say("swept-earlier", count=sweep.resumed)


def _discrepancy(lead: Discrepancy, say: Words) -> Iterator[Block]:
    got = say("no-answer") if lead.actual is None else str(lead.actual)
    rows = [
        [say("column-dice"), spell(lead.dice)],
        [say("column-expected"), str(lead.expected)],
        [say("column-got"), Cell(got, tone="bad")],
    ]
    if lead.other_answer is not None:
        rows.append([say("column-again"), str(lead.other_answer)])
    yield Table([], rows, "ll")
    if lead.cause:
        yield Paragraph([say.of(lead.cause)])
    if lead.output.strip():
        yield Code(lead.output)


def _answer(answer: int | str | None, expected: int, say: Words) -> str:
    if isinstance(answer, str):
        return verdict(answer, say)
    if answer is None:
        return say("not-run")
    return Cell(str(answer), tone="good" if answer == expected else "bad")


def _failing_inputs(findings: Facts, say: Words) -> Iterator[Block]:
    failing, solvers = findings.side_by_side[:SIMPLEST], findings.solvers
    if not failing or len(failing) == len(solvers) == 1:
        return
    yield Heading(say("heading-failing"))
    header = [say("column-dice"), say("column-expected")]
    inputs = [[spell(row.dice), str(row.expected)] for row in failing]
    answers = [[_answer(each, row.expected, say) for each in row.answers] for row in failing]
    names = [_name(result, place, True) for place, result in enumerate(solvers, 1)]
    if len(solvers) <= FEW:
        rows = [known + given for known, given in zip(inputs, answers, strict=True)]
        yield Table([*header, *names], rows, "l" + "r" * (1 + len(names)))
    else:
        labels = [f"({place})" for place in range(1, len(failing) + 1)]
        rows = [[label, *known] for label, known in zip(labels, inputs, strict=True)]
        yield Table([say("column-input"), *header], rows, "llr")
        rows = [list(row) for row in zip(names, *answers, strict=True)]
        yield Table([say("column-solver"), *labels], rows, "l" + "r" * len(labels))
    yield from the_rest(len(findings.side_by_side), say, SIMPLEST)


def _pairs(findings: Facts, say: Words) -> Iterator[Block]:
    if not any(pair.differing for pair in findings.pairs) or len(findings.solvers) > FEW:
        return
    rows = [
        [
            *(Cell(visible(name), tone="wraps") for name in (pair.first, pair.second)),
            *(f"{count:,}" for count in (pair.differing, pair.compared)),
        ]
        for pair in sorted(findings.pairs, key=lambda pair: -pair.differing)
        if pair.differing
    ]
    columns = ("solver", "against", "differing", "compared")
    yield Heading(say("heading-pairs"))
    yield Table([say(f"column-{name}") for name in columns], rows, "llrr")
    if any(pair.compared > 1 for pair in findings.pairs):
        yield Paragraph([say("pairs-legend")])
