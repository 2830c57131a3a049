"""The 64-bit keys and stamps that stand for ids, names and contents in tables."""

from zlib import crc32

import msgspec
import numpy as np
from xxhash import xxh3_64_intdigest, xxh32_intdigest

from xrefgen.model import Table

checksum = xxh3_64_intdigest


def text_key(text: str) -> int:
    return xxh3_64_intdigest(text.encode())


def name_key(name: str) -> int:
    """The upper half is a CRC-32, which the browser can compute to find a name's page."""
    spelled = name.encode()
    return crc32(spelled) << 32 | xxh32_intdigest(spelled)


def text_keys(texts: list[str]) -> Table:
    """The `text_key` of each."""
    return np.fromiter(map(xxh3_64_intdigest, map(str.encode, texts)), np.uint64, len(texts))


def name_keys(names: list[str]) -> Table:
    """The `name_key` of each."""
    spelled = list(map(str.encode, names))
    upper, lower = (np.fromiter(map(digest, spelled), np.uint64, len(names)) for digest in (crc32, xxh32_intdigest))
    return upper << np.uint64(32) | lower


def stamp(*values: object) -> int:
    return xxh3_64_intdigest(msgspec.msgpack.encode(values))


def mix(first: Table, *others: Table) -> Table:
    """One well-spread stamp per row, so that a sum of them fingerprints a set of rows."""
    mixed = first.astype(np.uint64)
    for column in (*others, None):
        mixed *= np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(29)
        if column is not None:
            mixed += column.astype(np.uint64, copy=False)
    return mixed
