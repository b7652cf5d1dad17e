"""Which code a fault is in: that whose mutants change the failing tests, and few others.

This is Metallaxis (Papadakis and Le Traon, 2015), with plays as the tests.
"""

import math
import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
from tree_sitter import Node

from oracle import suite
from oracle.dice import INPUT_COUNT, Dice, dice_at
from oracle.mistakes import Fit, Mistake
from yutnori.checking.history import History
from yutnori.checking.more import Lab
from yutnori.explaining.mutating.bench import Bench, Subject
from yutnori.explaining.mutating.mutators import mutants
from yutnori.explaining.mutating.outcomes import AnswerTests, Outcome, Tests, play_tests
from yutnori.explaining.tracing.orders import LONG, Marks
from yutnori.languages.edits import Edit

# The logs to try, as powers of two, each with the number of inputs to try it on.
SIZES = {13: 32, 16: 24, 19: 4, LONG: 2}
ENOUGH = 30  # Tests that fail, and as many that pass, on a fault's best input.
FEW = 3  # Fewer failing tests than this may be plays that the trace misread.
SLOW = 0.025  # Seconds. For such runs, and past the second size, logs grow only until FEW fail.
INPUTS_EACH = 4  # For each fault. Every mutant runs on the first.
FINALISTS = 24  # The best mutants on that input, which run on the others too.
BROKEN = 0.4  # A mutant that breaks more of the other tests, such as one die fewer, tells nothing.
ANSWERS = 4  # Wrong ones, and as many right ones, where they stand in for plays.

Chosen = Mapping[Tests, Marks]  # Some tests of each input.


class Suspect(NamedTuple):
    """A node, with Ochiai's coefficients, from 0 to 1, for its best mutant."""

    node: Node
    score: float = 0.0  # How nearly the tests that it changes are the chosen ones.
    fixes: float = 0.0  # Likewise, counting only those that then pass.
    changed: int = 0
    chosen: int = 0

    @property
    def rank(self) -> float:
        return self.score + self.fixes


class Located(NamedTuple):
    mistake: Mistake | None  # None for the departures that no mistake accounts for.
    failing: Chosen  # The input that shows it best comes first.
    suspects: list[Suspect]  # The likeliest first.
    blocking: list[Suspect]  # Likewise, for the code that turns a blocked piece away.


@dataclass(frozen=True)
class Experiment:
    tests: Sequence[Tests] = ()
    faults: Sequence[Located] = ()
    finished: bool = False  # Every mutant was run.


def _balance(tests: Tests, failing: Marks) -> int:
    return min(int(failing.sum()), int((~tests.failing).sum()))


def _by_fault(tests: Sequence[Tests], fit: Fit) -> dict[Mistake | None, Chosen]:
    """Choose each fault's inputs: quick ones with many tests that fail and many that pass."""
    marks: dict[Mistake | None, dict[Tests, Marks]] = {fault: {} for fault in (*fit, None)}
    for some in tests:
        named = [some.due_to(mistake) for mistake in fit]
        rest = some.failing & ~np.any(named, axis=0) if fit else some.failing
        for fault, failing in zip(marks, [*named, rest], strict=True):
            if failing.any():
                marks[fault][some] = failing

    def worth(some: Tests, failing: Marks) -> tuple[int, float]:
        return min(_balance(some, failing), ENOUGH), _balance(some, failing) / len(failing)

    return {
        fault: dict(
            sorted(chosen.items(), key=lambda pair: worth(*pair), reverse=True)[:INPUTS_EACH]
        )
        for fault, chosen in marks.items()
        if chosen
    }


def _inputs(runs: History) -> list[Dice]:
    """Return failing inputs and others in turn, since an edit must not break what works."""
    others = [*suite.revealing(), *map(dice_at, random.Random(0).sample(range(INPUT_COUNT), 40))]
    pairs = zip_longest((run.dice for run in runs.wrong), others)
    return list(dict.fromkeys(dice for pair in pairs for dice in pair if dice))


def _tests(subject: Subject, bench: Bench, runs: History, fit: Fit, prunes: bool) -> list[Tests]:
    found: list[Tests] = []
    # Pruning is harmless unless it loses a best play.
    may_prune = prunes and all((run.answer or 0) > runs.expected(run.dice) for run in runs.wrong)
    for size, count in SIZES.items() if subject.reading and runs.wrong else ():
        assert subject.reading
        make = partial(play_tests, subject.reading, partial(bench.run, None), may_prune=may_prune)
        work = partial(make, size=size, seconds=subject.solver.limits.seconds)
        inputs = _inputs(runs) if count > INPUTS_EACH else [run.dice for run in runs.wrong]
        found += [tests for _, tests in bench.map(work, inputs[:count]) if tests]
        best = {
            fault: _balance(*next(iter(chosen.items())))
            for fault, chosen in _by_fault(found, fit).items()
        }
        is_large = size > min(SIZES) or any(tests.seconds > SLOW for tests in found)
        if is_large and max(best.values(), default=0) >= FEW:
            break
        if min(best.get(fault, 0) for fault in fit or [None]) >= ENOUGH:
            break
    if any(tests.failing.any() for tests in found):
        return found
    right = [run for run in runs.values() if not runs.fails(run.dice)]
    some = [*runs.failing[:ANSWERS], *right[:ANSWERS]]
    seconds = max((run.seconds for run in some if not run.exceeded_a_limit), default=1.0)
    return [AnswerTests({run.dice: run.answer for run in some}, runs.expected, seconds), *found]


def _ranked(
    chosen: Chosen, outcomes: Mapping[Edit, Mapping[Tests, Outcome]], nodes: Mapping[Edit, Node]
) -> dict[Edit, Suspect]:
    """Score the mutants that ran on all of these inputs."""
    wanted, found = np.concatenate(list(chosen.values())), {}
    failed = np.concatenate([tests.failing for tests in chosen])
    others = ~failed & ~wanted
    for edit in (edit for edit, results in outcomes.items() if results.keys() >= chosen.keys()):
        changed = np.concatenate([outcomes[edit][tests].changed for tests in chosen])
        failing = np.concatenate([outcomes[edit][tests].failing for tests in chosen])
        hits = int((changed & wanted).sum())
        fixed = int((changed & wanted & failed & ~failing).sum())
        broken = int((changed & others).sum())
        if hits and broken <= BROKEN * others.sum():
            scale = math.sqrt(wanted.sum() * (hits + broken))
            found[edit] = Suspect(nodes[edit], hits / scale, fixed / scale, hits, int(wanted.sum()))
    return dict(sorted(found.items(), key=lambda pair: -pair[1].rank))


def _best_of_each_node(ranked: Mapping[Edit, Suspect]) -> list[Suspect]:
    best: dict[Node, Suspect] = {}
    for suspect in ranked.values():
        best.setdefault(suspect.node, suspect)
    return list(best.values())


def experiment(subject: Subject, runs: History, fit: Fit, prunes: bool, lab: Lab) -> Experiment:
    nodes = mutants(subject.program)
    outcomes: dict[Edit, dict[Tests, Outcome]] = {edit: {} for edit in nodes}

    def outcome_of(job: tuple[Edit, Tests]) -> Outcome:
        edit, tests = job
        return tests.outcome(partial(bench.run, edit))

    def run(edits: Sequence[Edit], inputs: Sequence[Tests]) -> bool:
        jobs = [(edit, tests) for edit in edits for tests in inputs if tests not in outcomes[edit]]
        for (edit, tests), outcome in bench.map(outcome_of, jobs):
            outcomes[edit][tests] = outcome
        return all(tests in outcomes[edit] for edit, tests in jobs)

    def suspects(chosen: Chosen) -> list[Suspect]:
        first = dict(list(chosen.items())[:1])
        ranked = _ranked(first, outcomes, nodes)
        finalists = list(ranked)[:FINALISTS]
        if not lab.budget.spent() and run(finalists, list(chosen)):
            ranked = _ranked(chosen, {edit: outcomes[edit] for edit in finalists}, nodes)
        return _best_of_each_node(ranked)

    def located(faults: Mapping[Mistake | None, Chosen]) -> Iterator[Located]:
        for mistake, failing in faults.items():
            # A mutant must also leave alone the inputs that show nothing of the fault.
            others = [some for some in tests if not some.failing.any()][-INPUTS_EACH:]
            chosen = {**failing, **{some: some.failing for some in others}}
            blocked = {some: some.blocked for some in failing}
            is_a_collision = not mistake or mistake.kind.endswith("collision")
            yield Located(
                mistake, failing, suspects(chosen), suspects(blocked) if is_a_collision else []
            )

    with closing(Bench(subject, list(nodes), lab)) as bench:
        if not bench.holds(None):
            return Experiment()
        tests = _tests(subject, bench, runs, fit, prunes)
        faults = _by_fault(tests, fit)
        if len(faults) > 1 and sum(map(np.sum, faults.get(None, {}).values())) < FEW:
            faults.pop(None, None)  # A trace may misread a few plays.
        firsts = dict.fromkeys(next(iter(chosen)) for chosen in faults.values())
        finished = run(list(filter(bench.holds, nodes)), list(firsts))
        return Experiment(tests, list(located(faults)), finished)
