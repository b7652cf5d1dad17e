import hashlib
import re

from oracle import suite
from oracle.answers import right_answer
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


def test_proved_solvers_are_still_the_files_that_were_proved():
    page = (ROOT / "docs" / "figures.md").read_text("utf-8")
    proved = dict(re.findall(r"^\| `(\w+)` \| `([0-9a-f]{64})` \|", page, re.M))
    assert proved.keys() >= {"graph", "lanes", "transitions"}
    for name, recorded in proved.items():
        source = (ROOT / "solvers" / f"{name}.py").read_text("utf-8")  # With Git's line endings.
        assert hashlib.sha256(source.encode()).hexdigest() == recorded, f"prove {name} again"
