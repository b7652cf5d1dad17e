"""Try the edits at the suspect code, and choose by the departures they leave."""

from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from functools import partial
from itertools import islice
from typing import NamedTuple

from oracle.dice import SAMPLES
from yutnori.mutating.bench import Bench, Lab, Runs, Subject
from yutnori.mutating.edits import Edit
from yutnori.mutating.locating import Experiment, Located
from yutnori.mutating.outcomes import Tests
from yutnori.repairing import additions, changes
from yutnori.tracing.orders import UNTRACED
from yutnori.tracing.traces import NOISE
from yutnori.tracing.values import Board

SUSPECTS, BLOCKING = 6, 1  # The nodes to edit for each fault.
WEAK = 0.4  # Below this score, only the best is edited.
MOST = 400  # Edits of one kind in a round.
INPUTS, FINALISTS = 20, 8  # The edits that do best on the first inputs run on more.
QUICK = 0.008  # Seconds.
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


def _size(edit: Edit, data: bytes) -> int:
    """Count the characters that the edit adds, so that removing comes first.

    All numbers count alike, so that they keep their order, the nearest first.
    """
    if edit.text.isdigit():
        return 1
    old = data[edit.start : edit.end].decode()
    return len(edit.text.replace(old, "", 1).strip())


def edits_for(subject: Subject, found: Experiment, board: Board) -> list[Edit]:
    """Return the edits to try, the shortest first."""
    program, reading = subject.program, subject.reading

    def shortest(edits: Iterable[Edit]) -> list[Edit]:
        new = (each for each in edits if each.applied_to(program.data) != program.data)
        return sorted(dict.fromkeys(new), key=lambda each: _size(each, program.data))

    nodes = [
        suspect.node
        for fault in found.faults
        for suspect in (*fault.suspects[:SUSPECTS], *fault.blocking[:BLOCKING])
        if suspect.score >= min(WEAK, fault.suspects[0].score if fault.suspects else 0)
    ]
    kinds = [[each for node in nodes for each in kind(program, node)] for kind in changes.KINDS]
    if reading and reading.moves:
        total = reading.sites[reading.moves[0]].node
        kinds.append([*additions.guard_added(program, total, board)])
    kinds.append([*additions.lanes_joined(program, board)])
    return shortest(each for kind in kinds for each in shortest(kind)[:MOST])


def _first(fault: Located) -> list[Tests]:
    """Return a fault's best input, and its next ones too if they are quick to run."""
    best, *others = fault.failing
    return [best, *(each for each in others if each.seconds < QUICK)]


def _effect(runs: Runs, inputs: Sequence[Tests], found: Experiment) -> Effect:
    """Stop at the first input after which the edit has broken more than it has fixed."""
    removed, added, passed = 0, 0, {}
    for tests in inputs:
        passed[tests] = ~tests.outcome(runs).failing
        removed += int((tests.failing & passed[tests]).sum())
        added += int((~tests.failing & ~passed[tests]).sum())
        if added > removed:
            return Effect(removed, added)
    shares = [0.0]
    for fault in found.faults:
        run = [(marks, passed[tests]) for tests, marks in fault.failing.items() if tests in passed]
        shares.append(sum((a & b).sum() for a, b in run) / sum(a.sum() for a, _ in run))
    return Effect(removed, added, float(max(shares)))


def best_edit(
    subject: Subject,
    found: Experiment,
    board: Board,
    lab: Lab,
) -> bytes | None:
    """Take the shortest edit that ends a fault, or else the one that leaves fewest departures."""
    data, edits = subject.program.data, edits_for(subject, found, board)
    first = list(dict.fromkeys(tests for fault in found.faults for tests in _first(fault)))
    own = [tests for fault in found.faults for tests in fault.failing]
    more = list(dict.fromkeys([*first, *own, *found.tests[-INPUTS:]]))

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
        with closing(bench.each(tried, held)) as results:
            for edit, effect in results:
                so_far[edit] = effect
                if effect.ends_a_fault:
                    yield edit, effect
        gaining = [edit for edit in so_far if so_far[edit].gain > 0]
        gaining.sort(key=lambda edit: -so_far[edit].gain)
        with closing(bench.each(answers, gaining)) as answered:
            finalists = list(islice((edit for edit, does in answered if does), FINALISTS))
        yield from bench.each(
            lambda edit: _effect(partial(bench.run, edit), more, found), finalists
        )

    best, most = None, Effect()
    with closing(Bench(subject, edits, lab)) as bench, closing(effects()) as results:
        for edit, effect in results:
            helps = effect.share >= LEAST and effect.added <= LEAST * effect.removed
            if effect.ends_a_fault or (helps and effect.gain > most.gain):
                best, most = edit, effect
            if effect.ends_a_fault:
                break
    return best.applied_to(data) if best else None
