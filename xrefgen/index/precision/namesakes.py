"""Finds by name the symbols that an entity may be, where its place does not say."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from xrefgen.cache.store import Store
from xrefgen.hashing import name_key
from xrefgen.index.linking import Linked
from xrefgen.index.records import DECLARED
from xrefgen.index.tables import read_rows
from xrefgen.model import CLASSES, Kind
from xrefgen.precise.facts import Entity


class Named(NamedTuple):
    keys: tuple[int, ...]  # The symbols of the same name, in a class of the same name.
    is_new: bool  # A macro declares it, it is used, and the tree has no such symbol.


class Namesakes:
    def __init__(self, store: Store, linked: Sequence[Linked], used: set[Entity]) -> None:
        declared = read_rows(store, [file.declared for file in linked], DECLARED)
        self._rows = declared.take(declared["name"].argsort())
        self._names = np.ascontiguousarray(self._rows["name"])
        classes = declared.compress(np.isin(declared["kind"], list(CLASSES - {Kind.ENUM})))
        self._class_names = dict(zip(classes["key"].tolist(), classes["name"].tolist(), strict=True))
        self._used = used
        self._bearers = cache(self._find)

    def of(self, entity: Entity) -> Named:
        bearers = self._bearers(entity.name)
        # What has no class may be a method after all, of a class that is not published.
        keys = bearers.get(0, set()) if entity.unplaced or not entity.owner else set()
        keys = keys | bearers.get(name_key(entity.owner), set())
        return Named(tuple(sorted(keys)), not keys and entity in self._used)

    def _find(self, name: str) -> dict[int, set[int]]:
        """By the name of their class."""
        key = np.uint64(name_key(name))
        rows = self._rows[self._names.searchsorted(key) : self._names.searchsorted(key, "right")]
        found: dict[int, set[int]] = {}
        for symbol, owner, kind in rows[["key", "owner", "kind"]].tolist():
            if kind not in (Kind.MACRO, Kind.PARAMETER):
                found.setdefault(self._class_names.get(owner, 0), set()).add(symbol)
        return found
