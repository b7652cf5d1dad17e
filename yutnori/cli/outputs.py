"""Make sure that no output of a command lands on a file that the command reads."""

from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from reports import files
from reports.findings import Result
from texts.problems import Problem, os_errors_as
from yutnori.cases.files import ANSWER_SUFFIXES, files_in
from yutnori.checking import naming
from yutnori.checking.options import CommandLine, Options
from yutnori.languages import sources
from yutnori.running.solvers import Command, Function, Solver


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
