"""The options of the pytest cross-check, and its merged report.

This is a plugin and not a conftest.py because pytest takes the path in `--solver ../x.cpp` for
a test's, and then never reads the checkout's conftest.py. Outside a checkout it does nothing.
"""

from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parent.parent
IN_CHECKOUT = (CHECKOUT / "tests" / "test_crosscheck.py").exists()


def pytest_addoption(parser: pytest.Parser) -> None:
    if IN_CHECKOUT:
        add = parser.getgroup("yutnori").addoption
        add("--solver", action="append", default=[], help="cross-check this solver too")
        add("--examples", type=int, default=100, help="inputs drawn by Hypothesis, per solver")
        add("--seed", type=int, default=0, help="the seed from which each shard's is derived")
        add("--discrepancy-report", action="append", default=[], help="a .json, .md or .html file")


def pytest_load_initial_conftests(early_config: pytest.Config, args: list[str]) -> None:
    # The same confusion makes pytest keep its cache beside the user's solver or report.
    ours = {"--solver", "--discrepancy-report"} & set(args)
    if IN_CHECKOUT and ours and early_config.rootpath != CHECKOUT:
        for plugin in "cacheprovider", "stepwise":
            early_config.pluginmanager.set_blocked(plugin)


def pytest_configure(config: pytest.Config) -> None:
    if not IN_CHECKOUT or hasattr(config, "workerinput"):
        return
    from reports.files import ensure_writable
    from reports.words import Problem
    from yutnori.request import Request

    paths = [Path(each) for each in config.getoption("--discrepancy-report")]
    try:
        Request([], examples=config.getoption("--examples"), seed=config.getoption("--seed"))
        for path in paths:
            ensure_writable(path)
    except Problem as problem:
        raise pytest.UsageError(str(problem)) from None
    if paths:
        config.pluginmanager.register(_Merger(paths, config.getoption("--seed")))


class _Merger:
    """xdist carries each test's `user_properties` from its worker to this process."""

    def __init__(self, paths: list[Path], seed: int) -> None:
        self.paths, self.seed = paths, seed
        self.shards: list[str] = []

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "call":
            self.shards += [str(data) for name, data in report.user_properties if name == "shard"]

    def pytest_sessionfinish(self) -> None:
        from reports import files
        from reports.words import Words
        from yutnori.shards import merge

        for path in self.paths if self.shards else ():
            files.write(merge(self.seed, self.shards), path, Words("en"))
