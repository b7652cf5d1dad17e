from oracle import suite
from oracle.search import best_score
from reports.findings import Explanation, Part
from tests.helpers import rules_named
from yutnori.checking.log import Runs
from yutnori.repairing.goals import goals, reached
from yutnori.running.runs import Run

IDS = "score:inner-19:18", "no-collision:ring-40"


def program(*ids):
    asked = []
    return asked, lambda dice: asked.append(dice) or best_score(dice, rules_named(*ids))


def test_edit_that_removes_a_mistake_meets_a_goal_and_another_is_dropped_at_once():
    runs = Runs(best_score)
    runs |= {dice: Run(dice, program(*IDS)[1](dice), 0) for dice in suite.load().core[:20]}
    wanted = goals(runs, Explanation(True, 0, 0, tuple(Part(id, "other", ()) for id in IDS)))
    assert len(wanted) == 3
    for left in (), IDS[:1], IDS[1:]:
        assert reached(wanted, program(*left)[1])[0]
    asked, unchanged = program(*IDS)
    assert not reached(wanted, unchanged)[0] and len(asked) <= 4
    assert not reached(wanted, program(IDS[0], "pieces:2")[1])[0]
