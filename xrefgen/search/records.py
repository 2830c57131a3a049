"""The first stage: what one file adds to the search, which is a record for each symbol and the words of each page."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from zlib import crc32

import msgspec
import numpy as np

from xrefgen.hashing import checksum
from xrefgen.index.reader import IndexHandle, open_index
from xrefgen.model import Table
from xrefgen.pages.addresses import HASH_DIGITS, part_address, part_lines
from xrefgen.pages.atlas import atlas_of
from xrefgen.pages.origin import origin
from xrefgen.pages.pool import Pool, pieces_between
from xrefgen.pages.sheaf import SymbolSheaf
from xrefgen.search.keys import fold_all
from xrefgen.search.words import TextPage, word_hashes

_SIGNATURE_BYTES = 200  # A result shows one line.

# One row per symbol of the file, in its order. `hash` is that of the folded name, by which the blob is sorted.
RECORD = np.dtype([("checksum", "u8"), ("offset", "u4"), ("size", "u4"), ("hash", "u4")])


def file_records(handle: IndexHandle, numbers: Sequence[int]) -> Iterator[list[bytes]]:
    """For each file: its table of records, the records, and its pages of text."""
    sheaf, pool = SymbolSheaf(open_index(handle), numbers), Pool()
    names, files = _without_nuls(sheaf.symbol_names), sheaf.file_of_symbol
    table = np.empty(len(names), RECORD)
    table["hash"] = np.fromiter(map(crc32, fold_all(names)), np.uint32, len(names))
    order = (files << 32 | table["hash"]).argsort(kind="stable")
    edges = pool.chain(_records(pool, sheaf, names)[order])
    table["size"][order], table["offset"][order] = np.diff(edges), edges[:-1] - edges[sheaf.first_symbols][files]
    records = pool.views(pieces_between(edges[:-1], edges[1:]))
    table["checksum"][order] = np.fromiter(map(checksum, records), np.uint64, len(names))
    for (first, last), pages in zip(pairwise(sheaf.first_symbols.tolist()), _text_pages(sheaf), strict=True):
        yield [
            table[first:last].tobytes(),
            pool.data[edges[first] : edges[last]].tobytes(),
            msgspec.msgpack.encode(pages),
        ]


def _without_nuls(names: Table) -> list[str]:
    return [name.replace("\0", "") for name in names.tolist()]


def _records(pool: Pool, sheaf: SymbolSheaf, names: list[str]) -> Table:
    """Each is the container, the name, the kind, the hash in the address, the path and the signature."""
    starts, ends, is_cut = sheaf.heads(sheaf.symbols, _SIGNATURE_BYTES)
    text = pool.add(sheaf.text)
    fields = (
        pool.each(list(map(str.removesuffix, _without_nuls(sheaf.qualified_names), names))),
        pool.each(names),
        pool.by_value(sheaf.symbols["kind"], str),
        pool.hexadecimals(sheaf.keys, HASH_DIGITS),
        pool.each([file.path for file in sheaf.files]).take(sheaf.file_of_symbol),
    )
    signatures = pool.squeezed(pieces_between(starts + text, ends + text))
    columns = (column for field in fields for column in (field, "\0"))
    return pool.join(*columns, signatures, pool.piece("…") * is_cut, "\0")


def _text_pages(sheaf: SymbolSheaf) -> Iterator[list[TextPage]]:
    parts = [_parts(text, file.lines) for file, text in zip(sheaf.files, sheaf.texts, strict=True)]
    hashes, addresses = iter(word_hashes([part for own in parts for part in own])), atlas_of(sheaf.index).sources
    for number, file, text, own in zip(sheaf.numbers.tolist(), sheaf.files, sheaf.texts, parts, strict=True):
        file_origin, numbered = origin(file.path, text), enumerate(islice(hashes, len(own)), 1)
        yield [TextPage(file.path, part_address(addresses[number], at), file_origin, words) for at, words in numbered]


def _parts(text: bytes, lines: int) -> list[bytes]:
    size = part_lines(lines)
    if lines <= size:
        return [text]
    cuts = (np.frombuffer(text, np.uint8) == ord("\n")).nonzero()[0][size - 1 : lines - 1 : size].tolist()
    return [text[start:end] for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True)]
