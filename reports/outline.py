"""What a report says and in which order, as blocks that every format shares."""

from collections.abc import Iterator

from oracle.dice import INPUT_COUNT, beginning_with, spell
from reports import outcomes, patches, plays, stories, tables
from reports.blocks import LISTED, Block, Cell, Code, Heading, Paragraph, Table, the_rest
from reports.commands import command
from reports.findings import Discrepancy, Facts, Result
from texts.words import Words, visible

# Notes that tell of the evidence, or of further inputs. The terminal leaves them to --verbose.
DETAILS = {"sample-fails", "sample-unanswered", "no-trace", "stopped-early", "also-wrong"}


def outline(findings: Facts, say: Words, *, detailed: bool = True) -> Iterator[Block]:
    """Yield the report. Unless it is `detailed`, it has only what is needed to fix a failure."""
    if len(findings.solvers) > 1:
        yield from _of_a_group(findings, say, detailed)
    else:
        yield from _of_one(findings.solvers[0], findings, say, detailed)
    if findings.warnings:
        yield Heading(say("heading-warnings"))
        yield Paragraph([say.of(warning) for warning in findings.warnings[:LISTED]])
        yield from the_rest(len(findings.warnings), say)


def _of_one(result: Result, findings: Facts, say: Words, detailed: bool) -> Iterator[Block]:
    yield outcomes.heading(result, "" if result.patch else "solver-1", say)
    yield Paragraph([outcomes.next_step(result, say), *_if_interrupted(findings, say)])
    yield from _section(result, findings, "solver-1", say, detailed)
    if detailed and not result.patch:
        yield from tables.failing_inputs(findings, say)
    # A student's counts are those of the sheet, which the heading gives.
    if (detailed or result.ok) and not (result.patch or result.right_of):
        yield Heading(say("heading-run"))
        yield tables.verdicts(findings, say)
        yield from _fine_print(findings, say)


def _of_a_group(findings: Facts, say: Words, detailed: bool) -> Iterator[Block]:
    yield Paragraph([*outcomes.of_a_group(findings, say), *_if_interrupted(findings, say)])
    yield tables.verdicts(findings, say)
    yield from _fine_print(findings, say)
    for place, result in enumerate(findings.solvers, 1):
        if tables.has_a_section(result):
            yield outcomes.heading(result, f"solver-{place}", say)
            yield from _section(result, findings, f"solver-{place}", say, detailed)
    yield from tables.failing_inputs(findings, say)
    yield from tables.pairs(findings, say)


def _if_interrupted(findings: Facts, say: Words) -> list[str]:
    return [say("interrupted")] if findings.interrupted else []


def _fine_print(findings: Facts, say: Words) -> Iterator[Block]:
    lines = [say("seed", seed=str(findings.seed))] if findings.uses_the_seed else []
    if any(result.verdict == "agrees" for result in findings.solvers):
        lines.append(say("not-a-proof", inputs=INPUT_COUNT))
    if lines:
        yield Paragraph(lines)


def provenance(findings: Facts, say: Words) -> Iterator[Block]:
    """Yield what a reader elsewhere needs: what was checked, when, and how to do it again."""
    if not (findings.version and findings.started):
        return
    yield Paragraph([say("checked-by", version=findings.version, started=findings.started)])
    hashed = [(result.name, result.sha256) for result in findings.solvers if result.sha256]
    if rows := [[visible(name), sha256[:12]] for name, sha256 in hashed]:
        yield Table([say("column-solver"), "SHA-256"], rows, "ll")
    if findings.command:
        action, *arguments = findings.command
        yield Code(command(action, arguments, findings.shell), say("reproduce-all"))


def _section(
    result: Result, findings: Facts, anchor: str, say: Words, detailed: bool
) -> Iterator[Block]:
    if not result.patch:
        yield from _findings_on(result, anchor, say, detailed)
        yield from _commands(result, findings, say)
        return
    yield from patches.patch(result, result.patch, say)
    if detailed:
        yield Heading(say("heading-before"), anchor=anchor)
        yield from _findings_on(result, anchor, say, detailed)
    elif notes := list(_notes(result, say, detailed)):
        yield Paragraph(notes)


def _findings_on(result: Result, anchor: str, say: Words, detailed: bool) -> Iterator[Block]:
    if replay := result.replay:
        yield Paragraph([say("replayed", **vars(replay))])
    if result.problem and result.verdict and result.problem != result.not_fixed:
        yield Paragraph([say.of(result.problem)])
    if result.cause:
        yield Paragraph([say.of(result.cause)])
    if result.output:
        yield Code(result.output)
    if example := stories.counterexample(result):
        yield from _discrepancy(example, say)
    lines = list(_notes(result, say, detailed))
    notes = [Paragraph(lines)] if lines else []
    # After a fault of input or output, or of time, the notes say which runs the stories are of.
    notes_come_first = result.verdict != "wrong" or result.cause
    if notes_come_first:
        yield from notes
    found, above = stories.stories(result), example.dice if example else None
    for story in found:
        yield from stories.told(story, result, above, anchor, say, detailed=detailed)
    has_a_move = any(story.seen or story.scene for story in found)
    if result.play and not has_a_move and (detailed or not found):
        yield from plays.right_alone(result.play, None, say)
    if not notes_come_first:
        yield from notes
    if result.explanation and detailed:
        yield Paragraph(list(stories.evidence(result.explanation, say)))
    if result.partial:
        yield from patches.partial(result.partial, say)


def _commands(result: Result, findings: Facts, say: Words) -> Iterator[Block]:
    if not result.arguments:
        return
    again = command("check", result.arguments, findings.shell)
    if example := stories.counterexample(result):
        if result.verdict != "flaky" and example.alone:
            yield Code(f'{again} --dice "{spell(example.dice)}"', say("reproduce"))
        elif findings.uses_the_seed:  # This failure needs the inputs before it too.
            yield Code(f"{again} --seed {findings.seed}", say("reproduce"))
        if result.patchable:
            yield Code(command("fix", result.arguments, findings.shell), say("to-fix"))
    if outcomes.can_be_finished(result):
        yield Code(f"{again} --budget 0", say("finish"))
    if result.coverage and not result.coverage.whole:
        drawn = f"--examples {result.coverage.examples} --seed {findings.seed}"
        yield Code(f"{again} --budget 0 {drawn}", say("run-the-rest"))


def _notes(result: Result, say: Words, detailed: bool) -> Iterator[str]:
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


def _discrepancy(failed: Discrepancy, say: Words) -> Iterator[Block]:
    rows = [
        [say("column-dice"), spell(failed.dice)],
        [say("column-expected"), str(failed.expected)],
    ]
    if failed.fault != "wrong":  # Then the answer is too long, and its cause shows it shortened.
        got = say("no-answer") if failed.actual is None else str(failed.actual)
        rows.append([say("column-got"), Cell(got, tone="bad")])
    if failed.other_answer is not None:
        rows.append([say("column-again"), str(failed.other_answer)])
    yield Table([], rows, "ll")
    if failed.cause:
        yield Paragraph([say.of(failed.cause)])
    if failed.output.strip():
        yield Code(failed.output)
    if failed.printed.strip():
        yield Paragraph([say("printed")])
        yield Code(failed.printed)
