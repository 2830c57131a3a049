"""`objects.inv`, through which Sphinx and mkdocstrings link to the symbols from other sites."""

import zlib
from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
from isal import isal_zlib

from xrefgen.cache.stages import Cache, Job
from xrefgen.cache.store import Ref, Store
from xrefgen.cache.version import code_stamp
from xrefgen.errors import XrefgenError
from xrefgen.hashing import stamp
from xrefgen.index.reader import Index
from xrefgen.index.records import unpack_symbol_columns
from xrefgen.model import CLASSES, FUNCTIONS, KIND_NAMES, Flag, Kind, Table
from xrefgen.pages.addresses import slugs, symbol_addresses
from xrefgen.pages.columns import distinct, edges_of, firsts
from xrefgen.pages.pool import Pool, across, prefixes, sizes_of
from xrefgen.site.urls import Urls

NAME = "objects.inv"
_VERSION_LINE = b"# Sphinx inventory version 2\n"
_LEVEL = 3  # At levels 1 and 2, isal does not always give the same bytes for the same input.
_LINES_AT_ONCE = 2_000

_VALUES = (Kind.FIELD, Kind.VARIABLE, Kind.CONSTANT)
_C_ROLES = {
    **dict.fromkeys(FUNCTIONS, "function"),
    **dict.fromkeys(_VALUES, "member"),
    **dict.fromkeys((Kind.ALIAS, Kind.NAMESPACE), "type"),
}
_SCRIPT_ROLES = {
    **dict.fromkeys(CLASSES, "class"),
    **dict.fromkeys(_VALUES, "data"),
    **dict.fromkeys((Kind.FIELD, Kind.ENUMERATOR), "attribute"),
    Kind.CONSTRUCTOR: "method",
}
# Sphinx's domain for a language, and its roles where they are not our kinds' names. Any other language is its own.
_DOMAINS = {
    "c": ("c", _C_ROLES),
    "cpp": ("cpp", _C_ROLES | {Kind.STRUCT: "class"}),
    "python": ("py", _SCRIPT_ROLES | {Kind.ALIAS: "type"}),
    "javascript": ("js", _SCRIPT_ROLES),
    "typescript": ("js", _SCRIPT_ROLES),
}


def inventory_lines(index: Index, cache: Cache, urls: Urls) -> bytes:
    """A line for each symbol, but for a file-private one, such as a macro, only if no other bears its name."""
    sites = index.sites
    rows = (firsts(index.site_keys) & (sites["flags"] & Flag.LOCAL == 0)).nonzero()[0]
    flags = sites["flags"][rows]
    names = distinct(sites["name"][rows])[1]
    is_sole = (np.bincount(names)[names] == 1) & (flags & Flag.UNNAMED == 0)
    rows = rows[(flags & Flag.PRIVATE == 0) | is_sole]
    places = np.sort(sites["file"][rows].astype(np.int64) << 32 | sites["number"][rows])
    starts = firsts(places >> 32).nonzero()[0]
    version = stamp(code_stamp("site/inventory.py", "site/urls.py", "pages/addresses.py"), urls)
    jobs = []
    for number, chosen in zip((places[starts] >> 32).tolist(), np.split(places.astype("i4"), starts[1:]), strict=False):
        file, numbers = index.files[number], chosen.tobytes()
        job_stamp = stamp(version, file.symbols.checksum, numbers, file.language)
        jobs.append(Job(file.path, job_stamp, (file.symbols, numbers, file.language), len(chosen)))
    blobs = cache.run_jointly("Inventory", partial(_lines, index.store, urls), jobs, _LINES_AT_ONCE)
    return b"".join(index.store.get_all([refs[0] for refs in blobs]))


def _lines(store: Store, urls: Urls, files: list[tuple[Ref, bytes, str]]) -> Iterator[list[bytes]]:
    """Each file is its symbols, the numbers of the chosen ones, and its language."""
    keys: list[Table] = []
    names: list[str] = []
    heads: list[str] = []
    for ref, packed, language in files:
        symbols, numbers = unpack_symbol_columns(store.get(ref)), np.frombuffer(packed, np.int32).tolist()
        rows, objects = symbols.rows.take(numbers), _objects(language)
        keys.append(rows["key"])
        names += map(symbols.names.__getitem__, numbers)
        described = zip(map(symbols.qualified_names.__getitem__, numbers), rows["kind"].tolist(), strict=True)
        heads += [f"{' '.join(name.split())} {objects[kind]} 1 ".replace("\0", "") for name, kind in described]
    pool, (before, after) = Pool(), urls.of("PAGE.html").rsplit("PAGE", 1)
    addresses = symbol_addresses(pool, pool.each(slugs(names)), np.concatenate(keys))
    lines = pool.join(pool.each(heads), before, prefixes(addresses, sizes_of(addresses) - len(".html")), f"{after} -\n")
    edges = edges_of(list(map(len, keys)))
    for text, (_, _, language) in zip(map(bytes, pool.views(across(lines, edges[:-1], edges[1:]))), files, strict=True):
        yield [text.replace(b"::", b".") if language == "c" else text]


@lru_cache
def _objects(language: str) -> list[str]:
    """The domain and role of each kind."""
    domain, roles = _DOMAINS.get(language, (language, {}))
    objects = [f"{domain}:{roles.get(kind, name.replace(' ', '-'))}" for kind, name in enumerate(KIND_NAMES)]
    if domain == "cpp":
        objects[Kind.MACRO] = "c:macro"
    return objects


def inventory(lines: bytes, project: str, version: str) -> bytes:
    header = f"# Project: {' '.join(project.split())}\n# Version: {version}\n"
    return (
        _VERSION_LINE
        + f"{header}# The remainder of this file is compressed using zlib.\n".encode()
        + isal_zlib.compress(lines, _LEVEL)
    )


def extended_inventory(file: Path, lines: bytes) -> bytes:
    """An existing inventory, such as mkdocstrings', with those of `lines` whose names it lacks."""
    try:
        *header, packed = file.read_bytes().split(b"\n", 4)
        existing = zlib.decompress(packed).splitlines()
    except zlib.error:
        raise XrefgenError(f"the site's own {NAME} is not a Sphinx inventory of version 2") from None
    taken = {line.partition(b" ")[0] for line in existing}
    added = [line for line in lines.splitlines() if line.partition(b" ")[0] not in taken]
    return b"\n".join([*header, isal_zlib.compress(b"\n".join([*existing, *added, b""]), _LEVEL)])
