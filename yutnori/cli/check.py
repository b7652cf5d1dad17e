"""`yutnori check`, and what the commands that take its options share."""

from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from reports import files
from reports.findings import Facts, Result
from reports.outline import outline
from reports.words import Problem, Words, os_errors_as
from yutnori import crosscheck
from yutnori.cases.files import ANSWER_SUFFIXES, files_in
from yutnori.checking import naming
from yutnori.checking.budget import CHECK_SECONDS
from yutnori.checking.options import EXAMPLES, CommandLine, Options
from yutnori.cli import console, prompt
from yutnori.cli.progress import Shown
from yutnori.explainer import explainer_for
from yutnori.languages import sources
from yutnori.running import system
from yutnori.running.solvers import Command, Function, Solver


def options_of(given: Namespace, budget: float) -> Options:
    """Return the options. Asking for more examples than usual turns off the default budget."""
    options = Options.read(vars(given))
    usual = given.budget is None and options.examples <= EXAMPLES
    return replace(options, budget=budget) if usual else options


def solvers_of(given: Namespace) -> list[str | CommandLine]:
    names = [name for each in given.solvers for name in system.expand(each)]
    return [*names, *map(CommandLine, given.command)]


def _files_of(solver: Solver | Result) -> Iterator[str]:
    """Yield a solver's files, with the data that a function or a command names."""
    paths = list(naming.paths_of(solver))
    yield from paths
    if isinstance(solver, Function | Command):
        # A file that is too large or cannot be read is no reason to refuse the check.
        with suppress(Problem):
            named = filter(sources.is_plain_file, map(Path, paths))
            yield from sources.gather(named, generous=True)


def _case_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    with os_errors_as("cannot-read", path=str(path)):
        return [file for file in files_in(path) if file.suffix.lower() in (".in", *ANSWER_SUFFIXES)]


def inputs_on_disk(named: Sequence[str | CommandLine], options: Options) -> Iterator[str]:
    """Yield the path of everything that a check of these solvers is known to read."""
    yield from (name for name in named if isinstance(name, str))
    for case in options.cases:
        if not isinstance(case, tuple):
            yield from map(str, _case_files(Path(case)))
    for solver in naming.solvers(named, options) if named else []:
        yield from _files_of(solver)


def outputs_of(given: Namespace, inputs: Iterable[str], others: Sequence[Path] = ()) -> list[Path]:
    """Return the reports' paths. Raise Problem if they or the other outputs would cost a file."""
    paths = [Path(name) for name in given.output]
    if paths or others:
        files.ensure_writable(paths, inputs, others)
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
    wanted = prompt.wanted(given, named, options)
    outputs = outputs_of(given, inputs_on_disk(named, options), [wanted.path] if wanted else [])
    findings = crosscheck.check(named, options, explainer_for(options), Shown(say))
    return deliver(prompt.write(wanted, findings, say), outputs, given, say)
