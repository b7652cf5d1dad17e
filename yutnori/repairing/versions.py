"""Checks the versions of a program under repair, and finds the next one."""

import random
from contextlib import closing, suppress
from dataclasses import replace
from typing import NamedTuple

from oracle.dice import INPUTS, SAMPLES, Dice, dice_at
from reports.findings import Result
from reports.words import Problem, message
from yutnori import crosscheck
from yutnori.checking.budget import STARTING, Budget, Phase
from yutnori.checking.inputs import Inputs
from yutnori.checking.log import Log, Runs
from yutnori.checking.options import Options
from yutnori.checking.progress import SILENT
from yutnori.checking.results import result_of
from yutnori.explainer import explainer_for
from yutnori.explaining import crashes, entrance
from yutnori.explaining.explain import Explained
from yutnori.explaining.input_output import LIKELY
from yutnori.explaining.leads import subject_of
from yutnori.languages.language import Language
from yutnori.languages.syntax import Parsed
from yutnori.mutating.bench import Lab, Subject
from yutnori.mutating.locating import experiment
from yutnori.repairing import patches
from yutnori.repairing.choosing import best_step
from yutnori.repairing.loop import Step
from yutnori.repairing.tidying import tidied
from yutnori.running.process import Cancelled
from yutnori.running.runner import Runner
from yutnori.running.solvers import Editable, with_text
from yutnori.tracing import values
from yutnori.tracing.reading import carried_over
from yutnori.tracing.sites import sites_of
from yutnori.tracing.tracer import NoTrace

FRESH, FRESH_SECONDS = 5000, 5  # A patch gets so many more inputs, as far as this CPU time goes.
KNOWN, KNOWN_SECONDS = 12, 3  # Of each version's failing inputs, those that later ones run first.


class Allowance(NamedTuple):
    """What one check of a version may take."""

    seconds: float
    deadline: float


def fresh_inputs(runs: Runs) -> list[Dice]:
    cost = sum(run.seconds for run in runs.values()) / len(runs) + STARTING
    indexes = random.Random(len(runs)).sample(range(INPUTS), FRESH)
    return [dice_at(index) for index in indexes[: int(FRESH_SECONDS / cost)]]


class Versions:
    """Texts are UTF-8 bytes here."""

    def __init__(
        self,
        log: Log,
        language: Language,
        told: Explained,
        inputs: Inputs,
        lab: Lab,
        allowance: Allowance,
    ) -> None:
        assert isinstance(log.solver, Editable)
        self._language, self._told, self._inputs = language, told, inputs
        self._lab, self._allowance, self._traced = lab, allowance, subject_of(told.evidence)
        # A program that is too slow keeps the longer limit under which it was explained.
        limits = self._traced.solver.limits if self._traced else log.solver.limits
        self._solver = replace(log.solver, limits=limits)
        self._original = log.solver.files[log.solver.path]
        self._board = values.NO_BOARD
        with suppress(NoTrace):
            if tracer := told.evidence.tracer:
                self._board = values.board_of(tracer.sites, tracer.beginning(values.WALKS))
        self.runs: dict[bytes, Runs] = {self._original: told.runs or log.runs}
        self.tidy: bytes | None = None  # The version with only its input and output fixed.
        self.unchecked: bytes | None = None  # A version whose check was cut short.

    def _subject(self, text: bytes) -> Subject:
        program = Parsed(text.decode(), self._language)
        reading = self._traced.reading if self._traced else None
        reading = reading and carried_over(reading, sites_of(program))
        return Subject(with_text(self._solver, text), program, reading)

    def examined(self, text: bytes, how: crosscheck.Examine) -> Result:
        pool, _, progress = self._lab
        budget = Budget(self._allowance.seconds, pool, self._allowance.deadline)
        with (
            closing(Runner(with_text(self._solver, text), right=self._inputs.expected)) as runner,
            progress.bar(message("stage-checking", name=self._solver.name)),
        ):
            result, log = crosscheck.examine(runner, self._inputs, pool, budget, SILENT, how)
        if log and budget.spent(Phase.ESSENTIAL) and not log.runs.failing:
            raise Cancelled
        if result.problem:
            raise Problem(result.problem.id, **result.problem.params)
        return result

    def failed_before(self) -> list[Dice]:
        """Return some inputs that each version failed, the latest version's first."""
        some = (run.dice for runs in reversed(self.runs.values()) for run in runs.failing[:KNOWN])
        seconds = max(run.seconds for run in self.runs[self._original].values()) + STARTING
        return list(dict.fromkeys(some))[: KNOWN // 2 + int(KNOWN_SECONDS / seconds)]

    def passes_known(self, text: bytes) -> bool:
        def check(log: Log, _: Inputs) -> Result:
            known, self.runs[text] = self.failed_before(), log.runs
            log.ask(known, Phase.ESSENTIAL, until=lambda: log.runs.stopped)
            return result_of(log, known)

        before = self.runs.get(text)
        return not (before and before.failing) and self.examined(text, check).ok

    def passes_all(self, text: bytes) -> bool:
        """Run the whole check, and then fresh inputs and the sanitizers."""

        def check(log: Log, inputs: Inputs) -> Result:
            known, runs = self.failed_before(), log.runs
            self.runs.pop(text, None)  # To make it the latest.
            self.runs[text], self.unchecked = runs, text
            for line in patches.changed_lines(self._original, text):
                self._lab.progress.tell(message("checking-edit", name=log.solver.name, line=line))
            result, _ = crosscheck.find(log, inputs, entrance.screen)
            log.ask(fresh_inputs(runs), Phase.ESSENTIAL, until=lambda: runs.failing)
            fault = (
                None if runs.failing else crashes.from_sanitizer(log.solver, known, log.run_copy)
            )
            is_ours = fault and fault.params["line"] in patches.new_lines(self._original, text)
            return replace(result, verdict="wrong") if runs.failing or is_ours else result

        passed, self.unchecked = self.examined(text, check).ok, None
        return passed

    def explained(self, text: bytes) -> Result:
        """Return what is still wrong with a version that failed its check."""

        def explain(log: Log, inputs: Inputs) -> Result:
            log.ask([run.dice for run in self.runs[text].failing], Phase.ESSENTIAL)
            return crosscheck.judge(log, inputs, explainer_for(Options()))

        return replace(self.examined(text, explain), patchable=False, arguments=())

    def _answers_alone(self, text: bytes) -> bool:
        """Return whether it reads the dice, and prints what could be an answer and no more."""
        given: list[int | None] = []

        def sample(log: Log, _: Inputs) -> Result:
            log.ask(SAMPLES[:3], Phase.ESSENTIAL)
            given.extend(run.answer for run in log.runs.values())
            return Result(log.solver.name, None)

        self.examined(text, sample)
        return len(set(given)) > 1 and all(each in LIKELY for each in given)

    def step_from(self, text: bytes) -> Step | None:
        subject, told, is_first = self._subject(text), self._told, text == self._original
        if is_first and told.has_own_way:
            versions = dict.fromkeys(each for each in tidied(subject.program) if each != text)
            self.tidy = next(filter(self._answers_alone, versions), None)
            return Step(self.tidy, is_progress=True) if self.tidy else None
        runs = self.runs.get(text)  # A text that does not compile has none.
        if self._lab.budget.spent() or not (runs and runs.failing):
            return None
        lab = self._lab
        if is_first and self._traced and told.experiment.faults:
            subject, found = self._traced, told.experiment
        else:
            fit = tuple(each.mistake for each in told.faults if each.mistake)
            prunes = told.evidence.prunes
            found = experiment(
                subject, runs, fit, prunes, lab._replace(budget=lab.budget.for_mutants())
            )
        return best_step(subject, found, self._board, lab, self._subject) if found.faults else None
