"""The search for a patch: one edit at a time, each judged by what is then still wrong."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from oracle.dice import SAMPLES, Dice
from reports.findings import Lead, Result
from reports.words import Problem
from yutnori import crosscheck
from yutnori.checking.budget import Budget, Phase
from yutnori.checking.inputs import Inputs
from yutnori.checking.log import Log
from yutnori.checking.progress import SILENT, BarsOnly, Progress
from yutnori.crosscheck import Examined
from yutnori.explaining.input_output import LIKELY
from yutnori.languages.syntax import Parsed
from yutnori.repairing import kinds, patches
from yutnori.repairing.clues import clues_from
from yutnori.repairing.edits import Edit, applied
from yutnori.repairing.probing import Probes, Tally
from yutnori.repairing.statements import input_and_output_removed
from yutnori.repairing.switching import with_text
from yutnori.repairing.trying import Bench, built_afresh
from yutnori.running.pool import Pool
from yutnori.running.process import Cancelled
from yutnori.running.runner import Runner
from yutnori.running.solvers import Source

MOST_EDITS = 3
ROUNDS = 200, 1000, 3000  # After so many edits, a new build; most patches are in the first.
OWN_BUILD = 2.0  # What needing a build of its own adds to an edit's cost.
MOST_BUILDS = 100  # In each round.


class Repaired(NamedTuple):
    data: bytes
    inputs: int


class Repair:
    """Texts are UTF-8 bytes here."""

    def __init__(
        self, solver: Source, inputs: Inputs, pool: Pool, budget: Budget, progress: Progress
    ) -> None:
        self.solver, self.inputs, self.pool = solver, inputs, pool
        self.budget, self.progress = budget, progress
        self.leads: dict[int, Lead] = {}
        self._failed: dict[Dice, None] = {}  # On any version, so the whole check begins with them.
        self._seen: set[bytes] = set()

    def repaired(self, examined: Examined) -> Repaired | None:
        original = self.solver.files[self.solver.path]
        with suppress(Cancelled):
            if found := self._from(original, examined, MOST_EDITS):
                return self._without_what_is_not_needed(original, found)
        return None

    def _examined(self, data: bytes, *, explained: bool) -> Examined:
        """Built afresh. Without `explained`, this is the whole check, and no budget cuts it."""

        def only_find(log: Log, inputs: Inputs) -> Result:
            return crosscheck.find(log, inputs)[0]

        usual = self.inputs
        inputs = usual.beginning_with(
            [*SAMPLES, *list(self._failed)[-60:]] if explained else list(self._failed)[::-1]
        )
        budget = self.budget.part(Phase.EXPLAINING_TO_FIX if explained else Phase.ESSENTIAL)
        how = crosscheck.find_and_explain if explained else only_find
        with closing(Runner(with_text(self.solver, data), right=inputs.expected)) as runner:
            progress = SILENT if explained else BarsOnly(self.progress)
            examined = crosscheck.examine(runner, inputs, self.pool, budget, progress, how)
        if self.budget.interrupted():
            raise Cancelled
        if problem := examined.result.problem:
            raise Problem(problem.id, **problem.params)
        return examined

    def _checked(self, data: bytes) -> Repaired | Dice | None:
        """Or else the input on which it failed, if it compiles."""
        result, log = self._examined(data, explained=False)
        if result.ok:
            return Repaired(data, result.runs)
        if log and log.runs.failing:
            self._failed[log.runs.failing[0].dice] = None
            return log.runs.failing[0].dice
        return None

    def _onward(self, data: bytes, edits_left: int) -> Repaired | None:
        if data in self._seen or self.budget.spent():
            return None
        self._seen.add(data)
        examined = self._examined(data, explained=True)
        if examined.result.ok:
            whole = examined.result.coverage and examined.result.coverage.whole
            found = Repaired(data, examined.result.runs) if whole else self._checked(data)
            return found if isinstance(found, Repaired) else None
        return self._from(data, examined, edits_left) if edits_left else None

    def _from(self, data: bytes, examined: Examined, edits_left: int) -> Repaired | None:
        result, log = examined
        if not (log and log.runs.failing):
            return None
        self._failed |= dict.fromkeys(run.dice for run in log.runs.failing[:20])
        solver = with_text(self.solver, data)
        program = Parsed(data.decode(), solver.language)
        talks = any(
            run.failure and run.failure.how in ("unreadable", "output") for run in log.runs.failing
        )
        if talks or all(run.unread for run in log.runs.failing):
            for cleaned in self._cleaned(solver, program, log):
                if found := self._onward(cleaned, edits_left - 1):
                    return found
            return None
        probes = Probes(log, result.explanation)
        edits = kinds.candidates(program, clues_from(result.explanation, program))
        partly: list[tuple[Tally, bytes]] = []
        with self.progress.bar(solver.name, len(edits)) as advance:
            for start, stop in pairwise((0, *ROUNDS, None)):
                some = edits[start:stop]
                if not some or self.budget.spent():
                    break
                bench = self.pool.call(partial(Bench, solver, some, self.budget.spent))
                with closing(bench), closing(self._tried(some, bench, probes)) as tallies:
                    for edit, tally in tallies:
                        advance(1)
                        if tally.improved > 1 or tally.complete:
                            partly.append((tally, applied(data, edit.changes)))
                            self._note(data, edit, tally)
                            if found := self._pursued(*partly[-1], bench, probes, edits_left):
                                return found
                # Nothing so far mends a whole mistake, so build on what mends the most.
                partly.sort(key=lambda each: -each[0].improved)
                fresh = [(tally, text) for tally, text in partly if text not in self._seen]
                for tally, text in fresh[: 1 if edits_left > 1 else 0]:
                    promising = start or tally.improved >= tally.tried / 3
                    if promising and (found := self._onward(text, edits_left - 1)):
                        return found
        return None

    def _cleaned(self, solver: Source, program: Parsed, log: Log) -> Iterator[bytes]:
        """Without its debug prints or its input file, if it then prints a likely answer alone."""
        for edit in input_and_output_removed(program):
            data = applied(program.data, edit.changes)
            with built_afresh(with_text(solver, data), self.budget.spent) as run:
                given = (
                    [run(dice, solver.limits.seconds).answer for dice in SAMPLES[:3]] if run else []
                )
            if len(set(given)) > 1 and all(answer in LIKELY for answer in given):
                yield data
                return

    def _tried(
        self, edits: Sequence[Edit], bench: Bench, probes: Probes
    ) -> Generator[tuple[Edit, Tally], None, None]:
        def tried(edit: Edit) -> tuple[Edit, Tally]:
            with bench.edited(edit.changes) as run:
                return edit, probes.tally(run) if run else Tally()

        edits = [each for each in edits if not bench.is_refused(each)]
        slow = list(filter(bench.needs_a_build, edits))
        quick = [each for each in edits if not bench.needs_a_build(each)]
        later = [each._replace(cost=each.cost + OWN_BUILD) for each in slow[:MOST_BUILDS]]
        bench.calibrate(probes.witnesses[0], probes.seconds[probes.witnesses[0]])
        return self.pool.stream(tried, sorted(quick + later, key=lambda each: each.cost))

    def _pursued(
        self, tally: Tally, data: bytes, bench: Bench, probes: Probes, edits_left: int
    ) -> Repaired | None:
        if tally.complete:
            found = self._checked(data)
            if found is None or isinstance(found, Repaired):
                return found
            # Either it spoils this input, or there is one more fault, and a rarer one.
            if not self._fails(bench, probes, found):
                probes.add(found)
                self._seen.add(data)
                return None
        if edits_left > 1 and (tally.complete or tally.whole_part):
            return self._onward(data, edits_left - 1)
        return None

    def _fails(self, bench: Bench, probes: Probes, dice: Dice) -> bool:
        with bench.edited(()) as run:
            return not run or run(dice, bench.solver.limits.seconds).answer != probes.right(dice)

    def _note(self, data: bytes, edit: Edit, tally: Tally) -> None:
        if data == self.solver.files[self.solver.path] and tally.mended > 1:
            line = data.count(b"\n", 0, edit.changes[0].start) + 1
            if line not in self.leads or tally.mended > self.leads[line].mended:
                text = data.decode().split("\n")[line - 1].strip()[:200]
                self.leads[line] = Lead(line, text, tally.mended, tally.tried)

    def _without_what_is_not_needed(self, original: bytes, found: Repaired) -> Repaired:
        for data in patches.each_undone(original, found.data):
            fewer = self._checked(data)
            if isinstance(fewer, Repaired):
                return self._without_what_is_not_needed(original, fewer)
        return found
