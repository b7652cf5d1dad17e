"""Judge the versions of a program under repair. Each is built from scratch, in the sandbox."""

import random
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from statistics import median

from oracle.answers import right_answer
from oracle.dice import INPUT_COUNT, SAMPLES, Dice, dice_at
from reports.findings import Result
from texts.problems import Problem
from texts.words import message
from yutnori.checking import judging
from yutnori.checking.budget import STARTING, Budget, Phase
from yutnori.checking.history import History, has_failed
from yutnori.checking.inputs import Inputs
from yutnori.checking.log import Log
from yutnori.checking.more import RunMore
from yutnori.checking.progress import SILENT, Progress
from yutnori.checking.results import result_of
from yutnori.explaining import entrance
from yutnori.repairing import patches
from yutnori.repairing.dead_code import without_dead_code
from yutnori.repairing.reduction import shortest_patch
from yutnori.running.pool import Pool
from yutnori.running.process import Cancelled
from yutnori.running.runner import Runner
from yutnori.running.solvers import Editable, with_text

# A patch gets so many inputs that no one has seen, as far as this CPU time goes.
FRESH = 5000
FRESH_SECONDS = 5
# Of each version's failing inputs, so many run first for later ones, as far as this time goes.
KNOWN = 12
KNOWN_SECONDS = 3


def fresh_inputs(runs: History) -> list[Dice]:
    """Return random inputs from a seed that no one has seen, so that no text is ready for them."""
    cost = sum(run.seconds for run in runs.values()) / len(runs) + STARTING
    count = min(FRESH, int(FRESH_SECONDS / cost))
    return [dice_at(index) for index in random.SystemRandom().sample(range(INPUT_COUNT), count)]


@dataclass
class Trials:
    """The versions of one program, as UTF-8 bytes, and what became of each."""

    solver: Editable
    inputs: Inputs
    pool: Pool
    progress: Progress
    new_budget: Callable[[], Budget]  # For the check of one version.
    exposing: Callable[[], Sequence[Dice]]  # Random inputs that the original is expected to fail.
    runs: dict[bytes, History] = field(default_factory=dict)
    rejected: dict[bytes, Result] = field(default_factory=dict)
    unchecked: bytes | None = None  # A version whose check was cut short.

    @property
    def original(self) -> bytes:
        return self.solver.files[self.solver.path]

    def examine(self, text: bytes, procedure: judging.Procedure) -> Result:
        """Return what `procedure` makes of a version. Raise Cancelled if the time ends first."""
        budget = self.new_budget()
        with (
            closing(Runner(with_text(self.solver, text), right=right_answer)) as runner,
            self.progress.bar(message("stage-checking", name=self.solver.name)),
        ):
            result, log = judging.examine(runner, self.inputs, self.pool, budget, SILENT, procedure)
        if log and budget.is_cut_off() and not log.runs.failing:
            raise Cancelled
        if result.problem:
            raise Problem(result.problem.id, **result.problem.params)
        return result

    def patch_from(self, text: bytes) -> bytes | None:
        """Return the least of a version that passes the whole check, or None if it fails."""
        patched = shortest_patch(self.original, text, self.passes_known, self.passes_all)
        if not patched:
            return None
        language = self.solver.language
        tidier = without_dead_code(self.original, patched, language, self._reaches_no_trap)
        try:
            return tidier if tidier != patched and self.passes_all(tidier) else patched
        except Cancelled:
            return patched

    def passes_known(self, text: bytes) -> bool:
        """Run the inputs that earlier versions failed."""

        def check(log: Log, _: Inputs) -> Result:
            known, self.runs[text] = self._failed_before(), log.runs
            log.ask(known, Phase.ESSENTIAL, until=has_failed)
            return result_of(log, known)

        return self._passes(text, check)

    def passes_all(self, text: bytes) -> bool:
        """Run the whole check, and then fresh inputs and the sanitizers."""

        def check(log: Log, inputs: Inputs) -> Result:
            known, runs = self._failed_before(), log.runs
            self.runs.pop(text, None)  # To make it the latest.
            self.runs[text] = runs
            result, _ = judging.find(log, inputs, entrance.screen)
            if result.ok:
                fresh = [*self.exposing(), *fresh_inputs(runs)]
                log.ask(fresh, Phase.ESSENTIAL, until=has_failed)
            if runs.failing:
                return result_of(log)
            fault = entrance.sanitizer_error(log.solver, known, RunMore(log).run_copy)
            if fault and int(str(fault.params["line"])) in patches.new_lines(self.original, text):
                return replace(result, verdict="crash", cause=fault)
            return result

        self.unchecked = text
        passed = self._passes(text, check)
        self.unchecked = None
        return passed

    def answers(self, text: bytes, inputs: Sequence[Dice]) -> dict[Dice, int]:
        """Return the answers that a version gives in the time left. They count for no verdict."""
        given: dict[Dice, int] = {}

        def ask(log: Log, _: Inputs) -> Result:
            log.ask(inputs, Phase.ESSENTIAL)
            given.update(log.runs.answers)
            return Result(log.solver.name, None)

        with suppress(Cancelled):
            self.examine(text, ask)
        return given

    def _passes(self, text: bytes, check: judging.Procedure) -> bool:
        if text in self.rejected:
            return False
        result = self.examine(text, check)
        if not result.ok:
            self.rejected[text] = result
        return result.ok

    def _reaches_no_trap(self, text: bytes) -> bool:
        known = [*self._failed_before(), *SAMPLES]
        return self.answers(text, known).keys() >= set(known)

    def _failed_before(self) -> list[Dice]:
        """Return some inputs that each version failed, the latest version's first."""
        failed = [run for runs in reversed(self.runs.values()) for run in runs.failing[:KNOWN]]
        if not failed:  # Nothing has compiled yet.
            return list(SAMPLES)
        seconds = median(run.seconds for run in failed) + STARTING
        inputs = dict.fromkeys(run.dice for run in failed)
        return list(inputs)[: KNOWN // 2 + int(KNOWN_SECONDS / seconds)]
