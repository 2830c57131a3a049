"""The table of all that lookup can reach, whose rows become entities only as names ask for them."""

from bisect import bisect_left, bisect_right

import numpy as np

from xrefgen.hashing import name_key
from xrefgen.index.packing import row_format
from xrefgen.index.resolver.values import Entity
from xrefgen.index.tables import stable_order
from xrefgen.index.units import ROW
from xrefgen.model import FUNCTIONS, Flag, Kind, Table

FILE_ROW = np.dtype([*ROW.descr, ("file", "i4")])
_FORMAT = row_format(FILE_ROW)
_BYTES_PER_ROW = 500
_SIEVE_SIZE = 1 << 20
_IS_FUNCTION = np.isin(np.arange(256), list(FUNCTIONS))
_EVERY_SITE = Flag.OUTSIDE | Flag.UNNAMED | Flag.ASSIGNED  # An entity has these flags only if all its declarations do.

Homes = dict[int, tuple[Entity, ...]]  # The entities of one name, by home.
_NO_HOMES: Homes = {}


def sort_rows(rows: Table) -> Table:
    """By name, each symbol's most telling declaration first: a prototype has the defaults, a class the bases."""
    defines = rows["flags"] & Flag.DEFINITION != 0
    rank = (defines == _IS_FUNCTION[rows["kind"]]) + (rows["flags"] & Flag.OUTSIDE != 0) * np.uint8(2)
    return rows.take(stable_order(rows["name"], rank))


class NameTable:
    def __init__(self, rows: Table) -> None:
        self.entities: dict[int, Entity] = {}  # By key, for the names that were loaded.
        self.load = 0  # Roughly how many bytes those take.
        self._rows, self._packed = rows, rows.view(np.uint8).data
        # Keys are evenly spread, so their leading bits say within a few rows where they stand.
        keys, bits = np.ascontiguousarray(rows["name"]), max(len(rows).bit_length() - 2, 1)
        self._keys, self._shift = keys.data, 64 - bits
        starts = keys.searchsorted(np.arange(1 << bits, dtype=np.uint64) << self._shift)
        self._starts = np.append(starts, len(rows)).data
        self._tabulated = np.zeros(_SIEVE_SIZE, np.bool_)
        self._tabulated[keys[rows["flags"] & Flag.TABULATED != 0] % _SIEVE_SIZE] = True

    def may_be_tabulated(self, keys: Table) -> Table:
        """Which of these names an X-macro table may declare. It errs only towards yes."""
        return self._tabulated.take(keys.view(np.int64) & _SIEVE_SIZE - 1)

    def forget(self) -> None:
        while self.entities:
            self.entities.popitem()[1].forget()
        self.load = 0

    def load_homes(self, name: str) -> Homes:
        """To be called once for a name, until it is forgotten."""
        key = name_key(name)
        bucket = key >> self._shift
        end = self._starts[bucket + 1]
        first = bisect_left(self._keys, key, self._starts[bucket], end)
        count = bisect_right(self._keys, key, first, end) - first
        self.load += _BYTES_PER_ROW * count
        if count != 1:
            return self._merge(name, first, count) if count else _NO_HOMES
        _, home, key, number, flags, kind, file = _FORMAT.unpack_from(self._packed, first * _FORMAT.size)
        entity = self.entities[key] = Entity(name, kind, flags, key, home, file, number)
        return {home: (entity,)}

    def _merge(self, name: str, first: int, count: int) -> Homes:
        entities = self.entities
        grouped: dict[int, list[Entity]] = {}
        other_files: dict[Entity, list[int]] = {}
        packed = self._packed[first * _FORMAT.size : (first + count) * _FORMAT.size]
        for _, home, key, number, flags, kind, file in _FORMAT.iter_unpack(packed):
            entity = entities.get(key)
            if entity is None:
                entity = entities[key] = Entity(name, kind, flags, key, home, file, number)
                # What the tree declares itself replaces the prelude's version.
                if not flags & Flag.OUTSIDE or home not in grouped or grouped[home][0].flags & Flag.OUTSIDE:
                    grouped.setdefault(home, []).append(entity)
                continue
            if home != entity.home and entity.flags & Flag.UNNAMED:
                # A class that is defined outside its owner lives where it is announced.
                grouped[entity.home].remove(entity)
                grouped.setdefault(home, []).append(entity)
                entity.home = home
            entity.flags = (entity.flags | flags) & ~_EVERY_SITE | entity.flags & flags & _EVERY_SITE
            if kind != Kind.NAMESPACE and file != entity.file:
                other_files.setdefault(entity, []).append(file)
        for entity, files in other_files.items():
            entity.other_files = tuple(dict.fromkeys(files))
        return {home: tuple(group) for home, group in grouped.items() if group}
