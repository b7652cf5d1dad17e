"""The cores that all solvers share. Threads only drive the work: solvers run in processes."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from threading import Event
from typing import TypeVar

from yutnori import system

T = TypeVar("T")
U = TypeVar("U")


def all_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Pool:
    def __init__(self, jobs: int | None = None) -> None:
        self.jobs = min(jobs or all_cores(), system.most_jobs())
        self.interrupted = Event()
        self._threads = ThreadPoolExecutor(self.jobs)
        self._streams: set[object] = set()
        self._is_closed = False

    def is_ending(self) -> bool:
        """Return whether work that no one waits for should stop."""
        return self._is_closed or self.interrupted.is_set()

    def submit(self, work: Callable[[], T]) -> Future[T]:
        return self._threads.submit(work)

    def call(self, work: Callable[[], T]) -> T:
        return self.submit(work).result()

    def stream(self, work: Callable[[T], U], items: Iterable[T]) -> Generator[U, None, None]:
        """Yield the results in order.

        Closing the generator waits for the work already begun. Streams take equal shares of the
        jobs, so that they keep few processes alive.
        """
        running: deque[Future[U]] = deque()
        stream = object()
        self._streams.add(stream)
        try:
            for item in items:
                running.append(self._threads.submit(work, item))
                while len(running) > self._share():
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        finally:
            self._streams.remove(stream)
            wait([future for future in running if not future.cancel()])

    def _share(self) -> int:
        """Return how much work a stream may have waiting: enough that no job finds none."""
        return 2 * self.jobs // len(self._streams) + 1

    def map_solvers(self, work: Callable[[T], U], items: Sequence[T]) -> list[U]:
        """Work on a few solvers at once, so that no core idles while one builds or is explained.

        Ctrl-C sets `interrupted`, and the work is expected to return what it has. Any other
        exception in the caller, such as a test's time-out, ends the work so too, and is raised.
        """
        at_once = 1 if self.jobs == 1 else self.jobs + 1
        with ThreadPoolExecutor(at_once) as drivers:
            futures: list[Future[U]] = []
            while True:
                try:
                    futures += (drivers.submit(work, item) for item in items[len(futures) :])
                    # On Windows, Ctrl-C does not end a wait.
                    while wait(futures, timeout=0.2).not_done:
                        pass
                    return [future.result() for future in futures]
                except KeyboardInterrupt:
                    self.interrupted.set()
                except BaseException:
                    self.interrupted.set()
                    drivers.shutdown(cancel_futures=True)
                    raise

    def close(self) -> None:
        self._is_closed = True
        self._threads.shutdown(cancel_futures=True)
