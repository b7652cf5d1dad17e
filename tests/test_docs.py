import re

from oracle import suite
from oracle.table import right_answer
from tests.helpers import ROOT


def test_solver_of_the_walk_through_is_wrong_as_shown_and_right_after_its_fix():
    page = (ROOT / "docs" / "adding-a-solver.md").read_text()
    wrong = re.search(r"```python\n(.*?)```", page, re.S)[1]
    old, new = re.search(r"```diff\n-(.*)\n\+(.*)\n", page).groups()
    dice, got = re.search(r"dice +(.*)\n.*\n +got +(\d+)", page).groups()
    exec(wrong, before := {})
    exec(wrong.replace(old, new), after := {})
    dice = tuple(map(int, dice.split()))
    assert before["solve"](dice) == int(got) != right_answer(dice)
    assert all(after["solve"](each) == right_answer(each) for each in suite.best(30))
