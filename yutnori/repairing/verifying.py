"""What a patch must pass beyond the check: it leaves the rules right, not only the answers."""

import random
from contextlib import suppress

from oracle.dice import INPUTS, Dice, dice_at
from yutnori.checking.budget import Phase
from yutnori.checking.log import Log
from yutnori.explaining import crashes
from yutnori.explaining.watching import Watch
from yutnori.languages.syntax import text
from yutnori.tracing.sites import Role
from yutnori.tracing.tracer import NoTrace

FRESH, FRESH_SECONDS = 5000, 10  # So many more inputs, as far as this CPU time goes.


def _has_a_constant_test(watch: Watch, original: bytes, inputs: list[Dice]) -> bool:
    if not watch.tracer:
        return False
    new = [
        number
        for number, site in enumerate(watch.tracer.sites)
        if site.role is Role.TEST and text(site.node).encode() not in original
    ]
    with suppress(NoTrace):
        return any(len(seen) < 2 for seen in watch.tracer.values(new, inputs))
    return False


def is_sound(log: Log, watch: Watch | None, original: bytes, failed: list[Dice]) -> bool:
    """For a patched program that agrees so far. `failed` are inputs that it has mended."""
    if watch and (watch.departs or _has_a_constant_test(watch, original, failed[:4])):
        return False
    if crashes.from_sanitizer(log.solver, failed, log.run_copy):
        return False
    cost = sum(run.seconds for run in log.runs.values()) / len(log.runs)
    fresh = random.Random(len(original)).sample(range(INPUTS), FRESH)
    log.ask(
        map(dice_at, fresh[: int(FRESH_SECONDS / (cost + 0.001))]),
        Phase.ANY,
        lambda: log.runs.failing,
    )
    return not log.runs.failing
