"""`--prompt FILE`: write the text to give to an assistant."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from reports import files, prompts
from reports.findings import Result
from reports.report import Findings
from texts.problems import Problem
from texts.words import Words, message
from yutnori.checking import naming
from yutnori.checking.options import CommandLine, Options


class Wanted(NamedTuple):
    path: Path
    subject: prompts.Subject


def wanted(given: Namespace, named: Sequence[str | CommandLine], options: Options) -> Wanted | None:
    """Return the prompt that was asked for, if any. Raise Problem if it cannot be written."""
    if given.prompt is None:
        return None
    if len(named) != 1:
        raise Problem("prompt-one", count=len(named))
    (solver,) = naming.solvers(named, options)
    if isinstance(solver, Result):  # The check says why it cannot be run.
        return None
    files.ensure_replaceable(Path(given.prompt))
    return Wanted(Path(given.prompt), naming.subject_of(solver))


def write(prompt: Wanted | None, findings: Findings, say: Words) -> Findings:
    """Write the prompt if the solver failed, and return the findings with a note on it."""
    if not prompt:
        return findings
    (result,) = findings.solvers
    if not result.failed:
        result = result.noting(message("no-prompt", path=str(prompt.path)))
    else:
        try:
            files.write_text(prompt.path, prompts.prompt(prompt.subject, result, say))
            result = result.noting(message("prompt-written", path=str(prompt.path)))
        except Problem as problem:
            result = replace(result, problem=problem.message)
    return replace(findings, solvers=(result,))
