"""`yutnori check`, and what the commands that take its options share."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from reports import files
from reports.findings import Facts
from reports.outline import outline
from texts.problems import Problem
from texts.words import Words
from yutnori import crosscheck, system
from yutnori.checking.budget import CHECK_SECONDS
from yutnori.checking.options import EXAMPLES, CommandLine, Options
from yutnori.cli import console, prompt
from yutnori.cli.outputs import inputs_on_disk, outputs_of
from yutnori.cli.progress import Shown
from yutnori.explainer import explainer_for


def options_of(given: Namespace, budget: float) -> Options:
    """Return the options. Asking for more examples than usual turns off the default budget."""
    options = Options.read(vars(given))
    usual = given.budget is None and options.examples <= EXAMPLES
    return replace(options, budget=budget) if usual else options


def solvers_of(given: Namespace) -> list[str | CommandLine]:
    names = [name for pattern in given.solvers for name in system.expand(pattern)]
    return [*names, *map(CommandLine, given.command)]


def deliver(findings: Facts, outputs: Sequence[Path], given: Namespace, say: Words) -> int:
    """Write every file that can be written, show the report, and give the exit status."""
    problems = []
    for path in outputs:
        try:
            files.write(findings, path, say)
        except Problem as problem:
            problems.append(problem.message)
    console.show(outline(findings, say, detailed=given.verbose))
    if findings.interrupted:
        console.warn(problems, say)
        return console.INTERRUPTED
    problems += [result.problem for result in findings.solvers if result.problem]
    console.warn(problems, say)
    if problems:
        return console.MISUSED
    passed = all(result.ok or result.patch for result in findings.solvers)
    return console.AGREED if passed else console.FAILED


def run(given: Namespace, say: Words) -> int:
    named, options = solvers_of(given), options_of(given, CHECK_SECONDS)
    wanted = prompt.wanted(given, named, options)
    outputs = outputs_of(given, inputs_on_disk(named, options), [wanted.path] if wanted else [])
    findings = crosscheck.check(named, options, explainer_for(options), Shown(say))
    return deliver(prompt.write(wanted, findings, say), outputs, given, say)
