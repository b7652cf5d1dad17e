"""`pytest --yutnori-solver X --yutnori-report r.md`. Without those options this does nothing."""

# Every pytest run in the environment loads this, so it must suit old releases of pytest too.
from __future__ import annotations

from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

CHECKOUT = Path(__file__).parent.parent
EXAMPLES, SEED = 100, 0


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("yutnori").addoption
    many: dict[str, Any] = {"action": "append", "default": []}
    add("--yutnori-solver", metavar="SOLVER", help="check this Dice Yutnori solver", **many)
    add("--yutnori-report", metavar="FILE", help="write a .json, .md or .html report", **many)


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(
    early_config: pytest.Config, parser: pytest.Parser, args: list[str]
) -> None:
    """The checkout's own options, which another project may want for itself.

    They are not in conftest.py because pytest takes the path in `--solver ../x.cpp` for a test's,
    and then never reads that file.
    """
    tests, here = CHECKOUT / "tests", early_config.invocation_params.dir
    places = [here, *(here / each.partition("::")[0] for each in args if each[:1] != "-")]
    ours = CHECKOUT in (here, early_config.rootpath) or any(
        place.resolve().is_relative_to(tests) for place in places
    )
    if not (ours and (tests / "test_crosscheck.py").exists()):
        return
    add = parser.getgroup("yutnori").addoption
    add("--solver", action="append", default=[], help="cross-check this solver too")
    add("--examples", type=int, default=EXAMPLES, dest="yutnori_examples", help="dice to draw")
    add("--seed", type=int, default=SEED, dest="yutnori_seed", help="the seed of those dice")
    add("--discrepancy-report", action="append", default=[], help="a .json, .md or .html file")
    # The same confusion makes pytest keep its cache beside the user's solver or report.
    if {"--solver", "--discrepancy-report"} & set(args) and early_config.rootpath != CHECKOUT:
        for plugin in "cacheprovider", "stepwise":
            early_config.pluginmanager.set_blocked(plugin)


def pytest_configure(config: pytest.Config) -> None:
    named, paths = config.getoption("yutnori_solver"), config.getoption("yutnori_report")
    with_built_ins = False
    if hasattr(config.option, "yutnori_seed"):
        more, reports = config.getoption("solver"), config.getoption("discrepancy_report")
        named, paths, with_built_ins = named + more, paths + reports, bool(more or reports)
    elif not (named or paths):
        return
    from reports.words import Problem

    try:
        if paths and not (named or with_built_ins):
            raise Problem("usage-required", what="--yutnori-solver")
        check = _Check(config, named, [Path(each) for each in paths], with_built_ins)
    except Problem as problem:
        raise pytest.UsageError(str(problem)) from None
    if named or paths:
        config.pluginmanager.register(check)


class _Check:
    """A test for each solver and part. Their findings travel from xdist's workers as text."""

    def __init__(
        self, config: pytest.Config, named: list[str], paths: list[Path], with_built_ins: bool
    ) -> None:
        from reports import files
        from yutnori.checking import naming
        from yutnori.checking.options import Options

        examples = config.getoption("yutnori_examples", EXAMPLES)
        seed = config.getoption("yutnori_seed", SEED)
        forced = str(config.getoption("hypothesis_seed", None))
        seed = int(forced) if forced.isdigit() and len(forced) < 19 else seed
        self.options = Options.read({"examples": examples, "seed": seed, "jobs": 1})
        built_in = naming.built_in() if with_built_ins else ()
        self.solvers = naming.solvers([*built_in, *named], self.options)
        self.paths = [] if hasattr(config, "workerinput") else [each.absolute() for each in paths]
        files.ensure_writable(self.paths, [p for s in self.solvers for p in naming.paths_of(s)])
        self.shards: list[str] = []

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> None:
        from yutnori.checking.shards import PARTS

        for place, solver in enumerate(self.solvers):
            for part in PARTS[: 1 + self.options.examples]:
                name = f"test_solver_agrees[{solver.name}-{part}]"
                item = _Part.from_parent(session, name=name, nodeid=f"yutnori::{name}")
                item.task = self, place, part
                item.extra_keyword_matches.add("yutnori")
                items.append(item)
                session.ihook.pytest_itemcollected(item=item)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, Any, None]:
        outcome = yield
        # Not in `user_properties`, which JUnit XML would carry.
        if call.when == "call" and isinstance(item, _Part):
            outcome.get_result().yutnori_shard = item.shard

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.shards += filter(None, [getattr(report, "yutnori_shard", None)])

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        from yutnori.checking.inputs import Inputs
        from yutnori.checking.results import Answers
        from yutnori.checking.shards import merge
        from yutnori.crosscheck import cross_check

        if not (self.paths and self.shards):
            return

        def run(place: int, inputs: Inputs) -> Answers:
            return cross_check([self.solvers[place]], inputs, self.options)[1][0]

        try:
            findings = merge(self.options.seed or 0, self.shards, run)
            for path in self.paths:
                findings.save(path)
        except ValueError as problem:
            pytest.exit(str(problem), pytest.ExitCode.USAGE_ERROR)


class _Part(pytest.Item):
    task: tuple[_Check, int, str]
    shard = ""

    def runtest(self) -> None:
        from yutnori.checking import shards
        from yutnori.checking.inputs import chosen
        from yutnori.crosscheck import cross_check

        check, place, part = self.task
        inputs = shards.part_of(chosen(check.options, []), part)
        findings, (answers,) = cross_check([check.solvers[place]], inputs, check.options)
        if findings.interrupted:
            raise KeyboardInterrupt
        self.shard = shards.as_text(place, part, findings.solvers[0], answers)
        if not findings.ok:
            pytest.fail(str(findings), pytrace=False)

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, self.name
