"""What a report says and in which order, as blocks that every format shares."""

import shlex
from collections.abc import Iterator

from oracle.dice import INPUTS, beginning_with, spell
from reports import names, plays
from reports.blocks import LISTED, Block, Code, Heading, Paragraph, Table, the_rest
from reports.findings import Diagnosis, Discrepancy, Findings, Result
from reports.words import Words, visible

SIMPLEST = 5  # How many failing inputs are shown with every solver's answer.


def outline(findings: Findings, say: Words) -> Iterator[Block]:
    several = len(findings.solvers) > 1
    if findings.interrupted:
        yield Paragraph([say("interrupted")])
    if several:
        yield _verdicts(findings, say)
    for result in findings.solvers:
        # For most solvers that agree, the table has said it all.
        if not (several and result.ok and all(note.id == "shown-suite" for note in result.notes)):
            yield from _solver(result, findings.seed, say)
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


def _verdict(verdict: str | None, say: Words) -> str:
    return say(f"verdict-{verdict or 'none'}")


def _verdicts(findings: Findings, say: Words) -> Table:
    rows = [
        [
            visible(result.name),
            _verdict(result.verdict, say),
            f"{result.runs:,}",
            f"{len(result.discrepancies):,}",
            "-"
            if result.slowest is None or result.time_limit is None
            else say("slowest", seconds=result.slowest, limit=result.time_limit),
        ]
        for result in findings.solvers
    ]
    columns = ("solver", "verdict", "runs", "failing", "slowest")
    return Table([say(f"column-{name}") for name in columns], rows, "llrrr")


def _solver(result: Result, seed: int, say: Words) -> Iterator[Block]:
    yield Heading(visible(result.name), _verdict(result.verdict, say).upper())
    for first in (result.problem, result.cause):
        if first:
            yield Paragraph([say.of(first)])
    if result.output:
        yield Code(result.output)
    lead, diagnosis = result.lead, result.diagnosis
    if lead:
        yield from _discrepancy(lead, say)
    if diagnosis:
        yield _diagnosis(diagnosis, say)
    if lines := list(_shown(result, say)):
        yield Paragraph(lines)
    if diagnosis and diagnosis.objection:
        play = result.play if diagnosis.marked == "right" else diagnosis.play
        yield Paragraph([plays.objection(diagnosis.objection, diagnosis.marked, play, say)])
    if result.play:
        yield plays.side_by_side(result.play, diagnosis, say)
    if lead and result.arguments:
        # Some failures need the inputs before this one too.
        alone = result.verdict != "flaky" and not (lead.cause and lead.cause.id == "batch-only")
        inputs = f'--dice "{spell(lead.dice)}"' if alone else f"--seed {seed}"
        yield Code(f"yutnori check {shlex.join(result.arguments)} {inputs}", say("reproduce"))


def _shown(result: Result, say: Words) -> Iterator[str]:
    if result.verdict == "proved":
        yield say("shown-proved", inputs=INPUTS)
    elif result.verdict == "agrees":
        yield say("shown-agrees", count=result.runs)
    for note in result.notes:
        yield say.of(note)
        if note.id == "no-match":
            answered = [each for each in result.discrepancies if each.actual is not None]
            sides = {"high" if (each.actual or 0) > each.expected else "low" for each in answered}
            yield say("too-" + "-and-".join(sorted(sides)))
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
    rows = [
        [say("column-dice"), spell(lead.dice)],
        [say("column-expected"), str(lead.expected)],
        [say("column-got"), say("no-answer") if lead.actual is None else str(lead.actual)],
    ]
    if lead.other_answer is not None:
        rows.append([say("column-again"), str(lead.other_answer)])
    yield Table([], rows, "ll")
    if lead.cause:
        yield Paragraph([say.of(lead.cause)])
    if lead.output.strip():
        yield Code(lead.output)


def _diagnosis(diagnosis: Diagnosis, say: Words) -> Paragraph:
    ids = [match.id for match in diagnosis.matches]
    if len(ids) == 1:
        lines = [say("matches-one", mistake=names.mistake(ids[0]))]
    else:
        lines = [say("matches-several", count=len(ids))]
        lines += [
            f"({i}) {names.sentence(say.of(names.mistake(id)))}" for i, id in enumerate(ids, 1)
        ]
    lines.append(say("how-rare", count=diagnosis.wrong_inputs, inputs=INPUTS))
    if diagnosis.wrong_answers:
        lines.append(say("rests-on", wrong=diagnosis.wrong_answers, right=diagnosis.right_answers))
    return Paragraph([*lines, *dict.fromkeys(say.of(names.look_for(id)) for id in ids)])


def _answer(answer: int | str | None, say: Words) -> str:
    if isinstance(answer, str):
        return _verdict(answer, say)
    return "-" if answer is None else str(answer)


def _failing_inputs(findings: Findings, say: Words) -> Iterator[Block]:
    failing, solvers = findings.side_by_side, [visible(each.name) for each in findings.solvers]
    if not failing or len(failing) == len(solvers) == 1:
        return
    yield Heading(say("heading-failing"))
    rows = [
        [spell(row.dice), str(row.expected), *(_answer(each, say) for each in row.answers)]
        for row in failing[:SIMPLEST]
    ]
    lines = [[say("column-dice"), say("column-expected"), *solvers], *rows]
    if len(solvers) > SIMPLEST:
        # Many solvers fit a screen only as rows.
        lines = [list(column) for column in zip(*lines, strict=True)]
        lines[0][1:] = [dice.replace(" ", "") for dice in lines[0][1:]]
    yield Table(lines[0], lines[1:], "l" + "r" * (len(lines[0]) - 1))
    yield from the_rest(len(failing), say, SIMPLEST)


def _pairs(findings: Findings, say: Words) -> Iterator[Block]:
    if not findings.pairs:
        return
    pairs = sorted(findings.pairs, key=lambda pair: -pair.differing)
    rows = [
        [visible(pair.first), visible(pair.second), f"{pair.differing:,}", f"{pair.compared:,}"]
        for pair in pairs[:LISTED]
    ]
    columns = ("solver", "against", "differing", "compared")
    yield Heading(say("heading-pairs"))
    yield Table([say(f"column-{name}") for name in columns], rows, "llrr")
    yield from the_rest(len(pairs), say)
