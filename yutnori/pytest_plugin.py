"""`pytest --yutnori-solver X --yutnori-report r.md`. Without those options this does nothing."""

# Every pytest run in the environment loads this, so it must suit old releases of pytest too.
from __future__ import annotations

import json
from collections.abc import Generator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("yutnori").addoption
    many: dict[str, Any] = {"action": "append", "default": []}
    add("--yutnori-solver", metavar="SOLVER", help="check this Dice Yutnori solver", **many)
    report = "write a .json, .md or .html report; with no --yutnori-solver, on the built-in solvers"
    add("--yutnori-report", metavar="FILE", help=report, **many)


@pytest.hookimpl(trylast=True)  # After Hypothesis has loaded its profile and its seed.
def pytest_configure(config: pytest.Config) -> None:
    named, paths = config.getoption("yutnori_solver"), config.getoption("yutnori_report")
    if not (named or paths):
        return
    from reports.words import Problem

    try:
        config.pluginmanager.register(_Check(config, named, [Path(each) for each in paths]))
    except Problem as problem:
        raise pytest.UsageError(str(problem)) from None


class _Check:
    """A test for each solver. Under xdist, the controller picks the seed and merges the results."""

    def __init__(self, config: pytest.Config, named: list[str], paths: list[Path]) -> None:
        from reports import files
        from yutnori.checking import naming
        from yutnori.checking.inputs import chosen
        from yutnori.explainer import explainer_for
        from yutnori.testing import options_of_hypothesis

        given = getattr(config, "workerinput", {})
        options = options_of_hypothesis()
        self.solvers = naming.solvers(named, options)
        # A worker with the last slow solver takes over the cores of those that are done.
        workers = given.get("workercount", 1)
        jobs = min(workers, 1 + 2 * workers // len(self.solvers))
        self.options = replace(options, jobs=jobs, seed=given.get("yutnori_seed", options.seed))
        self.inputs = chosen(self.options, [])
        self.explainer = explainer_for(self.options)
        self.paths = [] if given else [each.absolute() for each in paths]
        files.ensure_writable(self.paths, [p for s in self.solvers for p in naming.paths_of(s)])
        self.done: dict[int, str] = {}  # By the solver's place, its result and answers as JSON.
        self.written: list[Path] = []

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["yutnori_seed"] = self.inputs.seed

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> None:
        ours: list[Any] = []
        for place, solver in enumerate(self.solvers):
            name = f"test_solver_agrees[{solver.name}]"
            ours.append(item := _Test.from_parent(session, name=name, nodeid=f"yutnori::{name}"))
            item.check, item.place = self, place
            item.extra_keyword_matches.add("yutnori")
            session.ihook.pytest_itemcollected(item=item)
        # pytest counts what was collected by these reports.
        report = pytest.CollectReport("yutnori", "passed", None, ours)
        session.ihook.pytest_collectreport(report=report)
        items[:0] = ours  # They take longest.

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, Any, None]:
        outcome = yield
        # Not in `user_properties`, which JUnit XML would carry.
        if call.when == "call" and isinstance(item, _Test) and item.checked:
            outcome.get_result().yutnori_checked = item.place, item.checked

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.done.update(filter(None, [getattr(report, "yutnori_checked", None)]))

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if not (self.paths and self.done):
            return
        import msgspec

        from oracle.dice import Dice
        from reports.findings import FailureKind, Result
        from yutnori.checking.comparison import Checked
        from yutnori.crosscheck import cross_check

        form, places = tuple[Result, list[tuple[Dice, int | FailureKind | None]]], sorted(self.done)
        sent = (msgspec.convert(json.loads(self.done[place]), form) for place in places)
        done = [Checked(result, dict(answers)) for result, answers in sent]
        solvers, options = [self.solvers[each] for each in places], replace(self.options, jobs=None)
        try:
            findings, _ = cross_check(solvers, self.inputs, options, self.explainer, done=done)
            for path in self.paths:
                findings.save(path)
                self.written.append(path)
        except ValueError as problem:
            pytest.exit(str(problem), pytest.ExitCode.USAGE_ERROR)

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        for path in self.written:
            terminalreporter.write_sep("-", f"yutnori report: {path}")


class _Test(pytest.Item):
    check: _Check
    place: int
    checked = ""

    def runtest(self) -> None:
        import msgspec

        from yutnori.crosscheck import cross_check

        check = self.check
        findings, (own,) = cross_check(
            [check.solvers[self.place]], check.inputs, check.options, check.explainer
        )
        if findings.interrupted:
            raise KeyboardInterrupt
        self.checked = json.dumps(msgspec.to_builtins([own.result, list(own.answers.items())]))
        if not findings.ok:
            pytest.fail(str(findings), pytrace=False)

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, self.name
