"""Worker processes on this machine.

The standard pools cannot say which task a worker died on, and they hang if it dies halfway through an answer. Here
each worker has a pipe of its own, which its death closes.
"""

import gc
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Sequence
from ctypes import c_int
from functools import partial
from multiprocessing.connection import Connection, wait
from typing import Any

from xrefgen.errors import XrefgenError
from xrefgen.workers.batches import STACK_BYTES, Batch, Finished, Function, objects_held, run_batch

# About 250 MB. A process does not give that back, and the next stage needs the room for the system's file cache.
_MOST_IDLE_OBJECTS = 2_500_000
# Having freed a block this large, glibc keeps smaller ones for reuse instead of asking the system for each anew.
_KEPT_BLOCK_BYTES = 31 << 20
# How often a stage looks for workers that the stage before it has let go.
_POLL_SECONDS = 0.002


class LocalPool:
    """Several threads may run stages at once. Each keeps the workers that it gets until it has no batch for them."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._workers: list[_Worker] = []
        self._spares: list[_Worker] = []
        self._closed = False
        self._changing = threading.Lock()

    def start(self) -> None:
        for worker in self._hire(self.count):
            worker.release()

    def start_spares(self) -> None:
        """To replace workers that have grown. Later, when forking is no longer safe, one is slow to start."""
        self._spares += (_Worker() for _ in range(self.count))

    def _hire(self, most: int) -> list["_Worker"]:
        with self._changing:
            if self._closed:
                raise XrefgenError("the build was stopped")
            self._workers = [worker for worker in self._workers if worker.is_hired or worker.process.is_alive()]
            hired = [worker for worker in self._workers if not worker.is_hired][:most]
            while len(hired) < most and len(self._workers) < self.count:
                self._workers.append(self._spares.pop() if self._spares else _Worker())
                hired.append(self._workers[-1])
            for worker in hired:
                worker.is_hired = True
            return hired

    def run(self, function: Function, batches: Sequence[Batch]) -> Finished:
        waiting = deque(enumerate(batches))
        hired: dict[Any, _Worker] = {}  # By pipe.
        numbers: dict[Any, int] = {}  # Of the batches that are running, likewise.

        def employ(worker: _Worker) -> None:
            if waiting:
                numbers[worker.pipe], batch = waiting.popleft()
                worker.begin(function, batch)
            else:
                hired.pop(worker.pipe).release()

        try:
            while waiting or hired:
                if wanted := min(len(waiting), self.count - len(hired)):
                    added = self._hire(wanted)
                    hired |= {worker.pipe: worker for worker in added}
                    for worker in added:
                        employ(worker)
                    if not hired:
                        time.sleep(_POLL_SECONDS)
                for pipe in wait(hired, _POLL_SECONDS if wanted else None):
                    results, error = hired[pipe].answer()
                    number = numbers.pop(pipe)
                    if error:
                        raise error
                    employ(hired[pipe])
                    yield number, results
        finally:
            for pipe, worker in hired.items():
                if pipe in numbers:
                    worker.stop()
                worker.release()

    def close(self) -> None:
        with self._changing:
            self._closed = True
            self._workers += self._spares
            for worker in self._workers:
                worker.process.kill()
            while self._workers:
                self._workers.pop().stop()


class _Worker:
    def __init__(self) -> None:
        context: Any = multiprocessing.get_context()
        # A fork would inherit, for ever, any lock that another thread holds.
        if context.get_start_method() == "fork" and threading.active_count() > 1:
            context = multiprocessing.get_context("spawn")
        self.is_hired = False
        self.batch: Batch = []
        self.objects = 0  # The most that it has held.
        self.position = context.RawValue(c_int)
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(far_end, self.position), name="xrefgen", daemon=True)
        with far_end:
            self.process.start()

    def begin(self, function: Function, batch: Batch) -> None:
        self.batch, self.position.value = batch, 0
        try:
            self.pipe.send_bytes(pickle.dumps((function, batch), pickle.HIGHEST_PROTOCOL))  # It copies tables least.
        except ConnectionError:
            raise self._death() from None

    def answer(self) -> tuple[list[Any], Exception | None]:
        try:
            results, error, objects = self.pipe.recv()
        except (EOFError, OSError):
            raise self._death() from None
        self.objects = max(self.objects, objects)
        return results, error

    def release(self) -> None:
        if self.objects > _MOST_IDLE_OBJECTS:
            self.stop()
        self.is_hired = False

    def stop(self) -> None:
        self.process.kill()
        self.process.join()

    def _death(self) -> XrefgenError:
        self.process.join()
        status = self.process.exitcode or 0
        cause = f"exit status {status}" if status >= 0 else str(signal.strsignal(-status)).lower()
        name = self.batch[self.position.value].name
        return XrefgenError(
            f"a worker died ({cause}) while working on {name}; exclude it, or if memory ran out, use fewer jobs"
        )


def _serve(pipe: "Connection[Any, Any]", position: c_int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the parent too, which stops its workers.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    _deepen_stack()
    bytes(_KEPT_BLOCK_BYTES)
    gc.freeze()  # Scanning what a fork inherited would copy its pages.
    try:
        while True:
            function, batch = pipe.recv()
            pipe.send((*_attempt(function, batch, position), objects_held()))
    except (EOFError, ConnectionError):
        return


def _attempt(function: Function, batch: Batch, position: c_int) -> tuple[list[Any], Exception | None]:
    try:
        return run_batch(function, batch, partial(setattr, position, "value")), None
    except Exception as error:
        error.add_note("".join(traceback.format_tb(error.__traceback__, limit=-20)))
        return [], error.with_traceback(None)  # Dask teaches pickle to send it, however deep it is.


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _deepen_stack() -> None:
    if sys.platform == "linux":  # Elsewhere the main thread's stack has a fixed size.
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_STACK)
        if 0 <= soft < STACK_BYTES:
            resource.setrlimit(resource.RLIMIT_STACK, (STACK_BYTES if hard < 0 else min(STACK_BYTES, hard), hard))
