"""What a report says and in which order, as blocks that every format shares."""

from collections.abc import Iterator

from oracle.dice import INPUTS, beginning_with, spell
from reports import patches, plays, stories
from reports.blocks import (
    LISTED,
    Block,
    Cell,
    Code,
    Heading,
    Paragraph,
    Table,
    the_rest,
)
from reports.commands import command
from reports.findings import Discrepancy, Facts, Result
from reports.words import Words, visible

SIMPLEST = 5  # How many failing inputs are shown with every solver's answer.
FEW = 5  # With more solvers, they are rows and not columns, and pairs of them say nothing.
# Notes that tell of the evidence, or of further inputs. The terminal leaves them to --verbose.
DETAILS = {"sample-fails", "sample-unanswered", "no-trace", "stopped-early", "also-wrong"}


def outline(findings: Facts, say: Words, *, detailed: bool = True) -> Iterator[Block]:
    """Unless it is `detailed`, a failing solver gets only what is needed to fix it."""
    several = len(findings.solvers) > 1
    if findings.interrupted:
        yield Paragraph([say("interrupted")])
    if several:
        yield _verdicts(findings, say)
    for place, result in enumerate(findings.solvers, 1):
        if result.patch:
            yield from patches.patch(result, result.patch, say)
        if not several or _has_more_to_say(result):
            yield from _solver(result, f"solver-{place}", say, detailed)
            yield from _commands(result, findings, say)
    if any(result.patch for result in findings.solvers):
        return
    is_brief = not (detailed or several or findings.solvers[0].ok)
    if not is_brief:
        yield from _failing_inputs(findings, say)
        yield from _pairs(findings, say)
    if findings.warnings:
        yield Heading(say("heading-warnings"))
        yield Paragraph([say.of(warning) for warning in findings.warnings[:LISTED]])
        yield from the_rest(len(findings.warnings), say)
    if not is_brief:
        yield Heading(say("heading-run", seed=str(findings.seed)))
    if not (several or is_brief):
        yield _verdicts(findings, say)
    if any(result.verdict == "agrees" for result in findings.solvers):
        yield Paragraph([say("not-a-proof", inputs=INPUTS)])


def _has_more_to_say(result: Result) -> bool:
    """Than its row in the table of verdicts."""
    is_cut = result.coverage and not result.coverage.whole
    return not result.ok or bool(result.notes or result.replay or is_cut)


def verdict(name: str | None, say: Words) -> Cell:
    tone = "good" if name in ("agrees", "proved") else "bad" if name else ""
    return Cell(say(f"verdict-{name or 'none'}").replace("-", " "), tone=tone)


def _name(result: Result, place: int, several: bool) -> Cell:
    link = f"#solver-{place}" if not several or _has_more_to_say(result) else ""
    return Cell(visible(result.name), link=link, tone="wraps")


def _counts(result: Result) -> tuple[int, int]:
    """Return the inputs and the failing ones. For a student, they are those of the sheet."""
    if result.right_of:
        right, inputs = result.right_of
        return inputs, inputs - right
    return result.runs, len(result.discrepancies)


def _verdicts(findings: Facts, say: Words) -> Table:
    several = len(findings.solvers) > 1
    quickest = min(filter(None, (each.median for each in findings.solvers)), default=None)
    rows = []
    for place, result in enumerate(findings.solvers, 1):
        seconds = result.median
        row = [
            _name(result, place, several),
            verdict(result.verdict, say),
            *(f"{count:,}" for count in _counts(result)),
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


def _solver(result: Result, anchor: str, say: Words, detailed: bool) -> Iterator[Block]:
    judged = verdict(result.verdict, say)
    yield Heading(visible(result.name), judged.upper(), judged.tone, anchor)
    if replay := result.replay:
        yield Paragraph([say("replayed", **vars(replay))])
    for first in result.not_fixed or result.problem, result.cause:
        if first:
            yield Paragraph([say.of(first)])
    if result.output:
        yield Code(result.output)
    if example := stories.counterexample(result):
        yield from _discrepancy(example, say)
    if result.patch:
        return
    notes = [Paragraph(lines)] if (lines := list(_shown(result, say, detailed))) else []
    # After a fault of input or output, or of time, the notes say which runs the stories are of.
    if result.verdict != "wrong" or result.cause:
        yield from notes
    found, above = stories.stories(result), example.dice if example else None
    for story in found:
        yield from stories.told(story, result, above, anchor, say, detailed=detailed)
    has_a_move = any(each.seen or each.scene for each in found)
    if result.play and not has_a_move and (detailed or not found):
        yield from plays.right_alone(result.play, None, say)
    if result.verdict == "wrong" and not result.cause:
        yield from notes
    if result.explanation and detailed:
        yield Paragraph(list(stories.evidence(result.explanation, say)))
    if result.partial:
        yield from patches.partial(result.partial, say)


def _commands(result: Result, findings: Facts, say: Words) -> Iterator[Block]:
    if result.patch or not result.arguments:
        return
    again = command("check", result.arguments, findings.shell)
    if example := stories.counterexample(result):
        # Some failures need the inputs before this one too.
        alone = result.verdict != "flaky" and example.alone
        inputs = f'--dice "{spell(example.dice)}"' if alone else f"--seed {findings.seed}"
        yield Code(f"{again} {inputs}", say("reproduce"))
        if result.patchable:
            yield Code(command("fix", result.arguments, findings.shell), say("to-fix"))
    if result.problem and result.problem.id in ("unfinished", "cut-short") and not result.sweep:
        yield Code(f"{again} --budget 0", say("finish"))
    if result.coverage and not result.coverage.whole:
        drawn = f"--examples {result.coverage.examples} --seed {findings.seed}"
        yield Code(f"{again} --budget 0 {drawn}", say("run-the-rest"))


def _shown(result: Result, say: Words, detailed: bool) -> Iterator[str]:
    if result.verdict == "proved":
        yield say("shown-proved", inputs=INPUTS)
    elif result.verdict == "agrees":
        yield say("shown-agrees", count=result.runs)
    if covered := result.coverage:
        yield say("shown-revealing" if covered.by_traces else "shown-suite", count=covered.mistakes)
        yield say("covered-wide") if covered.whole else say("covered-part", **vars(covered))
    if result.ok and result.trace:
        yield say("shown-traced", count=result.trace.inputs, plays=result.trace.plays)
    yield from (say.of(note) for note in result.notes if detailed or note.id not in DETAILS)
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
    if lead.printed.strip():
        yield Paragraph([say("printed")])
        yield Code(lead.printed)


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
