"""A check that is cut short never agrees, and one solver's trouble is its own."""

from contextlib import closing
from dataclasses import replace
from functools import partial
from importlib import import_module

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import yutnori
from oracle import suite
from oracle.answers import right_answer
from oracle.dice import SAMPLES
from tests.helpers import SAMPLE, WRONG, needs, seeded
from texts.problems import Problem
from yutnori.checking import judging
from yutnori.checking.budget import Budget
from yutnori.checking.explainer import UNSCREENED, Explainer
from yutnori.checking.inputs import Inputs
from yutnori.checking.progress import SILENT
from yutnori.languages.language import OTHER
from yutnori.running.builds import Build
from yutnori.running.pool import Pool
from yutnori.running.process import Cancelled
from yutnori.running.runs import Run
from yutnori.running.solvers import Function

INPUTS = Inputs(0, SAMPLES, suite.load().core[:30], wide=suite.load().wide[:10])
ESSENTIAL = [*INPUTS.own, *INPUTS.core]
NONE = Explainer(lambda *_: UNSCREENED, None, lambda *_: True)
CUTS = "deadline", "budget", "ctrl-c", "dead worker", "machine", "cancelled", "our error", "doubt"


class ScriptedRunner:
    """Answers from the table, but for one input. After some runs, its check is cut."""

    solver, build = Function(name="scripted", limits=OTHER), Build(("built",))
    is_built, doubts_shared_runs = True, False

    def __init__(self, wrong_on, cut, after, budget):
        self.wrong_on, self.cut, self.runs_left, self.budget = wrong_on, cut, after, budget

    def run(self, inputs, pool, stop):
        for dice in inputs:
            if self.runs_left == 0:
                self.cut_now(pool)
            if stop() or (self.cut == "dead worker" and self.runs_left <= 0):
                return
            self.runs_left -= 1
            shared = self.cut == "doubt" and not self.doubts_shared_runs
            is_wrong = dice == self.wrong_on and not shared
            yield Run(dice, right_answer(dice) + is_wrong, 0.0, warm=shared)

    def run_serially(self, inputs, stop, fresh):
        return [Run(dice, right_answer(dice) + (dice == self.wrong_on), 0.0) for dice in inputs]

    def cut_now(self, pool):
        if self.cut == "deadline":
            self.budget.deadline = 0
        elif self.cut == "budget":
            self.budget.charge(Run(SAMPLE, None, 1e6))
        elif self.cut == "ctrl-c":
            pool.interrupted.set()
        elif self.cut == "doubt":
            self.doubts_shared_runs = True
        elif self.cut == "machine":
            raise Problem("cannot-run", reason="no memory")
        elif self.cut == "cancelled":
            raise Cancelled
        elif self.cut == "our error":
            raise ZeroDivisionError

    def rest(self):
        pass


def checked(wrong_on, cut, after):
    with closing(Pool(1)) as pool:
        budget = Budget(30, pool)
        runner = ScriptedRunner(wrong_on, cut, after, budget)
        examined = judging.examine(
            runner, INPUTS, pool, budget, SILENT, partial(judging.judge, explainer=NONE)
        )
    return examined.result


@settings(seeded, max_examples=400)
@given(st.sampled_from(ESSENTIAL), st.sampled_from(CUTS), st.integers(0, len(ESSENTIAL) + 5))
def test_wrong_solver_never_agrees_wherever_its_check_is_cut(wrong_on, cut, after):
    result = checked(wrong_on, cut, after)
    assert result.verdict == "wrong" or (result.verdict is None and result.problem)


def test_right_solver_agrees_only_once_the_essential_inputs_ran():
    assert checked(None, "deadline", len(ESSENTIAL)).verdict == "agrees"
    result = checked(None, "deadline", len(ESSENTIAL) - 1)
    assert result.verdict is None
    assert result.problem.params == {"count": len(ESSENTIAL) - 1, "needed": len(ESSENTIAL)}


@pytest.mark.slow
def test_fix_that_runs_out_of_time_says_how_far_it_got_and_how_to_finish(run):
    needs("g++")
    done = run("fix", WRONG, "--budget", 0.001)
    assert done.status == 2 and "NO VERDICT" in done.out
    assert "after 0 of the 364 inputs" in done.out and "wrong.cpp --budget 0" in done.out


@pytest.mark.parametrize(
    "step", ["yutnori.checking.naming.with_options", "yutnori.crosscheck.Runner"]
)
def test_our_error_with_one_solver_leaves_the_others_their_verdicts(here, monkeypatch, step):
    module, _, name = step.rpartition(".")
    usual = getattr(import_module(module), name)

    def faulty(solver, *more, **keywords):
        assert solver.name != "lanes"
        return usual(solver, *more, **keywords)

    monkeypatch.setattr(step, faulty)
    lanes, graph = yutnori.check("lanes", "graph", dice=SAMPLE).solvers
    assert (lanes.verdict, lanes.problem.id, graph.verdict) == (None, "our-fault", "agrees")


def test_explainer_gets_values_and_its_runs_count_even_if_it_fails():
    given = []

    def explain(solver, runs, more, *_):
        given.extend([runs, more.ask(INPUTS.core)])
        raise ZeroDivisionError

    with closing(Pool(1)) as pool:
        runner = ScriptedRunner(SAMPLE, None, -1, None)
        how = partial(judging.judge, explainer=replace(NONE, explain=explain))
        result, _ = judging.examine(runner, INPUTS, pool, Budget(0, pool), SILENT, how)
    assert [len(runs) for runs in given] == [1, 1 + len(INPUTS.core)]
    assert (result.verdict, result.runs) == ("wrong", len(given[1]))
    assert [note.id for note in result.notes] == ["not-explained"]
