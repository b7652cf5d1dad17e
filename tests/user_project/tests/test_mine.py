from typing import assert_type

import pytest

import yutnori
from yutnori.testing import assert_agrees


def in_the_test_module(dice: list[int]) -> int:
    return yutnori.best_score(dice)


def test_agrees() -> None:
    assert_agrees(in_the_test_module, budget=1)


def test_keywords_have_types() -> None:
    assert_agrees(in_the_test_module, dice="1234123412", time_limit=5, explain=False)
    with pytest.raises(ValueError, match="it takes"):
        assert_agrees(in_the_test_module, jobs="2")  # type: ignore[arg-type]


def test_fails_with_the_report() -> None:
    with pytest.raises(AssertionError, match="It answered 190 to every input"):
        assert_agrees("solvers.mine:constant")


def test_findings_have_real_types() -> None:
    findings = assert_type(yutnori.check("lanes", dice="1234123412"), yutnori.Findings)
    assert_type(findings.solvers[0].discrepancies, tuple[yutnori.Discrepancy, ...])
    assert assert_type(findings.solvers[0].runs, int) == 1
