"""Worker processes never hang, crash silently or outlive their parent."""

import multiprocessing
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import psutil
import pytest

from tests.safety import jobs
from tests.safety.jobs import behave, tasks
from tests.support.commands import TIMEOUT
from xrefgen import limits
from xrefgen.errors import XrefgenError
from xrefgen.workers import local


@pytest.fixture
def workers():
    with closing(jobs.workers()) as workers:
        yield workers


def is_running(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


def test_results_keep_their_order(workers):
    weighted = [task._replace(weight=task.argument % 7) for task in tasks(range(500))]
    assert workers.map("work", behave, weighted) == list(range(500))


@pytest.mark.parametrize(
    ("order", "error", "message"),
    [
        ("crash", XrefgenError, r"a worker died \(killed\) while working on crash\.c"),
        ("greedy", XrefgenError, r"out of memory while working on greedy\.c"),
        ("fail", LookupError, r"while working on fail\.c"),
    ],
)
def test_a_failure_names_its_task_and_leaves_the_workers_usable(workers, order, error, message):
    with pytest.raises(error, match=message):
        workers.map("work", behave, tasks(["endless", *range(205), order, *range(200)]))
    assert workers.map("work", behave, tasks(range(5))) == list(range(5))


def test_recursion_up_to_the_limit_works_and_beyond_it_raises(workers):
    levels = limits.STACK_FRAMES // 4
    assert workers.map("work", jobs.depth, tasks([levels])) == [levels]
    with pytest.raises(RecursionError):
        workers.map("work", jobs.depth, tasks([10 * limits.STACK_FRAMES]))


def test_a_worker_that_holds_much_is_replaced_after_its_stage(monkeypatch):
    with closing(jobs.workers(jobs=1)) as workers:
        first = workers.map("work", jobs.process, tasks([0]))
        monkeypatch.setattr(local, "_MOST_IDLE_OBJECTS", 1)
        assert workers.map("work", jobs.process, tasks([0, 1])) == first * 2
        assert workers.map("work", jobs.process, tasks([0])) != first


def test_on_a_large_tree_a_spare_replaces_a_worker_that_has_grown(monkeypatch):
    monkeypatch.setattr(local, "_MOST_IDLE_OBJECTS", 1)
    before = set(multiprocessing.active_children())
    with closing(jobs.workers(jobs=1)) as workers:
        workers.start(10**9)
        started = {child.pid for child in set(multiprocessing.active_children()) - before}
        assert {workers.map("work", jobs.process, tasks([0]))[0] for _ in range(2)} == started
    with closing(jobs.workers(jobs=1)) as workers:
        workers.start(10**9)
    assert set(multiprocessing.active_children()) <= before


def test_garbage_does_not_pile_up():
    with closing(jobs.workers(jobs=1)) as workers:
        blocks = workers.map("work", jobs.leave_garbage, tasks([500_000] * 14))
    assert blocks[-1] - blocks[0] < 8 * 500_000


def test_a_worker_that_one_stage_has_no_use_for_serves_another(workers):
    workers.start()
    with ThreadPoolExecutor() as threads:
        straggling = threads.submit(workers.map, "slow", behave, tasks(["endless", *range(50)]))
        workers.await_stage("slow", straggling)
        other = threads.submit(workers.map, "quick", behave, tasks(range(50)))
        try:
            assert other.result(TIMEOUT) == list(range(50))
            assert not straggling.done()
        finally:
            workers.close()


def test_closing_stops_a_map_in_another_thread(workers):
    workers.start()
    with ThreadPoolExecutor() as threads:
        running = threads.submit(workers.map, "work", behave, tasks(["endless"] * 4))
        time.sleep(0.1)
        workers.close()
        assert isinstance(running.exception(TIMEOUT), XrefgenError)


@pytest.mark.parametrize("start_method", ["fork", "spawn"])
@pytest.mark.parametrize(("send", "stop"), [(os.killpg, signal.SIGINT), (os.kill, signal.SIGKILL)])
def test_no_worker_outlives_its_parent(start_method, send, stop):
    command = [sys.executable, jobs.__file__, start_method]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True) as parent:
        pids = [int(parent.stdout.readline()) for _ in range(2)]
        send(parent.pid, stop)
        # The workers hold these pipes too, so this returns only when they have gone.
        assert parent.communicate(timeout=TIMEOUT) == (b"", b"")
    deadline = time.monotonic() + TIMEOUT
    while any(map(is_running, pids)):
        assert time.monotonic() < deadline
