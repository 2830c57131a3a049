"""How much each symbol is used, and what else can only be known from the whole tree."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from xrefgen.cache.stages import Cache, Refs
from xrefgen.cache.store import Store
from xrefgen.cache.version import code_stamp
from xrefgen.hashing import mix, stamp
from xrefgen.index.reader import Index
from xrefgen.index.records import USE, Relation
from xrefgen.index.tables import as_blob, read_rows, row_counts
from xrefgen.model import CONTAINERS, Flag, Kind, Link, Table
from xrefgen.pages.atlas import atlas_of
from xrefgen.pages.columns import distinct, firsts, join, member_table, totals
from xrefgen.pages.finding import KeyFinder

# Overrides are followed this many levels. Real hierarchies stay under 20, and the pairs grow with its square.
OVERRIDE_LEVELS = 40

# One row per symbol, sorted by key. `file`, `number` and `line` are those of its main site.
SYMBOL = np.dtype(
    [
        ("key", "u8"),
        ("name", "u8"),
        ("owner", "u8"),
        ("count", "u4"),  # Definite uses.
        ("file", "i4"),
        ("number", "i4"),
        ("line", "u4"),
        ("kind", "u1"),
        ("local", "?"),
        ("defined", "?"),
        ("several", "?"),  # It has more than one definition.
        ("unreferenced", "?"),
    ]
)
# `source` and `target` are rows of `symbols`, or of the atlas's folders.
PAIR = np.dtype([("source", "i4"), ("target", "i4"), ("count", "u4")])
POSSIBLE = np.dtype([("set", "u8"), ("name", "u8"), ("count", "u4")])
# Each covers what one stage reads of other files for this one.
FILE_STAMPS = np.dtype([("links", "u8"), ("rows", "u8")])

IS_CONTAINER = member_table(CONTAINERS)
_USED_WITH_CLASS = member_table({Kind.CONSTRUCTOR, Kind.DESTRUCTOR})


class Usage(NamedTuple):
    symbols: Table
    overrides: Table  # Direct or not, sorted by source.
    possible: Table
    dependencies: Table  # References from folder to folder.
    stamps: Table
    find: KeyFinder  # From keys to rows of `symbols`.
    overridden: Table  # The sorted keys of the methods that others override.
    refs: Refs  # By which a worker opens it.

    @property
    def keys(self) -> Table:
        """Of `symbols`, contiguous."""
        return self.find.keys


def load_usage(index: Index, cache: Cache) -> Usage:
    version = stamp(code_stamp("pages"), index.handle.manifest.checksum)
    return open_usage(index.store, cache.once("usage", version, lambda: list(map(as_blob, _survey(index)))))


@lru_cache(maxsize=1)
def open_usage(store: Store, refs: Refs) -> Usage:
    symbols, overrides, possible, dependencies, stamps = (
        read_rows(store, [ref], row) for ref, row in zip(refs, (SYMBOL, PAIR, POSSIBLE, PAIR, FILE_STAMPS), strict=True)
    )
    find = KeyFinder(symbols["key"])
    overridden = find.keys[np.unique(overrides["target"])]
    return Usage(symbols, overrides, possible, dependencies, stamps, find, overridden, refs)


def related(index: Index, find: KeyFinder, relation: int) -> tuple[Table, Table]:
    """The sources and targets of a relation within the tree, as rows of the symbols, sorted by source."""
    rows = index.relations.compress(index.relations["relation"] == relation)
    sources, targets = find(rows["source"]), find(rows["target"])
    known = (sources >= 0) & (targets >= 0) & (sources != targets)
    return sources[known], targets[known]


def _survey(index: Index) -> list[Table]:
    symbols = _symbols(index)
    find, homes = KeyFinder(symbols["key"]), np.ascontiguousarray(symbols["file"])
    keys = find.keys
    files, targets, counts, possible = _uses(index, find)
    symbols["count"] = totals(targets, counts, len(keys))
    overrides = _overrides(index, find)
    symbols["unreferenced"] = _unreferenced(index, symbols, find, overrides)

    stamps = np.zeros(len(index.files), FILE_STAMPS)
    facts = (symbols[name] for name in ("line", "kind", "local", "defined", "several", "unreferenced"))
    stamps["links"] = totals(files, mix(keys, atlas_of(index).stamps[homes], *facts)[targets], len(stamps))
    overridden = np.zeros(len(keys), np.uint64)
    overridden[overrides["target"]] = mix(keys[overrides["target"]])
    stamps["rows"] = totals(files, overridden[targets], len(stamps)) + totals(homes, keys, len(stamps))

    folders = atlas_of(index).homes
    depends = (counts > 0) & ~IS_CONTAINER[symbols["kind"]][targets]
    dependencies = _summed_pairs(folders[files[depends]], folders[homes][targets[depends]], counts[depends])
    return [symbols, overrides, possible, dependencies, stamps]


def _uses(index: Index, find: KeyFinder) -> tuple[Table, Table, Table, Table]:
    """The file, symbol and count of the definite uses; and the possible ones."""
    refs = [file.uses for file in index.files]
    uses = read_rows(index.store, refs, USE)
    definite = uses["link"] == Link.SYMBOL
    files = np.arange(len(refs), dtype=np.int32).repeat(row_counts(refs, USE))[definite]
    possible = _possible(uses.compress(uses["link"] == Link.POSSIBLE))
    return files, find(uses["target"][definite]), uses["count"][definite], possible


def _symbols(index: Index) -> Table:
    first = firsts(index.site_keys)
    main, of_site = index.sites.compress(first), first.cumsum() - 1
    symbols = np.zeros(len(main), SYMBOL)
    for name in ("key", "name", "owner", "file", "number", "line", "kind"):
        symbols[name] = main[name]
    symbols["local"] = main["flags"] & Flag.LOCAL != 0
    symbols["defined"] = main["flags"] & Flag.DEFINITION != 0
    # `typedef struct X {} X` defines one thing, though twice.
    defines = (index.sites["flags"] & Flag.DEFINITION != 0) & (index.sites["kind"] == main["kind"][of_site])
    symbols["several"] = np.bincount(of_site[defines], minlength=len(main)) > 1
    return symbols


def _overrides(index: Index, find: KeyFinder) -> Table:
    sources, targets = related(index, find, Relation.OVERRIDES)
    found = frontier = np.unique(sources << 32 | targets)
    for _ in range(OVERRIDE_LEVELS):
        near, far = join(frontier & 0xFFFFFFFF, sources)
        frontier = np.setdiff1d(frontier[near] >> 32 << 32 | targets[far], found)
        if not len(frontier):
            break
        found = np.concatenate((found, frontier))
    found = found[found >> 32 != found & 0xFFFFFFFF]
    return _summed_pairs(found >> 32, found & 0xFFFFFFFF, np.ones(len(found), np.uint32))


def _summed_pairs(sources: Table, targets: Table, counts: Table) -> Table:
    examples, numbers = distinct(sources.astype(np.int64) << 32 | targets)
    pairs = np.empty(len(examples), PAIR)
    pairs["source"], pairs["target"] = sources[examples], targets[examples]
    pairs["count"] = totals(numbers, counts, len(pairs))
    return pairs


def _possible(uses: Table) -> Table:
    examples, numbers = distinct(mix(uses["target"], uses["name"]))
    possible = np.empty(len(examples), POSSIBLE)
    possible["set"], possible["name"] = uses["target"][examples], uses["name"][examples]
    possible["count"] = totals(numbers, uses["count"], len(possible))
    return possible


def _unreferenced(index: Index, symbols: Table, find: KeyFinder, overrides: Table) -> Table:
    used = symbols["count"] > 0
    used[find(index.candidates["key"])] = True
    used[overrides["source"][used[overrides["target"]]]] = True
    # Nothing names these where they run, so they count as used with their class.
    special = _USED_WITH_CLASS[symbols["kind"]].nonzero()[0]
    classes = find(symbols["owner"][special])
    used[special] |= (classes >= 0) & used[classes]
    unreferenced: Table = ~(used | symbols["local"] | IS_CONTAINER[symbols["kind"]])
    return unreferenced
