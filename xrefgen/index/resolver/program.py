"""The declarations of a whole tree, loaded only as names ask for them."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from typing import NamedTuple

import msgspec
from msgspec import Struct

from xrefgen.cache.store import Ref, Store
from xrefgen.index.graph import Graph
from xrefgen.index.parsing import load_surveys
from xrefgen.index.resolver.names import FILE_ROW, NameTable
from xrefgen.index.resolver.sight import Sight, Sights
from xrefgen.index.resolver.values import Unit
from xrefgen.index.tables import read_rows
from xrefgen.index.units import Code, unpack_code
from xrefgen.languages import front_end
from xrefgen.languages.base import ModuleFinder

_BYTES_PER_CODE_BYTE = 12
_NO_CODE = Code([], [], [], [])


class ProgramFiles(Struct):
    front_ends: list[str]
    code: list[Ref]
    graph: Ref
    rows: dict[str, Ref]  # By front end.
    surveys: Ref


class ProgramHandle(NamedTuple):
    store: Store
    files: Ref


class Shared:
    """The part of a program that all its languages share."""

    def __init__(self, handle: ProgramHandle) -> None:
        self.handle, self.store = handle, handle.store
        self.files = msgspec.msgpack.decode(self.store.get(handle.files), type=ProgramFiles)
        self.graph = msgspec.msgpack.decode(self.store.get(self.files.graph), type=Graph)
        self._names: dict[str, NameTable] = {}  # They outlast a program that had to be forgotten.

    def names(self, front_end: str) -> NameTable:
        if front_end not in self._names:
            self._names[front_end] = NameTable(read_rows(self.store, [self.files.rows[front_end]], FILE_ROW))
        return self._names[front_end]


class Program:
    """The files of one front end."""

    def __init__(self, shared: Shared, name: str) -> None:
        self.shared, self.graph, self.front_end = shared, shared.graph, name
        self.rules = front_end(name).rules
        self.names = shared.names(name)
        self.homes = cache(self.names.load_homes)
        self.units: dict[int, Unit] = {}
        self._sights = Sights(self.graph)
        self._code_bytes = 0

    @property
    def load(self) -> int:
        """Roughly how many bytes this holds on to."""
        return _BYTES_PER_CODE_BYTE * self._code_bytes + self.names.load + self._sights.load

    @cached_property
    def finder(self) -> ModuleFinder:
        survey = load_surveys(self.shared.store, self.shared.files.surveys)[self.front_end]
        return self.rules.finder([path for path in self.graph.paths if path], survey)

    def unit(self, file: int) -> Unit:
        unit = self.units.get(file)
        if unit is None:
            self._code_bytes += self.shared.files.code[file].size
            unit = self.units[file] = Unit(file, self._code(file))
        return unit

    def hosts(self, file: int) -> list[tuple[Unit, int]]:
        """Some places where the file's text lands. To look up from a host's top level takes none of its code."""
        return [
            (self.unit(host), scope) if scope else (Unit(host, _NO_CODE), -1) for host, scope in self.graph.hosts(file)
        ]

    @contextmanager
    def linking(self, file: int) -> Iterator[Unit]:
        """What linking works out about a file's bodies is freed afterwards."""
        if self.graph.importers[file]:
            is_new, loaded = file not in self.units, self.unit(file)
            unit = Unit(file, Code(loaded.declarations, loaded.scopes, loaded.expressions, loaded.ids))
            unit.hosts = self.rules.textual_includes
            yield unit
            # Nothing may ever ask about a header of constants, and those are the largest.
            if is_new and not (loaded.entities or loaded.types or loaded.memo):
                self._code_bytes -= self.shared.files.code[file].size
                del self.units[file]
        else:
            self.units[file] = unit = Unit(file, self._code(file))
            yield unit
            del self.units[file]
        unit.forget()

    def forget(self) -> None:
        """Frees most of what was loaded. The program is of no use afterwards."""
        self.homes.cache_clear()
        while self.units:
            self.units.popitem()[1].forget()
        self.names.forget()

    def _code(self, file: int) -> Code:
        return unpack_code(self.shared.store.get(self.shared.files.code[file]))

    def seen_from(self, unit: Unit) -> Sight:
        unit.sees = self._sights.of(unit.file)
        return unit.sees
