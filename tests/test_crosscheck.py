"""Every solver against the oracle: a test per solver and shard."""

import pytest

from reports import text
from reports.outline import outline
from reports.words import Words
from yutnori import naming, shards


def recipes(config):
    return naming.recipes([*naming.built_in(), *config.getoption("--solver")], naming.Manner())


def pytest_generate_tests(metafunc):
    names = [recipe.name for recipe in recipes(metafunc.config)]
    metafunc.parametrize("solver", range(len(names)), ids=names)
    examples = metafunc.config.getoption("--examples")
    metafunc.parametrize("part", shards.PARTS[: 1 + examples])


def test_solver_agrees(solver, part, pytestconfig, request):
    seed, examples = pytestconfig.getoption("--seed"), pytestconfig.getoption("--examples")
    findings, record = shards.check_part(recipes(pytestconfig), solver, part, seed, examples)
    request.node.user_properties.append(("shard", record))
    if not findings.ok:
        pytest.fail(text.render(outline(findings, Words("en"))), pytrace=False)
    assert findings.solvers[0].runs > 0
