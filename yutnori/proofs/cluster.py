"""The same chunks on a Dask cluster, which schedules them and repeats those of a lost worker."""

import logging
import secrets
import threading
import time
from array import array
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing, contextmanager, suppress

from distributed import Client, Reschedule, Worker, WorkerPlugin, get_worker
from distributed.comm.addressing import get_address_host_port

from texts.problems import Problem
from texts.words import Message, message
from yutnori.proofs.chunks import Swept, Workers, run_chunk, set_up
from yutnori.running.process import Cancelled, Stop
from yutnori.running.protection import Protection, protection, require
from yutnori.running.runner import Runner
from yutnori.running.solvers import Solver, wants_a_sandbox

CONNECT_SECONDS = 10  # A scheduler that is up answers at once.
WAIT_FOR_WORKERS = 60  # Seconds. A lost worker may be restarting.


class _Solver(WorkerPlugin):
    """Carries the sources to every worker, also one that joins later, and builds them once."""

    def __init__(self, solver: Solver, toolchain: str) -> None:
        self.solver, self.toolchain = solver, toolchain
        self.protection = protection() if wants_a_sandbox(solver) else Protection.NONE
        self.runner: Runner | None = None
        self.problem: Message | None = None

    def setup(self, worker: Worker) -> None:
        self.lock, self.closed = threading.Lock(), threading.Event()

    def teardown(self, worker: Worker) -> None:
        self.closed.set()
        if self.runner:
            self.runner.close()

    def run(self, worker: Worker, chunk: range, expected: Sequence[int]) -> Swept:
        with self.lock:
            if not (self.runner or self.problem):
                self._build(worker)
        if self.runner and not self.problem:
            swept = run_chunk(self.runner, chunk, expected, self.closed.is_set)
            if self.closed.is_set():
                raise Cancelled  # Its files and processes were taken away under it.
        else:
            swept = Swept(problem=self.problem)
        if swept.problem:
            return Swept(problem=message("on-worker", worker=worker.address, cause=swept.problem))
        return swept

    def _build(self, worker: Worker) -> None:
        try:
            require(self.protection, "prove")  # No less than on the user's own machine.
            # Dask clears this folder after a worker that was killed.
            self.runner = Runner(self.solver, worker.local_directory)
            if (theirs := self.runner.toolchain(self.closed.is_set)) != self.toolchain:
                raise Problem("other-toolchain", theirs=theirs, ours=self.toolchain)
            set_up(self.runner, self.closed.is_set)
        except Problem as problem:
            self.problem = problem.message


def _run(plugin: str, chunk: range, expected: bytes) -> Swept:
    worker = get_worker()
    solver = worker.plugins[plugin]
    assert isinstance(solver, _Solver)
    try:
        return solver.run(worker, chunk, memoryview(expected).cast("h"))
    except Cancelled:
        raise Reschedule from None  # This worker is shutting down.


@contextmanager
def _cluster_errors(address: str) -> Iterator[None]:
    try:
        yield
    except (Problem, Cancelled):
        raise
    except Exception as error:
        detail = f"{type(error).__name__}: {error}"[:300]
        raise Problem("cluster-failed", address=address, detail=detail) from None


@contextmanager
def cluster_workers(solver: Solver, address: str, stop: Stop) -> Iterator[Workers]:
    # Asked of the frozen solver, as the workers will: a program that was sent has no version.
    with closing(Runner(solver)) as runner:
        toolchain = runner.toolchain(stop)
    # Dask logs tracebacks for what we report in a line.
    for logger in "distributed", "distributed.client":
        logging.getLogger(logger).setLevel(logging.CRITICAL + 1)
    try:
        get_address_host_port(address)  # A client with a malformed address hangs as it closes.
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise Problem("scheduler-unreachable", address=address, detail=str(error)) from None
    name, executor = f"yutnori-{secrets.token_hex(8)}", client.get_executor(pure=False)
    asked, threads = 0.0, 0

    def width() -> int:
        nonlocal asked, threads
        started = time.monotonic()
        while not threads or started - asked > 2:
            asked, threads = time.monotonic(), sum(client.nthreads().values())
            if not threads:
                if asked - started > WAIT_FOR_WORKERS:
                    raise Problem("no-workers", address=address, seconds=WAIT_FOR_WORKERS)
                if stop():
                    raise Cancelled
                time.sleep(0.2)
        return threads

    def submit(chunk: range, expected: Sequence[int]) -> Future[Swept]:
        # As bytes, because Dask would walk a list item by item.
        future: Future[Swept] = executor.submit(_run, name, chunk, array("h", expected).tobytes())
        return future

    try:
        with _cluster_errors(address):
            client.register_plugin(_Solver(solver, toolchain), name=name)
            yield Workers(submit, width)
    finally:
        with suppress(Exception):
            client.unregister_worker_plugin(name)
        with suppress(Exception):
            client.close(timeout=CONNECT_SECONDS)
