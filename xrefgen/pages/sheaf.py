"""Several files read as one. Most files are so short that starting a step on a column costs more than doing it."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain

import numpy as np

from xrefgen.hashing import mix
from xrefgen.index.reader import Index
from xrefgen.index.records import OCCURRENCE, SYMBOL_ROW, unpack_links, unpack_symbol_columns
from xrefgen.model import SPAN, Flag, Link, Role, Table
from xrefgen.pages.columns import edges_of, locate, member_table, objects, owners_of, stack
from xrefgen.pages.lines import Lines
from xrefgen.pages.usage import IS_CONTAINER

# Text and links together. With what is made of them, they stay in the processor's cache.
SHEAF_BYTES = 1_000_000
DECLARES = member_table({Role.DEFINITION, Role.DECLARATION})

_BETWEEN = b"\n;\n"  # Keeps a file's last comment from documenting the next file's first declaration.


class SymbolSheaf:
    """Texts and symbols. Offsets and symbols count through all the files, and a file is known by its position here.

    Each `first_` column has the first of each file, and then the total.
    """

    def __init__(self, index: Index, numbers: Sequence[int]) -> None:
        self.index, self.numbers = index, np.array(numbers, np.int32)
        self.files = [index.files[number] for number in numbers]
        self.texts = index.store.get_all([file.text for file in self.files])
        self.text = _BETWEEN.join([*self.texts, b""])
        self.first_bytes = edges_of([len(text) + len(_BETWEEN) for text in self.texts])

        declared = list(map(unpack_symbol_columns, index.store.get_all([file.symbols for file in self.files])))
        self.first_symbols = edges_of([len(each.names) for each in declared])
        self.file_of_symbol = owners_of(self.first_symbols)
        self.symbols = np.frombuffer(bytearray().join([each.packed_rows for each in declared]), SYMBOL_ROW)
        for column in ("offset", "start", "end", "head_end"):
            self.symbols[column] += self.first_bytes.take(self.file_of_symbol)
        self.keys = self.symbols["key"].copy()
        self.symbol_names = objects(list(chain.from_iterable(each.names for each in declared)))
        self.qualified_names = objects(list(chain.from_iterable(each.qualified_names for each in declared)))
        numbered = zip(self.first_symbols.tolist(), declared, strict=False)
        self.docs = {first + number: doc for first, each in numbered for number, doc in each.docs.items()}

    def heads(self, symbols: Table, most_bytes: int) -> tuple[Table, Table, Table]:
        """The start and end of the signature of each of these rows, and whether it is cut short."""
        starts = symbols["start"].astype(np.intp)
        sizes = (symbols["head_end"] - starts) * ~IS_CONTAINER.take(symbols["kind"])
        ends, text = starts + sizes.clip(0, most_bytes), np.frombuffer(self.text, np.uint8)
        while (within_character := text.take(ends) & 0xC0 == 0x80).any():
            ends += within_character
        return starts, ends, ends - starts < sizes


class Sheaf(SymbolSheaf):
    """With links and colours. Lines, names, scopes and rows count through all the files, but for a symbol's line."""

    def __init__(self, index: Index, numbers: Sequence[int]) -> None:
        super().__init__(index, numbers)
        self.lines = Lines(self.text)
        self.first_lines = self.lines.of(self.first_bytes)
        self.file_of_line = owners_of(self.first_lines)
        self.links = list(map(unpack_links, index.store.get_all([file.links for file in self.files])))
        self.names = list(chain.from_iterable(links.names for links in self.links))
        self.name_keys = np.concatenate([links.name_keys for links in self.links])
        self.first_rows = edges_of([len(links.occurrences) for links in self.links])
        self.occurrences = self._occurrences()

    def _occurrences(self) -> Table:
        """A local's target is still a row of its own file."""
        table = np.frombuffer(bytearray().join([links.occurrences.data for links in self.links]), OCCURRENCE)
        counts, first_names = np.diff(self.first_rows), edges_of([len(links.names) for links in self.links])
        shifts = {"start": self.first_bytes, "end": self.first_bytes, "line": self.first_lines, "name": first_names}
        for column, shift in shifts.items():
            table[column] += shift[:-1].astype(OCCURRENCE[column]).repeat(counts)
        table["scope"] += self.first_symbols[:-1].astype(np.int32).repeat(counts) * (table["scope"] >= 0)
        return table

    def files_of(self, hits: Table) -> Table:
        files: Table = self.file_of_line.take(hits["line"] - 1)
        return files

    @cached_property
    def spans(self) -> tuple[Table, Table, Table]:
        """The starts, ends and tokens of the coloured text, in order."""
        spans, files = stack(self.index.store.get_all([file.spans for file in self.files]), SPAN)
        starts, ends = spans["start"] + self.first_bytes[files], spans["end"] + self.first_bytes[files]
        shown = ((starts < ends) & (spans["token"] > 0)).nonzero()[0]
        shown = shown[starts[shown].argsort(kind="stable")]
        return starts[shown], ends[shown], spans["token"][shown]

    def hits(self) -> Table:
        """The occurrences, and an empty one where a file declares a symbol without spelling it, as a module does."""
        declaring = self.occurrences.compress(DECLARES.take(self.occurrences["role"]))
        declared = np.sort(mix(declaring["target"], self.files_of(declaring)))
        unspelled = locate(declared, mix(self.keys, self.file_of_symbol)) < 0
        numbers = (unspelled & (self.symbols["flags"] & Flag.LOCAL == 0)).nonzero()[0]
        if not len(numbers):
            return self.occurrences
        symbols, added = self.symbols.take(numbers), np.zeros(len(numbers), OCCURRENCE)
        added["start"] = added["end"] = symbols["offset"]
        added["line"] = symbols["line"] + self.first_lines.take(self.file_of_symbol[numbers])
        added["role"] = np.where(symbols["flags"] & Flag.DEFINITION, Role.DEFINITION, Role.DECLARATION)
        added["target"], added["kind"] = symbols["key"], symbols["kind"]
        added["scope"], added["link"], added["implicit"] = -1, Link.SYMBOL, True
        merged = np.frombuffer(b"".join([self.occurrences.data, added.data]), OCCURRENCE)
        return merged.take(merged["start"].argsort(kind="stable"))
