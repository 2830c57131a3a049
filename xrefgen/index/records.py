"""What the index says of each file. Nothing here holds a file number, so it stays valid as other files come and go."""

from itertools import repeat, starmap
from operator import attrgetter

import msgspec
import numpy as np
from msgspec import Struct

from xrefgen.index.packing import row_format
from xrefgen.model import Table

NO_KIND = 255

# Sorted by `start`. Offsets count bytes of the file's text; lines count from 1.
OCCURRENCE = np.dtype(
    [
        ("start", "u4"),
        ("end", "u4"),
        ("line", "u4"),
        ("name", "i4"),  # Indexes `Links.names`.
        ("scope", "i4"),  # The enclosing function or class, among this file's symbols; -1 at the top level.
        ("target", "u8"),  # See `Link`.
        ("link", "u1"),
        ("role", "u1"),
        ("kind", "u1"),  # The target's, or NO_KIND.
        ("implicit", "?"),  # Only a compiler sees this use: its name does not stand there, and `end` equals `start`.
    ]
)

# One row per `Symbol` of a file, in the same order.
DECLARED = np.dtype([("key", "u8"), ("name", "u8"), ("owner", "u8"), ("line", "u4"), ("flags", "u4"), ("kind", "u1")])

# One row per distinct name, target and link in a file. `count` leaves out definitions and declarations.
# Locals of one name share a row, whose target is 0.
USE = np.dtype([("name", "u8"), ("target", "u8"), ("count", "u4"), ("link", "u1")])

RELATION = np.dtype([("source", "u8"), ("target", "u8"), ("relation", "u1")])

# `set` is the target of a POSSIBLE link, and `key` is one of its candidates.
CANDIDATE = np.dtype([("set", "u8"), ("key", "u8")])


class Relation:
    BASE = 0  # The source derives from the target, or implements it.
    OVERRIDES = 1  # The source overrides the target: the nearest along each line of bases.


class Symbol(Struct, gc=False):
    """One place that declares a symbol. With Flag.LOCAL it is a parameter that other files name, with no page."""

    key: int  # `text_key(id)`
    id: str
    name: str
    qualified_name: str
    kind: int
    flags: int
    owner: int  # A key, or 0. It may be the key of something that the tree does not declare.
    line: int  # Of the name.
    offset: int  # Of the name; of the declaration, where the file does not spell the name.
    start: int  # The extent of the whole declaration.
    end: int
    head_end: int  # Where the signature stops.
    doc: str  # Empty unless the language keeps docs elsewhere than in the comment beside the declaration.


# The numbers of a `Symbol`.
SYMBOL_ROW = np.dtype(
    [
        ("key", "u8"),
        ("owner", "u8"),
        ("line", "i4"),
        ("offset", "i4"),
        ("start", "i4"),
        ("end", "i4"),
        ("head_end", "i4"),
        ("flags", "u4"),
        ("kind", "u1"),
    ]
)
_NUMBERS = SYMBOL_ROW.names or ()
pack_symbol_row = row_format(SYMBOL_ROW).pack


class SymbolColumns(Struct, array_like=True):
    """A file's symbols as they are stored, for those who handle them all at once."""

    packed_rows: bytes
    names: list[str]
    qualified_names: list[str]
    docs: dict[int, str]

    @property
    def rows(self) -> Table:
        return np.frombuffer(self.packed_rows, SYMBOL_ROW)


class IdentifiedColumns(SymbolColumns):
    ids: list[str]  # Last, so that pages need not decode them.

    def extend(self, symbols: list[Symbol]) -> None:
        self.docs |= {number: symbol.doc for number, symbol in enumerate(symbols, len(self.ids)) if symbol.doc}
        self.packed_rows += b"".join(starmap(pack_symbol_row, map(attrgetter(*_NUMBERS), symbols)))
        self.names += [symbol.name for symbol in symbols]
        self.qualified_names += [symbol.qualified_name for symbol in symbols]
        self.ids += [symbol.id for symbol in symbols]

    def symbols(self) -> list[Symbol]:
        key, owner, *places, flags, kind = (self.rows[name].tolist() for name in _NUMBERS)
        docs = map(self.docs.get, range(len(key)), repeat(""))
        return list(map(Symbol, key, self.ids, self.names, self.qualified_names, kind, flags, owner, *places, docs))


class FileLink(Struct, array_like=True, gc=False):
    """An include or import, and the file or `folder/` that it means. With no extent, a word carries the link."""

    path: str
    start: int
    end: int


class Links(Struct):
    occurrences: Table
    names: list[str]
    name_keys: Table  # `name_key` of each name.
    files: list[FileLink]


class _PackedLinks(Struct, array_like=True):
    occurrences: memoryview
    names: list[str]
    name_keys: memoryview
    files: list[FileLink]


_LINKS = msgspec.msgpack.Decoder(_PackedLinks)
unpack_symbol_columns = msgspec.msgpack.Decoder(SymbolColumns).decode
unpack_identified = msgspec.msgpack.Decoder(IdentifiedColumns).decode


def unpack_symbols(blob: bytes) -> list[Symbol]:
    return unpack_identified(blob).symbols()


def pack_links(links: Links) -> bytes:
    occurrences, name_keys = memoryview(links.occurrences.tobytes()), memoryview(links.name_keys.tobytes())
    return msgspec.msgpack.encode(_PackedLinks(occurrences, links.names, name_keys, links.files))


def unpack_links(blob: bytes) -> Links:
    packed = _LINKS.decode(blob)
    occurrences, name_keys = np.frombuffer(packed.occurrences, OCCURRENCE), np.frombuffer(packed.name_keys, np.uint64)
    return Links(occurrences, packed.names, name_keys, packed.files)
