"""Indexes in the background, so that MkDocs can start up and read the prose meanwhile."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import RLock
from typing import Any, TypeVar

from xrefgen.cache.stages import Cache
from xrefgen.cache.store import DamagedCacheError
from xrefgen.index.parsing import PARSE_STAGE
from xrefgen.index.reader import Index
from xrefgen.index.session import Session
from xrefgen.progress import Progress
from xrefgen.settings import Settings
from xrefgen.workers.background import in_background

Result = TypeVar("Result")
Indexing = Future[tuple[Index, Cache]]


class Indexer:
    """Any thread may call it. Calls take turns, since a new index voids what the last one handed out."""

    def __init__(self, settings: Settings, progress: Progress) -> None:
        self.settings = settings
        self._session = Session(settings, progress)
        self._session.start()  # Forking is safe only while there is one thread.
        self._lock = RLock()
        self._ahead: Future[object] | None = None
        self._latest = self._index_after([])
        # The steps before parsing are mostly serial. A second busy thread would slow them, and keep the workers idle.
        try:
            self._session.workers.await_stage(PARSE_STAGE, self._latest)
        except KeyboardInterrupt:
            self.close()
            raise

    def refresh(self) -> None:
        with self._lock:
            self._latest = self._index_after(self._busy())

    def work_ahead(self, work: Callable[[Index, Cache], object]) -> None:
        """Keeps the workers busy while other work is in a serial step. Its errors show when it is asked for again."""
        with self._lock:
            earlier, latest = self._busy(), self._latest
            self._ahead = in_background(lambda: wait(earlier) and work(*latest.result()))

    def _busy(self) -> list[Future[Any]]:
        return [self._latest, *filter(None, [self._ahead])]

    def _index_after(self, earlier: list[Future[Any]]) -> Indexing:
        def index() -> tuple[Index, Cache]:
            wait(earlier)
            return self._session.run(lambda *both: both)

        return in_background(index)

    def use(self, work: Callable[[Index, Cache], Result]) -> Result:
        """Waits for the newest index. If the cache turns out damaged, indexing and `work` both happen again."""
        with self._lock:
            index, cache = self._latest.result()
            try:
                return work(index, cache)
            except DamagedCacheError:
                wait(self._busy())
                cache.clear()
                self.refresh()
                return work(*self._latest.result())

    def save(self) -> None:
        """Keeps what was rendered since the index was made, for the next build."""
        self.use(lambda index, cache: cache.save())

    def close(self) -> None:
        self._session.workers.close()
        busy = self._busy()
        busy[0].add_done_callback(lambda _: busy[-1].add_done_callback(lambda _: self._session.close()))
