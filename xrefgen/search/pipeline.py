"""Runs the stages of the search through the cache."""

from collections.abc import Sequence
from functools import partial
from posixpath import basename, dirname
from zlib import crc32

import msgspec

from xrefgen.cache.stages import Cache, Job, Refs
from xrefgen.cache.store import Ref
from xrefgen.cache.version import code_stamp
from xrefgen.hashing import stamp
from xrefgen.index.reader import Index, IndexHandle, open_index
from xrefgen.model import KIND_NAMES
from xrefgen.pages.atlas import atlas_of
from xrefgen.pages.columns import edges_of
from xrefgen.pages.pool import Pool, pieces_between
from xrefgen.pages.scripts import script
from xrefgen.pages.sheaf import SHEAF_BYTES
from xrefgen.pages.usage import load_usage
from xrefgen.search.keys import key_shards, range_count, series_files
from xrefgen.search.records import file_records
from xrefgen.search.symbols import symbol_shards
from xrefgen.search.words import pack_volume

# The text index is split by file into volumes, so that an edit sorts only one again. A query reads them all.
_BYTES_PER_VOLUME = 24_000_000
_MOST_VOLUMES = 32


def build_search(index: Index, cache: Cache) -> dict[str, Ref]:
    """Every file of the search, by its path under the prefix."""
    version, addresses = stamp(code_stamp("search"), code_stamp("pages")), atlas_of(index).sources
    jobs = [
        Job(file.path, stamp(version, file.text.checksum, file.symbols.checksum, to), number, file.text.size + 1)
        for number, (file, to) in enumerate(zip(index.files, addresses, strict=True))
    ]
    blobs = cache.run_jointly("Search records", partial(file_records, index.handle), jobs, SHEAF_BYTES // 2)
    symbols = symbol_shards(cache, version, load_usage(index, cache).symbols, blobs)
    paths = Job("paths", stamp(version, list(index.numbers)), index.handle)
    files = symbols.files | series_files("paths", cache.run("Path search", _pack_paths, [paths])[0])

    volumes = _volumes(index, cache, version, blobs)
    for number, (pages, *shards) in enumerate(volumes):
        files |= {f"pages-{number}": pages} | {f"words-{number}-{at}": shard for at, shard in enumerate(shards)}
    catalog = {
        "kinds": KIND_NAMES,
        "buckets": symbols.buckets,
        "tiers": symbols.tiers,
        "volumes": [len(refs) - 1 for refs in volumes],
    }
    (files["catalog"],) = cache.once(
        "catalog", stamp(version, catalog), lambda: [script("", msgspec.json.encode(catalog))]
    )
    return {f"search/{name}.js": ref for name, ref in files.items()}


def _volumes(index: Index, cache: Cache, version: int, blobs: Sequence[Refs]) -> list[Refs]:
    count = range_count(sum(file.text.size for file in index.files), _BYTES_PER_VOLUME, _MOST_VOLUMES)
    volumes: list[list[Ref]] = [[] for _ in range(count)]
    for file, refs in zip(index.files, blobs, strict=True):
        volumes[crc32(file.path.encode()) % count].append(refs[2])
    jobs = [
        Job(f"volume {at}", stamp(version, [ref.checksum for ref in refs]), refs, sum(ref.size for ref in refs) + 1)
        for at, refs in enumerate(volumes)
    ]
    return cache.run("Text search", partial(pack_volume, cache.store), jobs)


def _pack_paths(handle: IndexHandle) -> list[bytes]:
    index = open_index(handle)
    atlas = atlas_of(index)
    places = [("file", file.path, address) for file, address in zip(index.files, atlas.sources, strict=True)]
    places += [("folder", path, atlas.paths.folder_address(path)) for path in sorted(atlas.paths.folders)]
    pool, entries = Pool(), [_path_entry(*place) for place in places]
    edges = edges_of(list(map(len, entries))) + pool.add(b"".join(entries))
    return key_shards(pool, pieces_between(edges[:-1], edges[1:]))


def _path_entry(kind: str, path: str, address: str) -> bytes:
    name = basename(path)
    rest = msgspec.json.encode([kind, address, path.removesuffix(name)])
    return b"%b\0%b\0%b\0" % (basename(dirname(path)).encode(), name.encode(), rest)
