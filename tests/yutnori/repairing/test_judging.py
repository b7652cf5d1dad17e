"""The order in which edits are judged, on a bench whose edits say how they behave."""

from contextlib import closing, contextmanager

import pytest

from tests.helpers import SAMPLE
from yutnori.repairing import judging
from yutnori.repairing.edits import Edit
from yutnori.running.pool import Pool

EDITS = [Edit(number, ()) for number in range(150)]


class Bench:
    def __init__(self, right=(), promising=(), gains=None):
        self.right, self.promising, self.gains = right, promising, gains or {}
        self.builds, self.run = 0, []

    def prepare(self, edits):
        self.builds += 1

    def is_refused(self, edit):
        return False

    needs_a_build = is_refused

    def is_promising(self, edit):
        return edit.cost in self.promising

    def gain(self, edit):
        return self.gains.get(edit.cost, 0)

    @contextmanager
    def edited(self, edit):
        self.run.append(edit.cost)
        yield lambda dice: 190 if edit.cost in self.right else 7


def first_worth_a_check(bench, alone=True):
    with closing(Pool(1)) as pool:
        found = judging.judged(EDITS, bench, [{SAMPLE: 190}], alone, pool)
        return next((each.edit.cost for each in found if each.worth_a_check), None)


def test_only_promising_edits_get_a_whole_run_at_first():
    bench = Bench(right={70}, promising={30, 70})
    assert (first_worth_a_check(bench), bench.run, bench.builds) == (70, [30, 70], 1)


def test_likely_edit_that_a_preview_put_off_is_tried_before_the_next_build():
    bench = Bench(right={3, 120}, promising={120})
    assert (first_worth_a_check(bench), bench.builds) == (3, 1)


@pytest.mark.parametrize(("alone", "chosen"), [(False, 9), (True, None)])
def test_among_several_faults_the_edit_that_removes_most_departures_is_taken(alone, chosen):
    bench = Bench(promising={5, 9}, gains={5: 0.3, 9: 0.6})
    assert first_worth_a_check(bench, alone) == chosen
