"""What every job of a stage shares. It is small, since a worker opens the index and the tables for itself."""

from dataclasses import dataclass

from xrefgen.cache.stages import Refs
from xrefgen.index.reader import Index, IndexHandle, open_index
from xrefgen.pages.templates import Templates
from xrefgen.pages.usage import Usage, open_usage


@dataclass(frozen=True)
class Context:
    handle: IndexHandle
    usage_refs: Refs
    templates: Templates

    @property
    def index(self) -> Index:
        return open_index(self.handle)

    @property
    def usage(self) -> Usage:
        return open_usage(self.handle.store, self.usage_refs)
