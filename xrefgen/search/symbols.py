"""Files every symbol twice: with its details in a bucket by name, and by the words of its name in a tier by use."""

import re
from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from xrefgen.cache.stages import Cache, Job, Refs
from xrefgen.cache.store import Ref, Store
from xrefgen.hashing import checksum, mix, stamp
from xrefgen.index.tables import read_rows, row_counts
from xrefgen.model import Table
from xrefgen.pages.gather import read_fragments
from xrefgen.pages.pool import Pool
from xrefgen.pages.scripts import script
from xrefgen.search.keys import key_shards, range_count, series_files
from xrefgen.search.records import RECORD

# Up to 12 KB packed: the search box loads one for each result that it shows.
_SYMBOLS_PER_BUCKET = 200
_MOST_BUCKETS = 4096
_BUCKETS_PER_JOB = 128
# A query reads the most used tier first and stops once it has enough, so a short prefix stays cheap.
_TIER_SIZES = (4_000, 40_000)
# A larger tier is split into series, so that an edit sorts only some again. A query reads a shard from each.
_SYMBOLS_PER_SERIES = 200_000
_MOST_SERIES = 8
_MOST_USES = 99_999_999

_TEMPLATE_ARGUMENTS = re.compile(r"<[^<>]*>")

# Where a symbol's record is in the cache.
_PLACED = np.dtype(
    [("checksum", "u8"), ("offset", "i8"), ("size", "u4"), ("file", "i4"), ("hash", "u4"), ("uses", "u4")]
)


class SymbolShards(NamedTuple):
    files: dict[str, Ref]
    buckets: int
    tiers: list[list[str]]  # The names of each one's series.


def symbol_shards(cache: Cache, version: int, symbols: Table, blobs: Sequence[Refs]) -> SymbolShards:
    """`symbols` are rows of the usage table, and `blobs` are each file's table and records."""
    placed, segments = _place(cache.store, symbols, blobs)

    def job(name: str, rows: Table, *shape: int) -> Job:
        content = int(mix(rows["checksum"], rows["uses"]).sum())
        return Job(name, stamp(version, content, shape), (rows, *shape), len(rows) + 1)

    buckets = range_count(len(placed), _SYMBOLS_PER_BUCKET, _MOST_BUCKETS)
    groups = _split(placed, max(1, buckets // _BUCKETS_PER_JOB))
    size = buckets // len(groups)
    jobs = [job(f"symbols {at}", rows, buckets, at * size, size) for at, rows in enumerate(groups)]
    packed = cache.run("Symbol search", partial(_pack_buckets, cache.store, segments), jobs)
    files = {f"symbols-{bucket}": ref for bucket, ref in enumerate(ref for refs in packed for ref in refs)}

    tiers = [
        [
            job(f"names-{number}-{at}", rows)
            for at, rows in enumerate(_split(tier, range_count(len(tier), _SYMBOLS_PER_SERIES, _MOST_SERIES)))
        ]
        for number, tier in enumerate(_tiers(placed))
    ]
    jobs = [series for tier in tiers for series in tier]
    packed = cache.run("Name search", partial(_pack_series, cache.store, segments), jobs)
    for series, refs in zip(jobs, packed, strict=True):
        files |= series_files(series.name, refs)
    return SymbolShards(files, buckets, [[series.name for series in tier] for tier in tiers])


def _place(store: Store, symbols: Table, blobs: Sequence[Refs]) -> tuple[Table, Table]:
    """The record of each symbol's main site, in order of hash and key; and the segment of each file's records."""
    tables = [refs[0] for refs in blobs]
    table, counts = read_rows(store, tables, RECORD), row_counts(tables, RECORD)
    segments, blob_starts = np.array(
        [[refs[1].segment for refs in blobs], [refs[1].offset for refs in blobs]], np.int64
    )
    paged = (~symbols["local"]).nonzero()[0]
    files = symbols["file"][paged]
    rows = (counts.cumsum() - counts)[files] + symbols["number"][paged]
    order = np.sort(table["hash"][rows].astype(np.uint64) << np.uint64(32) | np.arange(len(rows), dtype=np.uint64))
    order = order.astype(np.uint32)
    records, placed = table.take(rows[order]), np.empty(len(rows), _PLACED)
    for name in ("checksum", "size", "hash"):
        placed[name] = records[name]
    placed["file"], placed["uses"] = files[order], symbols["count"][paged[order]]
    placed["offset"] = blob_starts[placed["file"]] + records["offset"]
    return placed, segments


def _split(placed: Table, count: int) -> list[Table]:
    return np.split(placed, placed["hash"].searchsorted(np.arange(1, count) * (2**32 // count)))


def _tiers(placed: Table) -> list[Table]:
    """They part at powers of two of the use count, which an edit seldom moves."""
    magnitudes = np.frexp(placed["uses"])[1]
    at_least = np.bincount(magnitudes)[::-1].cumsum()[::-1]
    numbers = np.searchsorted(_TIER_SIZES, at_least)[magnitudes]
    return [tier for number in range(len(_TIER_SIZES) + 1) if len(tier := placed.compress(numbers == number))]


def _pack_buckets(store: Store, segments: Table, task: tuple[Table, int, int, int]) -> list[bytes]:
    """A bucket holds a line of use counts, then the records."""
    rows, buckets, first, count = task
    pool, uses = Pool(), rows["uses"].tolist()
    records = read_fragments(store, pool, rows, segments)
    edges = (
        rows["hash"].astype(np.int64).searchsorted(np.arange(first, first + count + 1) * (2**32 // buckets)).tolist()
    )
    return [
        script("", b"%r\0%b" % (uses[first:last], pool.joined(records[first:last]))) for first, last in pairwise(edges)
    ]


def _pack_series(store: Store, segments: Table, task: tuple[Table]) -> list[bytes]:
    (rows,) = task
    pool = Pool()
    containers, names, kinds, *_ = pool.fields(read_fragments(store, pool, rows, segments), "\0")
    owners = pool.each(list(map(lru_cache(None)(_owner), pool.short_strings(containers))))
    entries = pool.join(owners, "\0", names, "\0", kinds, " ", pool.decimals(rows["uses"].clip(0, _MOST_USES)), "\0")
    checksums = np.fromiter(map(checksum, pool.views(entries)), np.uint64, len(entries))
    return key_shards(pool, entries[np.sort(np.unique(checksums, return_index=True)[1])])


def _owner(container: str) -> str:
    """`B` of `a::B<c::D>::`, as `splitName` in assets/scripts/search/query.js reads it."""
    while (bare := _TEMPLATE_ARGUMENTS.sub("", container)) != container:
        container = bare
    return container.replace("::", ".").rstrip(".").rpartition(".")[2]
