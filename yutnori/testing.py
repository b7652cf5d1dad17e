"""For your own tests: `assert_agrees(solve)`."""

import os
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import hypothesis
from hypothesis.database import ExampleDatabase

from oracle.dice import FACES, LENGTH, Dice
from reports.report import Findings
from texts.words import Message
from yutnori import crosscheck
from yutnori.checking import naming
from yutnori.checking.inputs import chosen
from yutnori.checking.options import Cases, Named, Options
from yutnori.explainer import explainer_for
from yutnori.pytest_run import RUNS

__all__ = ["assert_agrees"]

KEPT = 3  # Failing inputs that the example database keeps for a solver.


def options_of_hypothesis(**keywords: Any) -> Options:
    """Return the options given, and otherwise the examples and seed that Hypothesis would use."""
    settings = hypothesis.settings()
    draws = settings.max_examples if hypothesis.Phase.generate in settings.phases else 0
    seed = 0 if settings.derandomize else _forced_seed()  # Hypothesis ranks them so too.
    given = {name: value for name, value in keywords.items() if value is not None}
    return Options.read({"examples": draws, "seed": seed} | given)


def _forced_seed() -> int | None:
    """Return the seed for --hypothesis-seed, which takes any text."""
    text = RUNS[-1].hypothesis_seed
    if text is None:
        return None
    with suppress(ValueError):
        if abs(int(text)) < 2**63:
            return int(text)
    return zlib.crc32(os.fsencode(text))


def assert_agrees(
    solver: Named,
    *,
    examples: int | None = None,
    dice: Sequence[int] | str | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    cases: Cases | None = None,
    only_cases: bool = False,
    budget: float | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    python: str | None = None,
    batch: bool = False,
    unconfined: bool = False,
    explain: bool = True,
) -> None:
    """Check a solver as `yutnori.check` does. Raises AssertionError, with the report, if it fails.

    Unless `examples` and `seed` are given, it follows the active Hypothesis settings and
    --hypothesis-seed. A failing input goes into the example database, and runs first next time.
    """
    __tracebackhide__ = True
    options = options_of_hypothesis(**locals())
    database = _database(options)
    name = getattr(solver, "__qualname__", None) or naming.long_name(solver)
    key = os.fsencode(f"yutnori {getattr(solver, '__module__', '')} {name}")
    stored = sorted(database.fetch(key)) if database else []
    first = [tuple(value) for value in stored if len(value) == LENGTH and set(value) <= set(FACES)]

    findings = _check(solver, options, first)
    (result,) = findings.solvers
    if findings.interrupted:
        raise KeyboardInterrupt
    if database and result.verdict:
        failing = [bytes(discrepancy.dice) for discrepancy in result.discrepancies[:KEPT]]
        for value in failing:
            database.save(key, value)
        for value in set(stored).difference(failing):
            database.delete(key, value)
    if not findings.ok:
        raise AssertionError(str(findings))


def _database(options: Options) -> ExampleDatabase | None:
    """Return the example database, unless a seed or the caller has fixed the inputs."""
    settings = hypothesis.settings()
    are_fixed = options.seed is not None or options.dice or options.only_cases
    if are_fixed or hypothesis.Phase.reuse not in settings.phases:
        return None
    return settings.database


def _check(named: Named, options: Options, first: Sequence[Dice]) -> Findings:
    """Check one solver, and record it for the report of the pytest run, if there is to be one."""
    (solver,) = naming.solvers([named], options)
    if callable(named) and (module := getattr(named, "__module__", None)):
        solver = replace(solver, name=f"{module}:{solver.name}")

    if recorder := RUNS[-1].recorder:
        origin = recorder.new_origin()
        recorder.expect(origin, solver.name)
        case_files = [os.fspath(case) for case in options.cases if not isinstance(case, tuple)]
        recorder.refuse_reports_among([*case_files, *naming.paths_of(solver)])
        if options.seed is None:
            options = replace(options, seed=recorder.seed)

    warnings: list[Message] = []
    inputs = chosen(options, warnings).beginning_with(first)
    findings, (checked,) = crosscheck.cross_check([solver], inputs, options, explainer_for(options))
    if recorder:
        recorder.record(origin, checked, inputs.seed)
    return replace(findings, warnings=tuple(warnings))
