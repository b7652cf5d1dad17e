"""What a patch must pass beyond the check: it leaves the rules right, not only the answers."""

import random
from contextlib import suppress

from oracle.dice import INPUTS, Dice, dice_at
from yutnori.checking.log import Log, Runs
from yutnori.explaining import crashes
from yutnori.explaining.watching import Watch
from yutnori.languages.syntax import text
from yutnori.tracing.sites import Role
from yutnori.tracing.tracer import NoTrace

FRESH, FRESH_SECONDS = 5000, 10  # So many more inputs, as far as this CPU time goes.
STARTING = 0.001  # The seconds that a run costs us.


def _has_a_constant_test(watch: Watch, original: bytes, inputs: list[Dice]) -> bool:
    if not watch.tracer:
        return False
    new = [
        number
        for number, site in enumerate(watch.tracer.sites)
        if site.role is Role.TEST and text(site.node).encode() not in original
    ]
    with suppress(NoTrace):
        return any(len(seen) == 1 for seen in watch.tracer.values(new, inputs))
    return False


def is_unsound(log: Log, watch: Watch | None, original: bytes, failed: list[Dice]) -> bool:
    """`failed` are inputs that earlier versions got wrong."""
    if watch and _has_a_constant_test(watch, original, failed):
        return True
    return bool(crashes.from_sanitizer(log.solver, failed, log.run_copy))


def fresh_inputs(runs: Runs) -> list[Dice]:
    cost = sum(run.seconds for run in runs.values()) / len(runs) + STARTING
    indexes = random.Random(len(runs)).sample(range(INPUTS), FRESH)
    return [dice_at(index) for index in indexes[: int(FRESH_SECONDS / cost)]]
