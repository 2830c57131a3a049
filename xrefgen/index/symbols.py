"""The symbols that one file declares, and how they relate to others.

A tree may have millions of fields and macros, so only the declarations that need the resolver take steps of their own.
"""

from collections.abc import Iterator
from itertools import chain, compress, starmap
from operator import attrgetter
from posixpath import basename

import numpy as np

from xrefgen.hashing import name_keys, text_key, text_keys
from xrefgen.index.packing import row_format
from xrefgen.index.records import DECLARED, RELATION, IdentifiedColumns, Symbol, pack_symbol_row
from xrefgen.index.resolver import hierarchy, identity
from xrefgen.index.resolver.core import Resolver
from xrefgen.index.resolver.values import Entity, Unit
from xrefgen.index.units import FileWords
from xrefgen.model import CLASSES, Flag, Kind, Role, Table

_NO_SYMBOL = frozenset({Kind.IMPORT, Kind.EXTENSION})
_OVERRIDING = frozenset({Kind.METHOD, Kind.PROPERTY, Kind.DESTRUCTOR})
# Most declarations have none of these, and are symbols just as they are written.
_INVOLVED_KINDS = _NO_SYMBOL | CLASSES | {Kind.FUNCTION}
_INVOLVED_FLAGS = Flag.ASSIGNED | Flag.TABULATED
_NO_ROW = np.iinfo(np.int64).max  # Its lower half is -1.
_pack_relation = row_format(RELATION).pack


class FileSymbols:
    def __init__(
        self, resolver: Resolver, unit: Unit, words: FileWords, spelled: Table, reachable: Table, line_ends: Table
    ) -> None:
        """`reachable` are the file's rows for lookup, which have the keys of most declarations."""
        self.resolver, self.unit, self.words, self.rows = resolver, unit, words, words.rows()
        self.reachable, self.line_ends = reachable, line_ends
        self.relations: list[hierarchy.Edge] = []
        self.writes: dict[int, Entity] = {}  # Declarations that only assign to an inherited member.
        self.table_rows: dict[int, list[Symbol]] = {}  # What other files declare from this one's words, by row.
        self.declaring_rows = self._declaring_rows()
        is_symbol, involved = self._sort()
        # The declaration behind each of the first symbols.
        self.numbers = np.frombuffer(is_symbol, np.bool_).nonzero()[0]
        # The reverse, or -1. One more at the end serves the declaration -1.
        self.positions = np.full(len(is_symbol) + 1, -1, np.int32)
        self.positions[self.numbers] = np.arange(len(self.numbers))
        self.columns = self._as_written(is_symbol)
        self._complete(involved)
        self.columns.extend(list(self._tabulated_symbols(spelled)))
        self.table = self._table()

    def packed_relations(self) -> bytes:
        return b"".join(starmap(_pack_relation, self.relations))

    def _table(self) -> Table:
        rows, names = self.columns.rows, self.columns.names
        table = np.zeros(len(rows), DECLARED)
        for column in ("key", "owner", "line", "flags", "kind"):
            table[column] = rows[column]
        table["name"][: len(self.numbers)] = self._known("name")
        unknown = (table["name"] == 0).nonzero()[0]
        table["name"][unknown] = name_keys([names[position] for position in unknown.tolist()])
        return table

    def _declaring_rows(self) -> Table:
        """By declaration, or -1. Where several words declare one thing, the first definition is its place."""
        roles, uses = self.rows["role"], self.rows["use"]
        announces = roles == Role.DECLARATION
        rows = ((announces | (roles == Role.DEFINITION)) & (uses < 0)).nonzero()[0]
        # The upper half ranks a row, and the lower half is the row.
        best = np.full(len(self.unit.declarations), _NO_ROW)
        np.minimum.at(best, ~uses[rows], announces[rows] * (1 << 32) + rows)
        return best.astype(np.int32)

    def _sort(self) -> tuple[bytearray, list[int]]:
        """Finds the relations, which declarations are symbols, and which of those need more than their syntax."""
        resolver, unit = self.resolver, self.unit
        is_symbol, involved = bytearray(map(bool, unit.ids)), []
        for number, declaration in compress(enumerate(unit.declarations), unit.ids):
            kind, flags = declaration.kind, declaration.flags
            if declaration.bases:
                self.relations += hierarchy.bases_of(resolver, unit, number)
            elif kind in _OVERRIDING and flags & Flag.MEMBER:
                self.relations += hierarchy.overridden_by(resolver, unit, number)
            if kind in _INVOLVED_KINDS or flags & _INVOLVED_FLAGS or declaration.qualifier or declaration.within:
                joined = identity.entity_of(resolver, unit, number) if flags & Flag.ASSIGNED else None
                if joined is not None and joined.key != text_key(unit.ids[number]):
                    self.writes[number], is_symbol[number] = joined, False
                elif kind in _NO_SYMBOL:
                    is_symbol[number] = False
                else:
                    involved.append(number)
        return is_symbol, involved

    def _known(self, column: str) -> Table:
        """For each of the first symbols, or 0 where it has no row for lookup."""
        values = np.zeros(len(self.unit.declarations), np.uint64)
        values[self.reachable["number"]] = self.reachable[column]
        return values.take(self.numbers)

    def _as_written(self, is_symbol: bytearray) -> IdentifiedColumns:
        """The symbols as their syntax has them, which `_complete` corrects for a few."""
        unit, rows = self.unit, self.declaring_rows[self.numbers]
        declarations = list(compress(unit.declarations, is_symbol))
        # Where the file does not spell a name, the declaration's start stands for it.
        offsets = np.append(self.rows["start"], 0)[rows]
        for position in (rows < 0).nonzero()[0].tolist():
            offsets[position] = declarations[position].start
        lines = self.line_ends.searchsorted(offsets) + 1
        parents = dict.fromkeys(map(attrgetter("parent"), declarations))
        prefixes = {parent: identity.prefix_of(self.resolver, unit, (parent, 0, "")) for parent in parents}
        ids = list(compress(unit.ids, is_symbol))
        columns = declarations, ids, self._known("key").tolist(), lines.tolist(), offsets.tolist()
        packed = [
            pack_symbol_row(
                key or text_key(symbol_id), prefixes[each.parent][1], line,
                offset, each.start, each.end, each.head_end or each.end, each.flags, each.kind,
            )
            for each, symbol_id, key, line, offset in zip(*columns, strict=True)
        ]  # fmt: skip
        names, positions = [each.name for each in declarations], self.positions.data
        qualified_names = [prefixes[each.parent][0] + each.name for each in declarations]
        docs = {positions[number]: doc for number, doc in self.words.docs.items() if doc and positions[number] >= 0}
        return IdentifiedColumns(b"".join(packed), names, qualified_names, docs, ids)

    def _complete(self, involved: list[int]) -> None:
        if not involved:
            return
        columns, rows, positions = self.columns, self.columns.rows.copy(), self.positions[involved]
        ids, names, owners, kinds = zip(
            *[identity.describe(self.resolver, self.unit, each) for each in involved], strict=True
        )
        for position, symbol_id, name in zip(positions.tolist(), ids, names, strict=True):
            columns.ids[position], columns.qualified_names[position] = symbol_id, name
        rows["key"][positions], rows["owner"][positions] = text_keys(list(ids)), np.array(owners, np.uint64)
        rows["kind"][positions] = kinds
        rows["flags"][rows["flags"] & Flag.TABULATED != 0] &= ~np.uint32(Flag.DEFINITION)
        columns.packed_rows = rows.tobytes()

    def _tabulated_symbols(self, spelled: Table) -> Iterator[Symbol]:
        for row, entity in self._tabulated(spelled):
            start, end = self.rows[row].tolist()[:2]
            unit, declaration = self.resolver.source(entity)
            symbol_id, qualified, owner, kind = identity.describe(self.resolver, unit, entity.number)
            described = text_key(symbol_id), symbol_id, declaration.name, qualified, kind, declaration.flags, owner
            symbol = Symbol(*described, int(self.line_ends.searchsorted(start)) + 1, start, start, end, end, "")
            self.table_rows.setdefault(row, []).append(symbol)
            yield symbol

    def _tabulated(self, spelled: Table) -> Iterator[tuple[int, Entity]]:
        """What other files declare from this one's words, by including it as an X-macro table."""
        program = self.resolver.program
        if not program.graph.importers[self.unit.file]:
            return
        place = basename(program.graph.paths[self.unit.file]) + ":"
        for name in map(self.words.names.__getitem__, program.names.may_be_tabulated(spelled).nonzero()[0].tolist()):
            for entity in chain.from_iterable(program.homes(name).values()):
                origin = self.resolver.source(entity)[1].origin if entity.flags & Flag.TABULATED else ""
                if origin.startswith(place):
                    row = int(self.rows["start"].searchsorted(int(origin.removeprefix(place))))
                    if row < len(self.rows) and self.words.names[self.rows["name"][row]] == name:
                        yield row, entity
