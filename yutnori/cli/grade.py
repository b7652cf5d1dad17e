"""`yutnori grade`."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from reports import classes, files
from reports.blocks import Paragraph
from reports.findings import Facts, Result
from texts.problems import Problem
from texts.words import Words
from yutnori.checking.budget import CHECK_SECONDS
from yutnori.checking.inputs import now
from yutnori.checking.options import Options
from yutnori.cli import console
from yutnori.cli.outputs import inputs_on_disk
from yutnori.cli.progress import Shown
from yutnori.grading import places
from yutnori.grading.grade import grade
from yutnori.grading.layouts import LAYOUTS
from yutnori.version import __version__


def run(given: Namespace, say: Words) -> int:
    if given.layout not in (None, *LAYOUTS):
        known = ", ".join(LAYOUTS)
        raise Problem("usage-choice", what="--layout", value=repr(given.layout), all=known)
    # Hypothesis draws the same dice each time.
    defaults = {"seed": 0, "budget": CHECK_SECONDS}
    stated = {name: value for name, value in vars(given).items() if value is not None}
    options = Options.read(defaults | stated)
    submissions, into = Path(given.submissions), Path(given.into)
    outputs = [Path(name) for name in given.output]
    places.ensure_usable(submissions, into, outputs, inputs_on_disk([], options))
    started = now()
    results: dict[str, Result] = {}

    def keep(student: str, result: Result) -> None:
        if outputs:
            results[student] = replace(result, name=student, arguments=())

    counts_examples = given.examples is not None
    grades, remarks, sheet, index, interrupted = grade(
        submissions, into, given.layout, options, counts_examples, say, Shown(say), keep
    )
    together = tuple(results[student] for student in sorted(results))
    facts = Facts(
        options.seed or 0, together, interrupted=interrupted, version=__version__, started=started
    )
    for path in outputs if together else ():
        files.write(facts, path, say)
    said = say("graded", sheet=str(sheet), index=str(index))
    lines = [*map(say.of, remarks), *([said] if interrupted else [])]
    console.show(
        [
            Paragraph([classes.outcome(grades, say), say("not-finished") if interrupted else said]),
            classes.table(grades, say),
            *([Paragraph(lines)] if lines else []),
        ]
    )
    problems = [row.notes[0] for row in grades if row.verdict is None]
    console.warn(
        [problem for i, problem in enumerate(problems) if problem not in problems[:i]], say
    )
    if interrupted:
        return console.INTERRUPTED
    if problems:
        return console.MISUSED
    return console.AGREED if all(row.verdict == "agrees" for row in grades) else console.FAILED
