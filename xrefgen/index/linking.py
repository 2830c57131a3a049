"""The job that links one file: every word gets its target, and every declaration its symbol."""

from array import array
from operator import attrgetter
from typing import NamedTuple

import msgspec
import numpy as np

from xrefgen.cache.store import Ref
from xrefgen.hashing import checksum
from xrefgen.index.packing import row_format
from xrefgen.index.records import NO_KIND, OCCURRENCE, USE, FileLink, Links, pack_links
from xrefgen.index.resolver.core import Resolver
from xrefgen.index.resolver.keeper import open_resolver
from xrefgen.index.resolver.program import ProgramHandle
from xrefgen.index.resolver.values import Found, Unit
from xrefgen.index.symbols import FileSymbols
from xrefgen.index.units import ROW, Parsed, unpack_summary, unpack_words
from xrefgen.model import CONSTRUCTS, CONTAINERS, TYPES, Flag, Kind, Link, Role, Table

# What an expression links to. numpy moves rows of 16 bytes much faster than narrower ones.
_OUTCOME = np.dtype([("link", "u4"), ("kind", "u4"), ("target", "u8")])
_pack_outcome = row_format(_OUTCOME).pack
_NO_LINK = _pack_outcome(Link.OUTSIDE, NO_KIND, 0)
_SPELLING = _pack_outcome(Link.SPELLING, NO_KIND, 0)

# The role of an occurrence, by the one that its front end gave, its target's kind, and its link.
_ROLES = np.empty((CONSTRUCTS + 1, 256, Link.SPELLING + 1), np.uint8)
_ROLES[...] = np.arange(CONSTRUCTS + 1).reshape(-1, 1, 1)
_ROLES[Role.READ, list(TYPES)] = _ROLES[CONSTRUCTS] = Role.TYPE
_ROLES[Role.WRITE, list(TYPES)] = Role.CALL  # A base among a constructor's initialisers.
_ROLES[Role.READ, [*CONTAINERS, Kind.LABEL]] = Role.OTHER
_ROLES[CONSTRUCTS, [Kind.CLASS, Kind.STRUCT, Kind.UNION], Link.SYMBOL] = Role.CALL

# By role: whether an occurrence counts as a use.
_IS_USE = ~np.isin(np.arange(CONSTRUCTS), [Role.DEFINITION, Role.DECLARATION])


class Linked(NamedTuple):
    links: Ref
    symbols: Ref
    uses: Ref
    declared: Ref
    relations: Ref
    candidates: Ref  # The keys in each set of candidates, sorted, by the set's key.
    fault: Ref | None = None


def link_file(request: tuple[ProgramHandle, int, Parsed]) -> list[bytes]:
    program, file, parsed = request
    refs = parsed.words, parsed.spelled, parsed.rows, parsed.text, parsed.summary
    packed_words, keys, reachable, text, summary = program.store.get_all(refs)
    words, spelled = unpack_words(packed_words), np.frombuffer(keys, np.uint64)
    line_ends = (np.frombuffer(text, np.uint8) == ord("\n")).nonzero()[0]
    with open_resolver(program, file) as resolver, resolver.program.linking(file) as unit:
        declared = FileSymbols(resolver, unit, words, spelled, np.frombuffer(reachable, ROW), line_ends)
        linker = _Linker(resolver, unit, declared)
        occurrences = linker.occurrences(line_ends)
        fault = resolver.fault
        resolver.end_file()
    imports = zip(unpack_summary(summary).imports, resolver.program.graph.targets[file], strict=True)
    files = [FileLink(paths[0], each.start, each.end) for each, paths in imports if len(paths) == 1]
    uses = count_uses(occurrences, spelled)
    return [
        pack_links(Links(occurrences, words.names, spelled, files)),
        msgspec.msgpack.encode(declared.columns),
        uses.tobytes(),
        declared.table.tobytes(),
        declared.packed_relations(),
        pack_candidates(uses, linker.candidates),
        *([fault.encode()] if fault else []),
    ]


def pack_candidates(uses: Table, candidates: dict[int, bytes]) -> bytes:
    """Only the sets that a use still links to. A word of an X-macro table may have become a definition since."""
    possible = uses["target"][uses["link"] == Link.POSSIBLE].tolist()
    return msgspec.msgpack.encode({key: candidates[key] for key in sorted(possible)})


def count_uses(occurrences: Table, spelled: Table) -> Table:
    links = occurrences["link"]
    targets = occurrences["target"] * (links != Link.LOCAL)
    # Keys are hashes, so adding a small number to one tells rows apart as well as sorting on three columns would.
    groups = targets + (occurrences["name"].astype(np.uint64) << 3) + links
    order = groups.argsort()
    groups = groups.take(order)
    is_first = np.ones(len(groups), np.bool_)
    is_first[1:] = groups[1:] != groups[:-1]
    starts = is_first.nonzero()[0]
    samples = order.take(starts)
    uses = np.empty(len(starts), USE)
    uses["name"], uses["target"] = spelled.take(occurrences["name"].take(samples)), targets.take(samples)
    uses["link"] = links.take(samples)
    uses["count"] = np.add.reduceat(_IS_USE.take(occurrences["role"].take(order)), starts)
    return uses


class _Linker:
    def __init__(self, resolver: Resolver, unit: Unit, declared: FileSymbols) -> None:
        self.resolver, self.unit, self.declared = resolver, unit, declared
        self.candidates: dict[int, bytes] = {}
        self.own = self._own_outcomes()

    def _own_outcomes(self) -> Table:
        """What a use of each of the file's declarations links to."""
        declared = self.declared
        own = np.empty(len(self.unit.declarations), _OUTCOME)
        own["link"], own["target"] = Link.LOCAL, declared.declaring_rows
        own["kind"] = np.frombuffer(bytes(map(attrgetter("kind"), self.unit.declarations)), np.uint8)
        own[declared.declaring_rows < 0] = Link.OUTSIDE, NO_KIND, 0
        symbols = declared.table[: len(declared.numbers)]
        has_page = symbols["flags"] & Flag.LOCAL == 0
        numbers = declared.numbers[has_page]
        own["link"][numbers] = Link.SYMBOL
        own["kind"][numbers], own["target"][numbers] = symbols["kind"][has_page], symbols["key"][has_page]
        for number, entity in declared.writes.items():
            own[number] = np.frombuffer(self._outcome(entity.alone()), _OUTCOME)[0]
        return own

    def _linked(self, uses: Table) -> Table:
        """The outcome of each use. Each distinct expression is resolved once."""
        resolver, unit = self.resolver, self.unit
        outcomes = [_NO_LINK if resolver.rules.family else _SPELLING] * max(len(unit.expressions), 1)
        for number in np.bincount(np.maximum(uses, 0)).nonzero()[0].tolist():
            if number:
                found = resolver.target(unit, number)
                outcomes[number] = found.outcome or self._outcome(found)
        # `~n` counts from the end.
        outcomes.append(self.own[::-1].tobytes())
        return np.frombuffer(b"".join(outcomes), _OUTCOME).take(uses)

    def occurrences(self, line_ends: Table) -> Table:
        declared, rows = self.declared, self.declared.rows
        linked = self._linked(rows["use"])
        table = np.zeros(len(rows), OCCURRENCE)
        for column in ("start", "end", "name"):
            table[column] = rows[column]
        for column in ("link", "target", "kind"):
            table[column] = linked[column]
        table["line"] = line_ends.searchsorted(rows["start"]) + 1
        table["scope"] = declared.positions.take(rows["scope"])
        table["role"] = _ROLES[rows["role"], linked["kind"], linked["link"]]
        for number in declared.writes:
            table["role"][declared.declaring_rows[number]] = Role.WRITE
        for row, symbols in declared.table_rows.items():
            # A row that declares several things links to the one that most code can see.
            symbol = min(symbols, key=lambda each: (each.flags & Flag.PRIVATE, each.key))
            role = Role.DEFINITION if symbol.flags & Flag.DEFINITION else Role.DECLARATION
            table[["link", "target", "kind", "role"]][row] = Link.SYMBOL, symbol.key, symbol.kind, role
        return table

    def _outcome(self, found: Found) -> bytes:
        entities = found.entities
        if len(entities) != 1 or not found.sure or entities[0].flags & Flag.FOREIGN:
            return self._possible(found)
        entity = entities[0]
        if entity.flags & Flag.LOCAL and entity.file == self.unit.file:
            return self.own[entity.number : entity.number + 1].tobytes()
        if entity.flags & Flag.OUTSIDE or not entity.key:
            outcome = _pack_outcome(Link.OUTSIDE, NO_KIND if entity.flags & Flag.OPAQUE else entity.kind, 0)
        else:
            outcome = _pack_outcome(Link.SYMBOL, entity.kind, entity.key)
        if not entity.flags & Flag.LOCAL:
            found.outcome = outcome
        return outcome

    def _possible(self, found: Found) -> bytes:
        if found.candidates is None:
            keys = {entity.key for entity in found.entities if entity.key and not entity.flags & Flag.OUTSIDE}
            packed = array("Q", sorted(keys)).tobytes()
            found.candidates = checksum(packed), packed
        key, packed = found.candidates
        if not packed:
            return _NO_LINK
        self.candidates[key] = packed
        return _pack_outcome(Link.POSSIBLE, NO_KIND, key)
