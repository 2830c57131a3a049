"""The one way in: a session holds the workers and a cache slot, and keeps an index of the sources up to date."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Self, TypeVar

from xrefgen.cache.slots import claim_slot
from xrefgen.cache.stages import Cache
from xrefgen.cache.store import DamagedCacheError
from xrefgen.errors import SourceChangedError, XrefgenError
from xrefgen.index.pipeline import build_index
from xrefgen.index.reader import Index
from xrefgen.languages import PLAIN, front_end, front_end_name
from xrefgen.progress import Progress
from xrefgen.settings import Settings
from xrefgen.sources.discovery import Tree, discover
from xrefgen.workers import Workers

Result = TypeVar("Result")
_RETRIES = 2  # An editor may save a file while it is being read.


class Session:
    def __init__(self, settings: Settings, progress: Progress) -> None:
        self.settings = settings
        self.progress = progress
        self.workers = Workers(settings, progress)
        self._cache: Cache | None = None
        self._found: Tree | None = None  # By `start`, for the first run.
        self._resources = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def start(self) -> None:
        """Starts the workers ahead of the first run. Forked ones inherit the front ends that the sources need."""
        with suppress(XrefgenError, OSError):  # The run will meet it again.
            self._found = self._discover()
            for name in sorted({front_end_name(file.path) for file in self._found.files}):
                front_end(name)
        self.workers.start(sum(file.size for file in self._found.files) if self._found else 0)

    def close(self) -> None:
        self.workers.close()
        self._resources.close()
        self._cache = None

    def run(self, use: Callable[[Index, Cache], Result]) -> Result:
        """Indexes the sources as they are now, and calls `use`. If the cache turns out damaged, both happen again."""
        for _ in range(_RETRIES):
            with suppress(SourceChangedError):
                return self._run(use)
        return self._run(use)

    def _discover(self) -> Tree:
        return discover(self.settings, self.progress, lambda path: front_end_name(path) != PLAIN)

    def _run(self, use: Callable[[Index, Cache], Result]) -> Result:
        tree, self._found = self._found or self._discover(), None
        if self._cache is None:
            slot = claim_slot(self.settings.cache_dir, [file.path for file in tree.files])
            self._cache = Cache(self._resources.enter_context(slot), self.workers)
        cache = self._cache
        try:
            cache.tidy()
            return self._index_and_use(tree, cache, use)
        except DamagedCacheError:
            cache.clear()
            return self._index_and_use(tree, cache, use)

    def _index_and_use(self, tree: Tree, cache: Cache, use: Callable[[Index, Cache], Result]) -> Result:
        index = build_index(tree, self.settings, cache)
        cache.save()  # A build that fails later need not index again.
        result = use(index, cache)
        cache.save()
        return result
