"""The search for a patch.

A version of the program is explained, and edits are tried from the likeliest on. One that removes
a mistake gives the next version. A version that agrees is a patch, if it is also sound.
"""

from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from time import monotonic
from typing import NamedTuple

from oracle.dice import SAMPLES, Dice
from reports.findings import Lead, Result
from reports.words import Problem, message
from yutnori import crosscheck
from yutnori.checking.budget import Budget, FixBudget, Phase
from yutnori.checking.inputs import Inputs
from yutnori.checking.log import Log, Runs
from yutnori.checking.progress import Progress, Stage
from yutnori.explaining.evidence import first_evidence
from yutnori.explaining.explain import explain
from yutnori.explaining.input_output import LIKELY
from yutnori.explaining.measures import Departures
from yutnori.languages.language import Language
from yutnori.languages.syntax import Parsed
from yutnori.repairing import goals, judging, kinds, patches
from yutnori.repairing.clues import clues_from
from yutnori.repairing.edits import Edit, applied
from yutnori.repairing.places import Places
from yutnori.repairing.statements import input_and_output_removed
from yutnori.repairing.trying import Bench, built_afresh
from yutnori.repairing.verifying import fresh_inputs, is_unsound
from yutnori.running.pool import Pool
from yutnori.running.process import Cancelled
from yutnori.running.runner import Runner
from yutnori.running.solvers import Editable, with_text

MOST_EDITS = 4


class Version(NamedTuple):
    solver: Editable  # With more time than the judge gives, if it needs that.
    result: Result
    runs: Runs | None = None
    places: Places = Places()
    sound: bool = False

    @property
    def data(self) -> bytes:
        return self.solver.files[self.solver.path]


class Repair:
    """Texts are UTF-8 bytes here."""

    def __init__(
        self, language: Language, inputs: Inputs, pool: Pool, budget: FixBudget, progress: Progress
    ) -> None:
        self.language, self.inputs, self.pool = language, inputs, pool
        self.budget, self.progress = budget, progress
        self.leads: dict[int, Lead] = {}
        self.unchecked: bytes | None = None  # The version that was being checked.
        self.seconds_untried = 0.0  # What the original's edits that are left would take.
        self._failed: list[Dice] = []  # On any version, so each check begins with them.
        self._seen: set[bytes] = set()
        self._original = b""

    def examined(self, solver: Editable, budget: Budget, progress: Progress) -> Version:
        found = Version(solver, Result(solver.name, None))

        def examine(log: Log, inputs: Inputs) -> Result:
            nonlocal found
            evidence, failed = None, self._failed[:4]
            log.ask(failed, Phase.ESSENTIAL)
            if failed and not log.runs.failing:
                evidence = first_evidence(log)
                if is_unsound(log, evidence.tracer, self._original, failed):
                    return found.result
            result, evidence = crosscheck.find(log, inputs, evidence)
            departs = evidence and Departures(evidence).loss_of(())
            if sound := bool(failed) and result.ok and not departs:
                log.ask(fresh_inputs(log.runs), until=lambda: log.runs.failing)
            found = found._replace(runs=log.runs, sound=sound and len(log.runs) > len(failed))
            if not log.runs.failing:
                return replace(result, runs=len(log.runs))
            told = explain(log, inputs, evidence)
            if (
                told.evidence.traces
                and (tracer := told.evidence.tracer)
                and not tracer.solver.own_way
            ):
                places = Places([each for each in told.faults if each.seen], tracer)
                found = Version(
                    replace(solver, limits=tracer.solver.limits), result, told.runs, places
                )
            return crosscheck.with_explanation(log, told)

        with closing(Runner(solver, right=self.inputs.expected)) as runner:
            result, _ = crosscheck.examine(
                runner, self.inputs, self.pool, budget, progress, examine
            )
        return found._replace(result=result)

    def repaired(self, version: Version) -> Version | None:
        self._original = version.data
        with suppress(Cancelled):
            return self._from(version, MOST_EDITS)
        return None

    def _from(self, version: Version, edits_left: int) -> Version | None:
        if not (edits_left and version.runs and version.runs.failing):
            return version if version.sound else None
        self._failed[:0] = [run.dice for run in version.runs.failing[:2]]
        with closing(self._improved(version, version.runs)) as improved:
            for data in (each for each in improved if each not in self._seen):
                self._seen.add(data)
                self.unchecked = data
                for line in patches.changed_lines(self._original, data):
                    self.progress.tell(
                        message("checking-edit", name=version.solver.name, line=line)
                    )
                stage = Stage(self.progress, "stage-checking")
                edited = self.examined(
                    with_text(version.solver, data), self.budget.to_check(), stage
                )
                if self.budget.interrupted():
                    raise Cancelled
                if problem := edited.result.problem:
                    raise Problem(problem.id, **problem.params)
                self.unchecked = None
                if found := self._from(edited, edits_left - 1):
                    return found
        return None

    def _improved(self, version: Version, runs: Runs) -> Generator[bytes, None, None]:
        """The edited texts that meet a goal."""
        tracer, told = version.places.tracer, version.result.explanation
        program = tracer.parsed if tracer else Parsed(version.data.decode(), self.language)
        talks = any(
            run.failure and run.failure.how in ("unreadable", "output") for run in runs.failing
        )
        if talks or all(run.unread for run in runs.failing):
            yield from self._cleaned(version, program)
            return
        wanted = goals.goals(runs, told)
        alone = bool(told and told.exact and len(told.parts) == 1)
        edits = kinds.candidates(program, clues_from(told, program, version.places))
        seconds = max(
            run.seconds for run in runs.values() if not run.passed_a_limit or not runs.answers
        )
        stage, started, done = Stage(self.progress, "stage-editing"), monotonic(), 0
        with (
            closing(
                Bench(version.solver, program, version.places, seconds, self.budget.spent)
            ) as bench,
            stage.bar(version.solver.name, len(edits), left=self.budget.left) as advance,
        ):
            for edit, meets, count in judging.judged(edits, bench, wanted, alone, self.pool):
                advance(1)
                done += 1
                if version.data == self._original:
                    self.seconds_untried = (
                        (monotonic() - started) / done * max(len(edits) - done, 0)
                    )
                if count > 1 and version.data == self._original:
                    self._note(program, edit, count, len(wanted[0]))
                if meets:
                    yield applied(program.data, edit.changes)

    def _cleaned(self, version: Version, program: Parsed) -> Iterator[bytes]:
        """Without its debug prints or its input file, if it then prints a likely answer alone."""
        for edit in input_and_output_removed(program):
            data = applied(program.data, edit.changes)
            with built_afresh(with_text(version.solver, data), self.budget.spent) as run:
                given = [run(dice).answer for dice in SAMPLES[:3]]
            if len(set(given)) > 1 and all(each in LIKELY for each in given):
                yield data
                return

    def _note(self, program: Parsed, edit: Edit, mended: int, tried: int) -> None:
        line = program.data.count(b"\n", 0, edit.changes[0].start) + 1
        if line not in self.leads or mended > self.leads[line].mended:
            self.leads[line] = Lead(line, program.line_at(line), mended, max(mended, tried))
