"""What a patch must pass beyond the check: it leaves the rules right, not only the answers."""

import random
from contextlib import suppress

from oracle.dice import INPUTS, Dice, dice_at
from yutnori.checking.budget import STARTING
from yutnori.checking.log import Log, Runs
from yutnori.explaining import crashes
from yutnori.languages.syntax import text
from yutnori.tracing.sites import Role
from yutnori.tracing.tracer import NoTrace, Tracer

FRESH, FRESH_SECONDS = 5000, 10  # So many more inputs, as far as this CPU time goes.


def _has_a_constant_test(tracer: Tracer, original: bytes, inputs: list[Dice]) -> bool:
    new = [
        number
        for number, site in enumerate(tracer.sites)
        if site.role is Role.TEST and text(site.node).encode() not in original
    ]
    with suppress(NoTrace):
        return any(len(seen) == 1 for seen in tracer.values(new, inputs))
    return False


def is_unsound(log: Log, tracer: Tracer | None, original: bytes, failed: list[Dice]) -> bool:
    """`failed` are inputs that earlier versions got wrong."""
    if tracer and _has_a_constant_test(tracer, original, failed):
        return True
    return bool(crashes.from_sanitizer(log.solver, failed, log.run_copy))


def fresh_inputs(runs: Runs) -> list[Dice]:
    cost = sum(run.seconds for run in runs.values()) / len(runs) + STARTING
    indexes = random.Random(len(runs)).sample(range(INPUTS), FRESH)
    return [dice_at(index) for index in indexes[: int(FRESH_SECONDS / cost)]]
