"""Reads tables from the cache, and joins one from each file into one for the whole tree.

These reach hundreds of megabytes, and the workers wait for them. Most of the time goes into touching fresh memory, so
they are copied as seldom as can be.
"""

from collections.abc import Mapping, Sequence
from typing import Any, cast

import numpy as np

from xrefgen.cache.store import Ref, Store
from xrefgen.model import Table
from xrefgen.workers import runs_of

_BYTES_PER_READ = 1 << 20
_RANK_BITS = 2


def read_rows(store: Store, refs: Sequence[Ref], row: np.dtype[Any]) -> Table:
    """The rows of all the blobs, in a table that may be changed."""
    data = np.empty(sum(ref.size for ref in refs), np.uint8)
    store.get_into(refs, data.data)
    return data.view(row)


def row_counts(refs: Sequence[Ref], row: np.dtype[Any]) -> Table:
    return np.array([ref.size for ref in refs], np.intp) // row.itemsize


def with_files(store: Store, parts: Mapping[int, Ref], row: np.dtype[Any], wider: np.dtype[Any]) -> Table:
    """`parts` are by file. Each row gains its file, and its number in that file unless it has one."""
    files, refs = np.array(list(parts)), list(parts.values())
    counts = row_counts(refs, row)
    table = np.empty(counts.sum(), wider)
    done = 0
    for run in runs_of([ref.size for ref in refs], _BYTES_PER_READ):
        rows = read_rows(store, refs[run], row)
        wide = table[done : (done := done + len(rows))]
        wide["file"] = files[run].repeat(counts[run])
        wide["number"] = np.arange(len(rows)) - (counts[run].cumsum() - counts[run]).repeat(counts[run])
        wide[list(row.names or ())] = rows
    return table


def stable_order(hashes: Table, ranks: Table | None = None) -> Table:
    """Sorts by hash, then by any rank from 0 to 3, and then by position."""
    # Sorting values beats sorting positions, so rank and position take the place of a hash's low bits.
    bits, hashes = len(hashes).bit_length(), np.ascontiguousarray(hashes)
    packed = hashes >> bits
    if ranks is not None:
        packed = packed >> _RANK_BITS << _RANK_BITS | ranks
    packed <<= bits
    packed |= np.arange(len(hashes), dtype=np.uint64)
    packed.sort()
    packed &= (1 << bits) - 1
    order: Table = packed.view(np.int64)
    # Hashes that differ only in those bits may be interleaved. This sort is quick on what is almost in order.
    return order[hashes[order].argsort(kind="stable")]


def as_blob(table: Table) -> bytes:
    """For the store to write, with no copy."""
    return cast(bytes, table.view(np.uint8).data)
