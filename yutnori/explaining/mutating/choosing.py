"""Choose among some edits by the departures that they leave."""

from collections.abc import Generator, Sequence
from contextlib import closing
from functools import partial
from itertools import islice
from typing import NamedTuple

from tree_sitter import Node

from oracle.dice import SAMPLES
from yutnori.checking.more import Lab
from yutnori.explaining.mutating.bench import Bench, RunProgram, Subject
from yutnori.explaining.mutating.locating import Experiment, Located
from yutnori.explaining.mutating.outcomes import Tests
from yutnori.explaining.tracing.orders import UNTRACED
from yutnori.explaining.tracing.traces import NOISE
from yutnori.languages.edits import Edit

SUSPECTS = 6  # The nodes to edit for each fault. Each brings up to hundreds of edits.
BLOCKING = 1  # Besides those, of the nodes that turn a blocked piece away.
WEAK = 0.4  # Below this score a node's mutants say little, so only the best is edited.
FINALISTS = 8  # The edits that do best on the first inputs. Only they run on more.
LAST_INPUTS = 20  # Those further inputs, which show whether an edit breaks something else.
QUICK = 0.008  # Seconds. An input that takes less is cheap enough to try every edit on.
LEAST = 0.1  # The share of a fault's failing tests that an edit must pass, to be kept.


class Effect(NamedTuple):
    """What an edit does to the tests that it was run against."""

    removed: int = 0  # Failing tests that now pass.
    added: int = 0
    share: float = 0.0  # The most that it removes of any one fault's.

    @property
    def gain(self) -> int:
        return self.removed - self.added

    @property
    def adds_none(self) -> bool:
        return self.added <= NOISE * self.removed

    @property
    def ends_a_fault(self) -> bool:
        return self.adds_none and self.share >= 1 - NOISE


def suspect_nodes(found: Experiment) -> list[Node]:
    """Return the code that is worth editing, for each fault."""
    nodes = []
    for fault in found.faults:
        best_score = fault.suspects[0].score if fault.suspects else 0
        suspects = *fault.suspects[:SUSPECTS], *fault.blocking[:BLOCKING]
        nodes += [suspect.node for suspect in suspects if suspect.score >= min(WEAK, best_score)]
    return nodes


def _first(fault: Located) -> list[Tests]:
    """Return a fault's best input, and its next ones too if they are quick to run."""
    best, *others = fault.failing
    return [best, *(tests for tests in others if tests.seconds < QUICK)]


def _effect(run_program: RunProgram, inputs: Sequence[Tests], found: Experiment) -> Effect:
    """Stop at the first input after which the edit has broken more than it has fixed."""
    removed, added, passed = 0, 0, {}
    for tests in inputs:
        passed[tests] = ~tests.outcome(run_program).failing
        removed += int((tests.failing & passed[tests]).sum())
        added += int((~tests.failing & ~passed[tests]).sum())
        if added > removed:
            return Effect(removed, added)
    shares = [0.0]
    for fault in found.faults:
        failed = {tests: marks for tests, marks in fault.failing.items() if tests in passed}
        fixed = sum((marks & passed[tests]).sum() for tests, marks in failed.items())
        shares.append(fixed / sum(marks.sum() for marks in failed.values()))
    return Effect(removed, added, float(max(shares)))


def best_edit(
    subject: Subject,
    found: Experiment,
    edits: Sequence[Edit],
    lab: Lab,
) -> bytes | None:
    """Take the shortest edit that ends a fault, or else the one that leaves fewest departures."""
    first = list(dict.fromkeys(tests for fault in found.faults for tests in _first(fault)))
    own = [tests for fault in found.faults for tests in fault.failing]
    more = list(dict.fromkeys([*first, *own, *found.tests[-LAST_INPUTS:]]))

    def tried(edit: Edit) -> Effect:
        effect = _effect(partial(bench.run, edit), first, found)
        if not effect.ends_a_fault:
            return effect
        return _effect(partial(bench.run, edit), more, found) if answers(edit) else Effect()

    def answers(edit: Edit) -> bool:
        """Plays do not show the answer, so an edit could improve them by never keeping a best."""
        return bool(bench.run(edit, SAMPLES[0], UNTRACED, subject.solver.limits.seconds).answer)

    def effects() -> Generator[tuple[Edit, Effect], None, None]:
        held = list(filter(bench.holds, edits))
        so_far = {}
        with closing(bench.map(tried, held)) as results:
            for edit, effect in results:
                so_far[edit] = effect
                if effect.ends_a_fault:
                    yield edit, effect
        gaining = [edit for edit in so_far if so_far[edit].gain > 0]
        gaining.sort(key=lambda edit: -so_far[edit].gain)
        with closing(bench.map(answers, gaining)) as answered:
            finalists = list(islice((edit for edit, does in answered if does), FINALISTS))
        yield from bench.map(lambda edit: _effect(partial(bench.run, edit), more, found), finalists)

    best, most = None, Effect()
    with closing(Bench(subject, edits, lab)) as bench, closing(effects()) as results:
        for edit, effect in results:
            helps = effect.share >= LEAST and effect.added <= LEAST * effect.removed
            if effect.ends_a_fault or (helps and effect.gain > most.gain):
                best, most = edit, effect
            if effect.ends_a_fault:
                break
    return best.applied_to(subject.program.data) if best else None
