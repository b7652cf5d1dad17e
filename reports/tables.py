"""The tables that set solvers side by side."""

from collections.abc import Iterator, Sequence

from oracle.dice import Dice, simplicity, spell
from reports import stories
from reports.blocks import Block, Cell, Heading, Paragraph, Table
from reports.findings import Facts, Result, Row
from reports.outcomes import verdict
from texts.words import Words, visible

SIMPLEST = 5  # How many failing inputs are shown, besides each solver's own counterexample.
FEW = 5  # With more solvers, their answers do not fit side by side, and pairs say nothing.


def has_a_section(result: Result) -> bool:
    """Return whether there is more to say of a solver than its row in the table of verdicts."""
    is_cut = result.coverage and not result.coverage.whole
    return not result.ok or bool(result.notes or result.replay or is_cut)


def _name(result: Result, place: int) -> Cell:
    link = f"#solver-{place}" if has_a_section(result) else ""
    return Cell(visible(result.name), link=link, tone="wraps")


def _usual_time(result: Result) -> float | None:
    """Return the median run, unless it is that of runs which ended with no answer."""
    return result.median if result.ok or result.verdict == "wrong" else None


def verdicts(findings: Facts, say: Words) -> Table:
    """Return a row for each solver. A student's counts are those of the sheet."""
    is_a_class = any(result.right_of for result in findings.solvers)
    times = [time for result in findings.solvers if (time := _usual_time(result))]
    columns = ["solver", "verdict", *(["graded", "right"] if is_a_class else ["runs", "failing"])]
    columns += ["median-time", "ratio"][: len(times)]
    rows = []
    for place, result in enumerate(findings.solvers, 1):
        counts = [f"{result.runs:,}", f"{len(result.discrepancies):,}"]
        if is_a_class:
            counts = [f"{n:,}" for n in reversed(result.right_of)] if result.right_of else ["-"] * 2
        time = _usual_time(result)
        speed = [f"{time * 1000:,.1f} ms", f"{time / min(times):,.1f}x"] if time else ["-"] * 2
        row = [_name(result, place), verdict(result.verdict, say), *counts, *speed]
        rows.append(row[: len(columns)])
    return Table([say(f"column-{name}") for name in columns], rows, "llrrrr"[: len(columns)])


def shown_inputs(results: Sequence[Result]) -> list[Dice]:
    """Return the simplest failing inputs, and each failing solver's own counterexample."""
    failing = {failed.dice for result in results for failed in result.discrepancies}
    own = {example.dice for result in results if (example := stories.counterexample(result))}
    return sorted({*sorted(failing, key=simplicity)[:SIMPLEST], *own}, key=simplicity)


def _answer(answer: int | str | None, expected: int, say: Words) -> str:
    if isinstance(answer, str):
        return verdict(answer, say)
    if answer is None:
        return say("not-run")
    return Cell(str(answer), tone="good" if answer == expected else "bad")


def _side_by_side(rows: Sequence[Row], results: Sequence[Result], say: Words) -> Table:
    names = [_name(result, place) for place, result in enumerate(results, 1)]
    cells = [
        [spell(row.dice), str(row.expected), *(_answer(a, row.expected, say) for a in row.answers)]
        for row in rows
    ]
    header = [say("column-dice"), say("column-expected"), *names]
    return Table(header, cells, "l" + "r" * (1 + len(names)))


def _own_counterexamples(results: Sequence[Result], say: Words) -> Table:
    rows = []
    for place, result in enumerate(results, 1):
        if failed := stories.counterexample(result):
            got = _answer(failed.fault or failed.actual, failed.expected, say)
            rows.append([_name(result, place), spell(failed.dice), str(failed.expected), got])
    columns = "solver", "dice", "expected", "got"
    return Table([say(f"column-{name}") for name in columns], rows, "llrr")


def failing_inputs(findings: Facts, say: Words) -> Iterator[Block]:
    results, shown = findings.solvers, shown_inputs(findings.solvers)
    rows = [row for row in findings.side_by_side if row.dice in shown]
    if not rows or len(rows) == len(results) == 1:
        return
    if len(results) > FEW:
        yield Heading(say("heading-counterexamples"))
        yield _own_counterexamples(results, say)
        return
    yield Heading(say("heading-failing"))
    yield _side_by_side(rows, results, say)
    if len(rows) < len(findings.side_by_side):
        yield Paragraph([say("more-failing")])


def pairs(findings: Facts, say: Words) -> Iterator[Block]:
    """Compare the failing solvers with each other. Against a right one, the verdict says it all."""
    failed = {result.name for result in findings.solvers if result.failed}
    both = [pair for pair in findings.pairs if {pair.first, pair.second} <= failed]
    if not both or len(findings.solvers) > FEW:
        return
    rows = [
        [
            *(Cell(visible(name), tone="wraps") for name in (pair.first, pair.second)),
            *(f"{count:,}" for count in (pair.compared, pair.differing)),
        ]
        for pair in sorted(both, key=lambda pair: -pair.differing)
    ]
    columns = ("solver", "against", "compared", "differing")
    yield Heading(say("heading-pairs"))
    yield Table([say(f"column-{name}") for name in columns], rows, "llrr")
