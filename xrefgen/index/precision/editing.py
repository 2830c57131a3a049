"""Changes one file's links, and keeps the tables that follow from them in step."""

import msgspec
import numpy as np

from xrefgen.cache.store import Ref, Store
from xrefgen.hashing import checksum, name_key, text_key
from xrefgen.index.linking import Linked, count_uses, pack_candidates
from xrefgen.index.precision.places import OUTSIDE, Target
from xrefgen.index.records import (
    DECLARED,
    NO_KIND,
    OCCURRENCE,
    RELATION,
    FileLink,
    Links,
    Relation,
    Symbol,
    pack_links,
    unpack_identified,
    unpack_links,
)
from xrefgen.model import CLASSES, CONTAINERS, FUNCTIONS, TYPES, Flag, Kind, Link, Role, Table
from xrefgen.precise.facts import DECLARING, Entity, Include

_SCOPES = CLASSES | FUNCTIONS


def _new_id(entity: Entity) -> str:
    assert entity.made is not None
    made, (path, _) = entity.made, entity.places[0]
    return f"c {made.qualified_name}{made.parameters}{'#' * (made.kind in TYPES)} @{path}"


def new_target(entity: Entity) -> Target:
    """A symbol that a macro declares and that only the compiler sees."""
    assert entity.made is not None
    return Target(Link.SYMBOL, text_key(_new_id(entity)), entity.made.kind)


class Editor:
    """Rows are those of the file's own occurrences. What the resolver says of a row stays readable until the end."""

    def __init__(self, store: Store, linked: Linked, text: Ref) -> None:
        self._store, self._linked = store, linked
        self._links = unpack_links(store.get(linked.links))
        self._own = self._links.occurrences
        self._rows = self._own.copy()
        self._words = self._own[["start", "name", "link", "target", "kind", "role"]].tolist()
        self._by_extent = {extent: row for row, extent in enumerate(self._own[["start", "end"]].tolist())}
        self._line_ends = np.append((np.frombuffer(store.get(text), np.uint8) == ord("\n")).nonzero()[0], text.size)
        self._columns = unpack_identified(store.get(linked.symbols))
        self._symbols = self._columns.symbols()
        self._added: dict[tuple[int, int], Symbol] = {}
        self._candidates: dict[int, bytes] = msgspec.msgpack.decode(store.get(linked.candidates))
        self._implicit: dict[tuple[int, int], tuple[str, int, int]] = {}
        self.relations: set[tuple[int, int, int]] = set()
        self.includes: set[Include] = set()

    def row_at(self, start: int, end: int) -> int | None:
        return self._by_extent.get((start, end))

    def start_at(self, row: int) -> int:
        return int(self._words[row][0])

    def name_at(self, row: int) -> str:
        name: str = self._links.names[self._words[row][1]]
        return name

    def target_at(self, row: int) -> Target:
        return Target(*self._words[row][2:5])

    def keys_at(self, row: int) -> list[int]:
        """The symbols that the resolver linked to, or took as possible."""
        return self._keys(*self.target_at(row)[:2])

    def _keys(self, link: int, target: int) -> list[int]:
        if link == Link.POSSIBLE:
            return list(memoryview(self._candidates[target]).cast("Q"))
        return [target] if link == Link.SYMBOL else []

    def link(self, row: int, target: Target, role: int | None = None) -> None:
        """Declarations keep their symbols, and so every id and address stays what it is without a compiler."""
        _, _, link, key, _, own_role = self._words[row]
        if (link, key) == target[:2] or (own_role in DECLARING and link in (Link.SYMBOL, Link.LOCAL)):
            return
        if link == Link.SPELLING and target.link != Link.SYMBOL:
            return
        if role is None and own_role in (Role.READ, Role.TYPE) and target.kind != NO_KIND:
            role = Role.TYPE if target.kind in TYPES else Role.READ
        edited = self._rows[row]
        edited["link"], edited["target"], edited["kind"] = target
        edited["role"] = own_role if role is None else role

    def link_possible(self, row: int, keys: list[int]) -> None:
        packed = np.array(sorted(keys), np.uint64).tobytes()
        self._candidates[checksum(packed)] = packed
        self.link(row, Target(Link.POSSIBLE, checksum(packed), NO_KIND))

    def local_at(self, offset: int, name: str) -> Target:
        """A local that the resolver missed, as when a macro declares it."""
        row = self.row_at(offset, offset + len(name.encode()))
        if row is None or self.name_at(row) != name or self._words[row][5] in DECLARING:
            return OUTSIDE
        target = Target(Link.LOCAL, row, Kind.VARIABLE)
        self.link(row, target, Role.DEFINITION)
        self._words[row] = (*self._words[row][:2], *target, Role.DEFINITION)
        return target

    def add_implicit(self, offset: int, name: str, role: int, target: Target) -> None:
        if target.link == Link.SYMBOL and target.kind != Kind.PARAMETER:
            self._implicit.setdefault((offset, target.target), (name, role, target.kind))

    def declare(self, entity: Entity, offset: int, role: int) -> None:
        assert entity.made is not None
        key, line = new_target(entity).target, int(self._line_ends.searchsorted(offset))
        end = int(self._line_ends[line])
        flags = Flag.DEFINITION * (role == Role.DEFINITION) | Flag.MEMBER * bool(entity.owner)
        described = _new_id(entity), entity.name, entity.made.qualified_name, entity.made.kind, flags
        owner = self._owner(entity.made.qualified_name.removesuffix(f"::{entity.name}"))
        self._added.setdefault((offset, key), Symbol(key, *described, owner, line + 1, offset, offset, end, end, ""))

    def _owner(self, qualified_name: str) -> int:
        owners = (each for each in (*self._symbols, *self._added.values()) if each.kind in CLASSES | CONTAINERS)
        return next((each.key for each in owners if each.qualified_name == qualified_name), 0)

    def blobs(self) -> list[bytes]:
        """In the order of `Linked`."""
        added = [self._added[place] for place in sorted(self._added)]
        declared = [(each.key, name_key(each.name), each.owner, each.line, each.flags, each.kind) for each in added]
        names = {name: number for number, name in enumerate(self._links.names)}
        occurrences = self._with_implicit(self._implicit_rows(names, [*self._symbols, *added]))
        new_names = list(names)[len(self._links.names) :]
        name_keys = np.append(self._links.name_keys, np.array(list(map(name_key, new_names)), np.uint64))
        uses = count_uses(occurrences, name_keys)
        self._columns.extend(added)
        return [
            pack_links(Links(occurrences, list(names), name_keys, self._file_links())),
            msgspec.msgpack.encode(self._columns),
            uses.tobytes(),
            self._store.get(self._linked.declared) + np.array(declared, DECLARED).tobytes(),
            np.array(self._all_relations(), RELATION).tobytes(),
            pack_candidates(uses, self._candidates),
        ]

    def _implicit_rows(self, names: dict[str, int], symbols: list[Symbol]) -> Table:
        linked = self._rows.compress(self._rows["link"] == Link.SYMBOL)
        spelled = set(linked[["start", "target"]].tolist())
        rows = [
            (offset, offset, 0, names.setdefault(name, len(names)), -1, key, Link.SYMBOL, role, kind, True)
            for (offset, key), (name, role, kind) in sorted(self._implicit.items())
            if (offset + name.startswith("~"), key) not in spelled
        ]
        table = np.array(rows, OCCURRENCE)
        offsets = np.ascontiguousarray(table["start"])
        table["line"] = self._line_ends.searchsorted(offsets) + 1
        scopes = [(each.start, -each.end, number) for number, each in enumerate(symbols) if each.kind in _SCOPES]
        for start, end, number in sorted(scopes):  # Inner ones come later.
            table["scope"][offsets.searchsorted(start) : offsets.searchsorted(-end)] = number
        return table

    def _with_implicit(self, implicit: Table) -> Table:
        rows = self._rows
        local = rows["link"] == Link.LOCAL
        declaring = rows["target"][local]
        inserted_before = implicit["start"].searchsorted(rows["start"][declaring], "right")
        rows["target"][local] = declaring + inserted_before.astype("u8")
        return np.insert(rows, rows["start"].searchsorted(implicit["start"]), implicit)

    def _file_links(self) -> list[FileLink]:
        found: dict[tuple[int, int], set[str]] = {}
        for start, end, path in self.includes:
            found.setdefault((start, end), set()).add(path)
        kept = [link for link in self._links.files if (link.start, link.end) not in found]
        return kept + [
            FileLink(path, *extent)
            for extent, paths in sorted(found.items())
            if len(paths) == 1
            for path in paths
            if path
        ]

    def _all_relations(self) -> list[tuple[int, int, int]]:
        """The resolver's stay, as for classes in inactive branches, unless the compiler has corrected them."""
        inheriting = (self._own["role"] == Role.INHERIT).nonzero()[0].tolist()
        kept = {key for row in inheriting for key in self._keys(*self._rows[["link", "target"]][row].tolist())}
        corrected = {key for row in inheriting for key in self.keys_at(row)} - kept
        overriding = {source for source, _, relation in self.relations if relation == Relation.OVERRIDES}
        own = np.frombuffer(self._store.get(self._linked.relations), RELATION).tolist()
        return sorted(self.relations.union(row for row in own if row[0] not in overriding and row[1] not in corrected))
