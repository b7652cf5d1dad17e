"""`pytest --yutnori-solver X --yutnori-report r.md`. Without those options this adds no test."""

# Every pytest run in the environment loads this, so it must suit old releases of pytest too.
from __future__ import annotations

from argparse import Namespace
from collections.abc import Generator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from yutnori.pytest_run import RUNS, PytestRun

if TYPE_CHECKING:
    from reports.findings import Result
    from reports.report import Findings
    from yutnori.checking.comparison import ResultAndAnswers
    from yutnori.pytest_report import Origin, Report
    from yutnori.running.solvers import Solver


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("yutnori").addoption
    many: dict[str, Any] = {"action": "append", "default": []}
    add("--yutnori-solver", metavar="SOLVER", help="check this Dice Yutnori solver", **many)
    report = (
        "write a .json, .md or .html report on those solvers (by default the built-in ones), "
        "and on each that assert_agrees checks"
    )
    add("--yutnori-report", metavar="FILE", help=report, **many)


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None, Any, None]:
    """Remove an earlier report if a conftest.py is broken, since pytest then starts no session."""
    outcome = yield
    given = early_config.known_args_namespace
    if outcome.excinfo and getattr(given, "yutnori_report", None) and not given.collectonly:
        from texts.problems import Problem
        from yutnori.checking import naming
        from yutnori.checking.options import Options

        with suppress(Problem):  # pytest has its own error to show.
            _report(given, naming.solvers(given.yutnori_solver, Options())).remove()


@pytest.hookimpl(trylast=True)  # After Hypothesis has loaded its profile.
def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "yutnori: added by --yutnori-solver or --yutnori-report")
    run = PytestRun(config.getoption("hypothesis_seed", None))
    RUNS.append(run)
    config.add_cleanup(RUNS.pop)  # type: ignore[arg-type]
    if not (config.option.yutnori_solver or config.option.yutnori_report):
        return
    from texts.problems import Problem

    try:
        check = _Check(config)
    except Problem as problem:
        raise pytest.UsageError(str(problem)) from None
    config.pluginmanager.register(check)
    if config.option.yutnori_report:
        run.recorder = check.recorder


def _paths(given: Namespace) -> list[Path]:
    return [Path(name).absolute() for name in given.yutnori_report]


def _report(given: Namespace, solvers: Sequence[Solver | Result]) -> Report:
    from yutnori.checking import naming
    from yutnori.pytest_report import Report

    inputs = [path for solver in solvers for path in naming.paths_of(solver)]
    inputs += [test.partition("::")[0] for test in given.file_or_dir or ()]
    return Report(_paths(given), inputs)


class _Check:
    """A test for each solver. Under xdist, the controller picks the seed and merges the results."""

    def __init__(self, config: pytest.Config) -> None:
        from yutnori.checking import naming
        from yutnori.checking.inputs import chosen
        from yutnori.explainer import explainer_for
        from yutnori.pytest_report import Recorder
        from yutnori.testing import options_of_hypothesis

        given = getattr(config, "workerinput", {})
        options = options_of_hypothesis()
        self.solvers = naming.solvers(config.option.yutnori_solver, options)
        # A worker with the last slow solver takes over the cores of those that are done.
        workers = given.get("workercount", 1)
        jobs = min(workers, 1 + 2 * workers // len(self.solvers))
        self.options = replace(options, jobs=jobs, seed=given.get("yutnori_seed", options.seed))
        self.inputs = chosen(self.options, [])
        self.explainer = explainer_for(self.options)

        self.report = _report(config.option, self.solvers) if not given else None
        send = self.report.receive if self.report else given["yutnori_channel"].send
        worker = given.get("workerid", "")
        self.recorder = Recorder(send, _paths(config.option), self.inputs.seed, worker)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        assert self.report
        # A test's own report would not do: it is never sent if the worker dies during the test.
        channel = node.gateway.newchannel()
        channel.setcallback(self.report.receive)
        node.workerinput.update(yutnori_seed=self.inputs.seed, yutnori_channel=channel)

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self, session: pytest.Session) -> None:
        if self.report and not session.config.option.collectonly:
            try:
                self.report.clear()
            except ValueError as problem:
                raise pytest.UsageError(str(problem)) from None

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> None:
        from yutnori.pytest_report import Origin

        ours: list[Any] = []
        for place, solver in enumerate(self.solvers):
            name = f"test_solver_agrees[{solver.name}]"
            item = _Test.from_parent(session, name=name, nodeid=f"yutnori::{name}")
            item.check, item.solver = self, solver
            item.origin = Origin(asserted=False, test="", worker="", number=place)
            item.fixturenames = []
            item.add_marker("yutnori")
            ours.append(item)
            session.ihook.pytest_itemcollected(item=item)
        # pytest counts what was collected by these reports.
        report = pytest.CollectReport("yutnori", "passed", None, ours)
        session.ihook.pytest_collectreport(report=report)
        items[:0] = ours  # They take longest.

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        for item in session.items:
            if isinstance(item, _Test):
                self.recorder.expect(item.origin, item.solver.name)

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self.recorder.test = nodeid

    @pytest.hookimpl(trylast=True)  # After the fixtures that an interrupted run has left open.
    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        config = session.config
        if not (self.report and config.option.yutnori_report) or config.option.collectonly:
            return
        try:
            if checks := self.report.checks():
                self.report.write(self._merged(checks, exitstatus == pytest.ExitCode.INTERRUPTED))
            else:
                self.report.remove()
        except ValueError as problem:
            pytest.exit(str(problem), pytest.ExitCode.USAGE_ERROR)

    def _merged(self, checks: dict[Origin, ResultAndAnswers], was_interrupted: bool) -> Findings:
        """Compare the checks. The plugin's own solvers first run each other's failing inputs."""
        from yutnori.checking.comparison import compare
        from yutnori.crosscheck import cross_check

        solvers = [self.solvers[origin.number] for origin in checks if not origin.asserted]
        own = [checked for origin, checked in checks.items() if not origin.asserted]
        asserted = [checked for origin, checked in checks.items() if origin.asserted]
        if own and not was_interrupted:
            options = replace(self.options, jobs=None)
            findings, own = cross_check(solvers, self.inputs, options, self.explainer, done=own)
            if not asserted:
                return findings  # Only then does its command check all that the report lists.
        return compare(self.inputs, [*own, *asserted])

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        for path in self.report.written if self.report else ():
            terminalreporter.write_sep("-", f"yutnori report: {path}")


class _Test(pytest.Item):
    check: _Check
    solver: Solver | Result
    origin: Origin
    fixturenames: list[str]  # Other plugins expect every test to have these.

    def runtest(self) -> None:
        from yutnori.crosscheck import cross_check

        check = self.check
        findings, (own,) = cross_check([self.solver], check.inputs, check.options, check.explainer)
        check.recorder.record(self.origin, own, check.inputs.seed)
        if findings.interrupted:
            raise KeyboardInterrupt
        if not findings.ok:
            pytest.fail(str(findings), pytrace=False)

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, self.name
