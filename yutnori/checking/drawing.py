"""The inputs from Hypothesis. They are drawn in batches, on the same cores that run the solvers.

Hypothesis runs in processes of its own, so it cannot swallow a Ctrl-C, meet a user's @given or
settings, or take constants from whichever modules are loaded.
"""

import random
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing
from functools import partial
from pathlib import Path
from threading import Lock

from oracle.dice import FACES, LENGTH, Dice
from texts.problems import Problem
from yutnori.languages.language import Limits
from yutnori.running import tools
from yutnori.running.machine import os_errors_as_faults
from yutnori.running.pool import Pool
from yutnori.running.process import Cancelled, Stop
from yutnori.running.workspace import Workspace

BATCH = 2500  # Drawing so many takes about three times as long as importing Hypothesis.
_NO_LIMITS = Limits(1e6, 1 << 20)
# Or any installed package could change Hypothesis, and importing Trio's plugin doubles the time.
_NO_PLUGINS = {"HYPOTHESIS_NO_PLUGINS": "1"}
_DRAW = """import sys; sys.path.insert(0, sys.argv.pop(1))
from yutnori.checking.examples import main; main(*map(int, sys.argv[1:]))"""


def _draw(count: int, seed: int, batch: int, stop: Stop) -> list[Dice]:
    root = Path(__file__).parents[2]
    argv = [sys.executable, "-P", "-c", _DRAW, *map(str, (root, count, seed, batch))]
    with os_errors_as_faults(), closing(Workspace()) as workspace:
        said = tools.tool(argv, workspace.root, workspace, stop, _NO_LIMITS, variables=_NO_PLUGINS)
        if said.status != 0:
            raise Problem("cannot-draw", detail=said.stdout.decode(errors="replace")[-300:])
        return [tuple(map(int, line)) for line in (workspace.root / "drawn").read_text().split()]


def _was_lost(batch: Future[list[Dice]]) -> bool:
    """Return whether a batch ended without its inputs, as when an earlier check's pool closed."""
    return batch.done() and (batch.cancelled() or batch.exception() is not None)


class Drawing:
    """A number of new inputs, which depend on the seed alone. All solvers share them."""

    def __init__(self, count: int = 0, seed: int = 0, taken: Iterable[Dice] = ()) -> None:
        self.count, self._seed, self._taken = count, seed, set(taken)
        self._sizes = [min(BATCH, count - start) for start in range(0, count, BATCH)]
        self._started: dict[int, Future[list[Dice]]] = {}
        self._ready: list[list[Dice]] = []
        self._chance = random.Random(seed)
        self._lock = Lock()

    def start(self, pool: Pool, first: int = 0) -> None:
        """Begin to draw this batch, and enough later ones to keep the other jobs busy."""
        with self._lock:
            for batch in range(len(self._sizes))[first : first + 1 + pool.jobs // 2]:
                if batch not in self._started or _was_lost(self._started[batch]):
                    work = partial(_draw, self._sizes[batch], self._seed, batch, pool.is_ending)
                    self._started[batch] = pool.submit(work)

    def batches(self, pool: Pool, enough: Callable[[], object]) -> Iterator[list[Dice]]:
        """Yield the batches in order, until `enough()` holds or Ctrl-C is pressed."""
        for batch in range(len(self._sizes)):
            if enough():
                return
            self.start(pool, batch)
            try:
                drawn = self._started[batch].result()
            except Cancelled:
                return
            with self._lock:
                if batch == len(self._ready):
                    self._ready.append([self._made_new(dice) for dice in drawn])
            yield self._ready[batch]

    def _made_new(self, dice: Dice) -> Dice:
        """Roll single dice again until the input is new, since batches do not know each other."""
        while dice in self._taken:
            place = self._chance.randrange(LENGTH)
            dice = (*dice[:place], self._chance.choice(FACES), *dice[place + 1 :])
        self._taken.add(dice)
        return dice
