"""The index as JSON Lines: every symbol that has a page, then each file's locals and occurrences."""

from collections.abc import Iterator
from functools import cache, partial
from typing import BinaryIO

import msgspec
import numpy as np

from xrefgen.index.reader import Index
from xrefgen.index.records import Relation, Symbol
from xrefgen.model import KIND_NAMES, ROLE_NAMES, Flag, Link, Table
from xrefgen.pages.addresses import line_address, site_path, symbol_address
from xrefgen.pages.atlas import atlas_of
from xrefgen.pages.columns import firsts
from xrefgen.pages.hits import scopes_of
from xrefgen.pages.lines import Lines
from xrefgen.pages.pool import Pool, sizes_of
from xrefgen.pages.sheaf import SHEAF_BYTES, Sheaf
from xrefgen.workers import runs_of

_json = msgspec.json.encode
_ROLES = [f',"role":"{name}","scope":' for name in ROLE_NAMES]
_BYTES_AT_ONCE = 4_000_000  # One name may have thousands of candidates, and stand on every line.
_NO_TARGET = ',"symbol":null,"candidates":[]'


class _SymbolRecord(msgspec.Struct, tag_field="type", tag="symbol"):
    id: str
    name: str
    qualified_name: str
    kind: str
    language: str
    local: bool
    url: str
    bases: list[str] = []
    overrides: list[str] = []


def export(index: Index, out: BinaryIO) -> None:
    # A damaged cache must show before the first line is out, since the export then starts again.
    for source in index.files:
        index.store.get_all([source.text, source.links])
    exporter = _Exporter(index)
    for file in range(len(index.files)):
        out.writelines(exporter.symbols(file))
    for run in runs_of([file.text.size + file.links.size for file in index.files], SHEAF_BYTES):
        out.writelines(exporter.occurrences(Sheaf(index, range(len(index.files))[run])))
    out.flush()


def _quoted(value: object) -> str:
    return _json(value).decode()


def _columns(lines: Lines, occurrences: Table) -> Table:
    """Code points from the start of the line, counting from 1."""
    starts, line_starts = occurrences["start"].astype(np.int64), lines.starts[occurrences["line"] - 1]
    continuations = (lines.bytes & 0xC0 == 0x80).nonzero()[0]
    columns: Table = starts - line_starts - continuations.searchsorted(starts) + continuations.searchsorted(line_starts)
    return columns + 1


def _scope(sheaf: Sheaf, number: int) -> str:
    """Given one more than a scope of `hits.scopes_of`."""
    if not number:
        return '""'
    scope, is_within = divmod(number - 1, 2)
    name, separator = sheaf.qualified_names[scope], sheaf.files[sheaf.file_of_symbol[scope]].separator
    return _quoted(name if is_within else name.removesuffix(sheaf.symbol_names[scope]).removesuffix(separator))


class _Exporter:
    def __init__(self, index: Index) -> None:
        self.index = index
        self.sources = atlas_of(index).sources
        self.ids = {symbol.key: symbol.id for file in range(len(index.files)) for symbol in index.symbols(file)}
        self.written: set[int] = set()
        self.related: dict[tuple[int, int], list[str]] = {}
        for source, target, relation in index.relations.tolist():
            self.related.setdefault((source, relation), []).append(self.ids[target])
        self.sets = np.ascontiguousarray(index.candidates["set"])
        self.candidates = cache(self._candidates)

    def symbols(self, file: int) -> Iterator[bytes]:
        symbols = self.index.symbols(file)
        homes = self.index.main_sites([symbol.key for symbol in symbols])["file"].tolist()
        for symbol, home in zip(symbols, homes, strict=True):
            if home == file and symbol.key not in self.written:
                self.written.add(symbol.key)
                yield self._symbol(file, symbol)

    def _symbol(self, file: int, symbol: Symbol) -> bytes:
        local = bool(symbol.flags & Flag.LOCAL)
        url = self._line_url(file, symbol.line) if local else site_path(symbol_address(symbol.name, symbol.key))
        bases, overrides = (self.related.get((symbol.key, each), []) for each in (Relation.BASE, Relation.OVERRIDES))
        described = symbol.name, symbol.qualified_name, KIND_NAMES[symbol.kind], self.index.files[file].language
        return _json(_SymbolRecord(symbol.id, *described, local, url, bases, overrides)) + b"\n"

    def _line_url(self, file: int, line: int) -> str:
        return site_path(line_address(self.sources[file], self.index.files[file].lines, line))

    def _candidates(self, key: int) -> str:
        first, last = (self.sets.searchsorted(np.uint64(key), side) for side in ("left", "right"))
        ids = sorted(self.ids[each] for each in self.index.candidates["key"][first:last].tolist())
        return f',"symbol":null,"candidates":{_quoted(ids)}'

    def occurrences(self, sheaf: Sheaf) -> Iterator[bytes]:
        """Each file's locals, and then its occurrences."""
        pool, rows = Pool(), sheaf.occurrences
        files, columns = sheaf.files_of(rows), _columns(sheaf.lines, rows)
        lines = rows["line"] - sheaf.first_lines[files]
        is_local = rows["link"] == Link.LOCAL
        declaring, local_of = np.unique(
            rows["target"][is_local].astype(np.intp) + sheaf.first_rows[files[is_local]], return_inverse=True
        )
        local_ids, local_records = self._locals(sheaf, declaring, lines, columns)

        targets = np.full(len(rows), pool.piece(_NO_TARGET))
        targets[is_local] = pool.each(list(map(_definite, local_ids)))[local_of]
        for link, describe in ((Link.SYMBOL, lambda key: _definite(self.ids[key])), (Link.POSSIBLE, self.candidates)):
            keys, numbers = np.unique(rows["target"][rows["link"] == link], return_inverse=True)
            targets[rows["link"] == link] = pool.each(list(map(describe, keys.tolist())))[numbers]
        parts = (
            pool.each([f'{{"type":"occurrence","path":{_quoted(file.path)},"line":' for file in sheaf.files])[files],
            pool.decimals(lines),
            np.full(len(rows), pool.piece(',"column":')),
            pool.decimals(columns),
            pool.each([f',"name":{_quoted(name)}' for name in sheaf.names])[rows["name"]],
            pool.each(_ROLES)[rows["role"]],
            pool.by_value(scopes_of(sheaf, rows) + 1, partial(_scope, sheaf)),
            targets,
            np.where(rows["implicit"], pool.piece(',"implicit":true}\n'), pool.piece("}\n")),
        )
        records, of_locals = np.stack(parts, 1), np.zeros((len(declaring), len(parts)), np.int64)
        of_locals[:, 0] = pool.each(local_records)
        order = np.concatenate((files[declaring], files)).argsort(kind="stable")
        pieces = np.concatenate((of_locals, records))[order].ravel()
        return map(pool.joined, np.split(pieces, firsts(sizes_of(pieces).cumsum() // _BYTES_AT_ONCE).nonzero()[0]))

    def _locals(self, sheaf: Sheaf, declaring: Table, lines: Table, columns: Table) -> tuple[list[str], list[str]]:
        """The id and record of each. A parameter that other files can name has had its record."""
        rows, parameters = sheaf.occurrences.take(declaring), (sheaf.symbols["flags"] & Flag.LOCAL).nonzero()[0]
        named = dict(zip(sheaf.symbols["offset"][parameters].tolist(), sheaf.keys[parameters].tolist(), strict=True))
        fields = [sheaf.files_of(rows), lines[declaring], columns[declaring]]
        fields += (rows[field] for field in ("start", "name", "scope", "kind"))
        ids, records = [], []
        for file, line, column, start, name, scope, kind in zip(*(each.tolist() for each in fields), strict=True):
            source, spelled = sheaf.files[file], sheaf.names[name]
            ids.append(self.ids[named[start]] if start in named else f"local {source.path}:{line}:{column}")
            qualified = f"{sheaf.qualified_names[scope]}{source.separator}{spelled}" if scope >= 0 else spelled
            url = self._line_url(int(sheaf.numbers[file]), line)
            record = _SymbolRecord(ids[-1], spelled, qualified, KIND_NAMES[kind], source.language, True, url)
            records.append("" if start in named else _quoted(record) + "\n")
        return ids, records


def _definite(symbol_id: str) -> str:
    return f',"symbol":{_quoted(symbol_id)},"candidates":[]'
