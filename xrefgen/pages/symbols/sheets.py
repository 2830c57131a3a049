"""Finished pages, between the assembly and their bucket's pack."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct

from xrefgen.cache.store import Ref
from xrefgen.model import Table


class Leaf(Struct, array_like=True, gc=False):
    """A page that is packed alone: a list, or a further slice of a long section."""

    key: int
    address: str
    size: int  # Of its record.
    slice_stamp: int = 0  # If it is a slice of rows.


LoneSheet = tuple[Leaf, bytes | Ref]  # With its record or, if it is in the cache already, its script.


class Sheets(NamedTuple):
    """All the pages of some keys, which are sorted."""

    keys: Table
    records: Table  # The piece of each key's page in the bucket's own script. A list has none.
    alone: list[LoneSheet]

    def only(self, rows: Table | slice) -> "Sheets":
        keys = self.keys[rows]
        return Sheets(keys, self.records[rows], [each for each in self.alone if each[0].key in keys])

    def merged(self, other: "Sheets") -> "Sheets":
        keys, records = np.append(self.keys, other.keys), np.append(self.records, other.records)
        order = keys.argsort(kind="stable")
        return Sheets(keys[order], records[order], sorted(self.alone + other.alone, key=lambda each: each[0].key))


NO_SHEETS = Sheets(np.empty(0, np.uint64), np.empty(0, np.int64), [])
