"""Runs the parallel stages. Workers share nothing but the sources and the cache folder, so any executor can serve."""

import os
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import ExitStack, closing
from typing import Any

from xrefgen.progress import Progress
from xrefgen.settings import Settings
from xrefgen.workers.batches import Executor, Function, Task
from xrefgen.workers.local import LocalPool

__all__ = ["Task", "Workers", "runs_of"]

# Enough batches that no worker idles for long at the end, and few enough that sending them costs nothing.
_BATCHES_PER_WORKER = 24
_LARGE_TREE_BYTES = 20_000_000  # From here on, linking may make a worker grow until it is replaced.


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def runs_of(weights: Sequence[int], capacity: float) -> list[slice]:
    """Cuts a sequence wherever the weight since the last cut reaches the capacity."""
    runs = []
    first = load = 0
    for position, weight in enumerate(weights, 1):
        load += weight
        if load >= capacity or position == len(weights):
            runs.append(slice(first, position))
            first, load = position, 0
    return runs


class Workers:
    def __init__(self, settings: Settings, progress: Progress) -> None:
        self.progress = progress
        self._local = LocalPool(settings.jobs or _cores())
        self._executor: Executor = self._local
        if settings.scheduler:
            from xrefgen.workers.cluster import Cluster

            self._executor = Cluster(settings.scheduler, settings.root)
        self._reached: dict[str, threading.Event] = {}
        self._turn = threading.Lock()

    @property
    def count(self) -> int:
        return self._executor.count

    def start(self, source_bytes: int = 0) -> None:
        """Workers otherwise start when they are needed, which is slower once this process has a second thread."""
        self._executor.start()
        if self._executor is self._local and source_bytes > _LARGE_TREE_BYTES:
            self._local.start_spares()

    def await_stage(self, label: str, work: Future[Any]) -> None:
        """Waits until a `map` with this label has begun, even with no tasks, or else until the work has ended."""
        reached = self._reached.setdefault(label, threading.Event())
        work.add_done_callback(lambda _: reached.set())
        reached.wait()

    def map(self, label: str, function: Function, tasks: Sequence[Task], *, here: bool = False) -> list[Any]:
        """`function` of each task's argument, in order. Neighbouring tasks go to the same worker.

        A cluster's workers see only the sources and the cache, so work on any other folder must run `here`.
        """
        reached = self._reached.setdefault(label, threading.Event())
        if not tasks:
            reached.set()
            return []
        results: list[Any] = [None] * len(tasks)
        executor = self._local if here else self._executor
        weights = [task.weight for task in tasks]
        parts = runs_of(weights, sum(weights) / (executor.count * _BATCHES_PER_WORKER))
        parts.sort(key=lambda part: -max(weights[part]))
        batches = [tasks[part] for part in parts]
        with ExitStack() as turn:
            turn.enter_context(self._turn)
            reached.set()
            with (
                self.progress.stage(label, sum(task.jobs for task in tasks)) as advance,
                closing(executor.run(function, batches)) as finished,
            ):
                for left in range(len(batches), 0, -1):
                    if left <= executor.count:
                        turn.close()  # Every batch has a worker, so another thread's stage may have the rest.
                    number, values = next(finished)
                    results[parts[number]] = values
                    advance(sum(task.jobs for task in batches[number]))
        return results

    def close(self) -> None:
        """Stops the workers at once and for good. A `map` that another thread is in raises an error."""
        self._executor.close()
        self._local.close()
