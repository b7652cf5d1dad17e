"""For your own tests: `assert_agrees(solve)`."""

import os
import zlib

import hypothesis

from oracle.dice import FACES, LENGTH
from yutnori import crosscheck
from yutnori.checking import naming
from yutnori.checking.inputs import chosen
from yutnori.checking.options import Named, Options
from yutnori.explainer import explainer_for

__all__ = ["assert_agrees"]

KEPT = 3  # Failing inputs that the example database keeps for a solver.


def options_of_hypothesis() -> Options:
    """Return the examples and seed that Hypothesis's profile and --hypothesis-seed ask for."""
    settings, forced = hypothesis.settings(), hypothesis.core.global_force_seed
    seed = 0 if settings.derandomize else None
    if forced is not None and not settings.derandomize:  # Hypothesis ranks them so too.
        fits = isinstance(forced, int) and abs(forced) < 2**63
        seed = forced if fits else zlib.crc32(str(forced).encode())
    draws = settings.max_examples if hypothesis.Phase.generate in settings.phases else 0
    return Options.read({"examples": draws, "seed": seed})


def assert_agrees(solver: Named) -> None:
    """Check a solver as `yutnori.check` does. Raises AssertionError, with the report, if it fails.

    It follows the active Hypothesis settings, and --hypothesis-seed. A failing input goes into the
    example database, and runs first next time.
    """
    __tracebackhide__ = True
    settings, options = hypothesis.settings(), options_of_hypothesis()
    # As in Hypothesis, a run with a given seed does not depend on earlier runs.
    reuses = hypothesis.core.global_force_seed is None and hypothesis.Phase.reuse in settings.phases
    database = settings.database if reuses else None

    name = getattr(solver, "__qualname__", None) or naming.long_name(solver)
    key = os.fsencode(f"yutnori {getattr(solver, '__module__', '')} {name}")
    stored = sorted(database.fetch(key)) if database else []
    first = [tuple(each) for each in stored if len(each) == LENGTH and set(each) <= set(FACES)]

    inputs = chosen(options, []).beginning_with(first)
    solvers = naming.solvers([solver], options)
    findings, _ = crosscheck.cross_check(solvers, inputs, options, explainer_for(options))
    (result,) = findings.solvers
    if findings.interrupted:
        raise KeyboardInterrupt
    if database and result.verdict:
        failing = [bytes(each.dice) for each in result.discrepancies[:KEPT]]
        for each in failing:
            database.save(key, each)
        for each in set(stored).difference(failing):
            database.delete(key, each)
    if not findings.ok:
        raise AssertionError(str(findings))
