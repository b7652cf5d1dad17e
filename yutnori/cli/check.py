"""`yutnori check`, and what the commands that take its options share."""

import os
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from reports import files
from reports.findings import Facts
from reports.outline import outline
from reports.words import Problem, Words
from yutnori import crosscheck
from yutnori.checking import naming
from yutnori.checking.budget import CHECK_SECONDS
from yutnori.checking.options import EXAMPLES, CommandLine, Options
from yutnori.cli import console
from yutnori.cli.progress import Shown
from yutnori.running import system


def options_of(given: Namespace, budget: float) -> Options:
    """Return the options. Asking for more examples than usual turns off the default budget."""
    options = Options.read(vars(given))
    usual = given.budget is None and options.examples <= EXAMPLES
    return replace(options, budget=budget) if usual else options


def solvers_of(given: Namespace) -> list[str | CommandLine]:
    names = [name for each in given.solvers for name in system.expand(each)]
    return [*names, *map(CommandLine, given.command)]


def inputs_on_disk(named: Sequence[str | CommandLine], options: Options) -> list[str]:
    solvers = naming.solvers(named, options) if named else []
    cases = [os.fspath(each) for each in options.cases if not isinstance(each, tuple)]
    given = [each for each in named if isinstance(each, str)]
    return [*given, *cases, *(path for each in solvers for path in naming.paths_of(each))]


def outputs_of(given: Namespace, inputs: Sequence[str]) -> list[Path]:
    paths = [Path(each) for each in given.output]
    files.ensure_writable(paths, inputs)
    return paths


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
    passed = all(result.ok or result.patch for result in findings.solvers)
    return console.MISUSED if problems else console.AGREED if passed else console.FAILED


def run(given: Namespace, say: Words) -> int:
    named, options = solvers_of(given), options_of(given, CHECK_SECONDS)
    outputs = outputs_of(given, inputs_on_disk(named, options))
    return deliver(crosscheck.check(named, options, Shown(say)), outputs, given, say)
