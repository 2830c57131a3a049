"""The finished index, as pages, search and listings read it. Files are known by their number in `files`."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec import Struct

from xrefgen.cache.store import Ref, Store
from xrefgen.index.records import (
    CANDIDATE,
    RELATION,
    Symbol,
    SymbolColumns,
    unpack_symbol_columns,
    unpack_symbols,
)
from xrefgen.index.tables import read_rows
from xrefgen.model import Table
from xrefgen.sources.discovery import Skipped

# Every DECLARED row of the tree, with its file and its number among that file's symbols. Sorted by key, and within a
# key, definitions come first, in path and line order.
SITE = np.dtype(
    [
        ("key", "u8"),
        ("name", "u8"),
        ("owner", "u8"),
        ("line", "u4"),
        ("flags", "u4"),
        ("file", "i4"),
        ("number", "i4"),
        ("kind", "u1"),
    ]
)


class IndexedFile(Struct, array_like=True, gc=False):
    path: str
    language: str
    separator: str  # Between the parts of a qualified name.
    resolver: str  # "syntax", "spelling", "compiler" or "SCIP".
    problem: str  # Why it has no links, or fewer than it should.
    lines: int
    text: Ref  # UTF-8, with `\n` line ends.
    spans: Ref  # Coloured text other than occurrences. Spans are disjoint and in no order, and may cross line ends.
    links: Ref
    symbols: Ref
    uses: Ref


class Manifest(Struct):
    files: list[IndexedFile]
    skipped: list[Skipped]
    sites: Ref
    relations: Ref
    candidates: Ref

    def segments(self) -> set[int]:
        """Those that its blobs are in."""
        refs = (ref for file in self.files for ref in (file.text, file.spans, file.links, file.symbols, file.uses))
        return {ref.segment for ref in chain(refs, (self.sites, self.relations, self.candidates))}


class IndexHandle(NamedTuple):
    """Small enough to send to a worker with every job."""

    store: Store
    manifest: Ref


class Index:
    def __init__(self, handle: IndexHandle) -> None:
        self.handle = handle
        self.store = handle.store
        self.manifest = msgspec.msgpack.decode(self.store.get(handle.manifest), type=Manifest)
        self.files = self.manifest.files
        self.skipped = self.manifest.skipped

    def symbols(self, file: int) -> list[Symbol]:
        return unpack_symbols(self.store.get(self.files[file].symbols))

    def symbol_columns(self, file: int) -> SymbolColumns:
        return unpack_symbol_columns(self.store.get(self.files[file].symbols))

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {file.path: number for number, file in enumerate(self.files)}

    @cached_property
    def sites(self) -> Table:
        return read_rows(self.store, [self.manifest.sites], SITE)

    @cached_property
    def site_keys(self) -> Table:
        return np.ascontiguousarray(self.sites["key"])

    @cached_property
    def relations(self) -> Table:
        """Distinct rows, sorted by source."""
        return read_rows(self.store, [self.manifest.relations], RELATION)

    @cached_property
    def candidates(self) -> Table:
        """Distinct rows, sorted by set and then by key."""
        return read_rows(self.store, [self.manifest.candidates], CANDIDATE)

    def main_sites(self, keys: Table | Sequence[int]) -> Table:
        """Where each symbol is defined, or else declared. Every SYMBOL target and every candidate has a site."""
        return self.sites[self.site_keys.searchsorted(np.asarray(keys, np.uint64))]


@lru_cache(maxsize=1)
def open_index(handle: IndexHandle) -> Index:
    """A worker loads the index once, however many jobs read it."""
    return Index(handle)
