"""Files entries under each word of their name, and cuts them into shards by those keys.

An entry is `owner NUL name NUL rest NUL`. Its keys are the folded name from each word on, and `NUL owner NUL name`.
A shard holds only entries: the browser works out their keys by the same rules, in assets/scripts/search/words.js.
"""

import re
import string
from collections.abc import Sequence
from itertools import chain

import msgspec
import numpy as np

from xrefgen.cache.stages import Refs
from xrefgen.cache.store import Ref
from xrefgen.index.tables import stable_order
from xrefgen.model import Table
from xrefgen.pages.columns import byte_blocks, firsts
from xrefgen.pages.pool import Pool
from xrefgen.pages.scripts import script

_KEY_BYTES = 16
_KEYS_PER_SHARD = 500  # About 8 KB packed, so that a query can afford one from each series.
_MOST_SHARDS = 640

_SEPARATORS = b"_./-: "
_LOWER = bytes(range(256)).lower()
_NON_ASCII = re.compile(r"[^\0-\x7f]")

_OTHER, _SEPARATOR, _SMALL, _CAPITAL, _FIELD_END = range(5)
_SHAPES = np.full(256, _OTHER, np.uint8)
_SHAPES[list(_SEPARATORS)] = _SEPARATOR
_SHAPES[list(string.ascii_lowercase.encode())] = _SMALL
_SHAPES[list(string.ascii_uppercase.encode())] = _CAPITAL
_SHAPES[0] = _FIELD_END
_OWNER, _NAME, _REST = range(3)


def lower_non_ascii(text: bytes) -> bytes:
    """One character at a time, so that the result does not depend on where a word ends."""
    return text if text.isascii() else _NON_ASCII.sub(lambda found: found[0].lower(), text.decode()).encode()


def range_count(size: int, each: int, most: int) -> int:
    """How many ranges to cut the hashes into. It is a power of two, and so seldom changes."""
    return min(most, 1 << (size // each).bit_length())


def fold_all(names: Sequence[str]) -> list[bytes]:
    """What `BatchGroup`, `batch_group` and `BATCH-GROUP` have in common, for each name. None may hold a NUL."""
    joined = "\0".join([*names, ""]).encode()
    return lower_non_ascii(joined).translate(_LOWER, _SEPARATORS).split(b"\0")[:-1]


def key_shards(pool: Pool, entries: Table) -> list[bytes]:
    """The first key of each shard, as a JSON list with a character per byte, and then the shards."""
    keys, owners = _keys(lower_non_ascii(b"\0" + pool.joined(entries)))
    high, low = keys.view(">u8").reshape(-1, 2).T.astype(np.uint64, "C")
    order = stable_order(low)
    order = order[stable_order(high[order])]
    size = max(_KEYS_PER_SHARD, -(-len(order) // _MOST_SHARDS))
    first_keys = [key.tobytes().decode("latin-1") for key in keys[order[::size]]]
    members = np.sort(np.arange(len(order)) // size << 32 | owners[order])
    members = members[firsts(members)]
    groups = np.split(entries[members & 0xFFFFFFFF], firsts(members >> 32).nonzero()[0])[1:]
    return [script("", data) for data in chain([msgspec.json.encode(first_keys)], map(pool.joined, groups))]


def series_files(name: str, refs: Refs) -> dict[str, Ref]:
    """Names what `key_shards` made."""
    return {name: refs[0]} | {f"{name}-{number}": ref for number, ref in enumerate(refs[1:])}


def _keys(text: bytes) -> tuple[Table, Table]:
    """The bytes of each key, and the number of its entry. In `text`, a NUL comes before every field."""
    shapes = np.frombuffer(text.translate(_SHAPES.data), np.uint8)
    field_starts = (shapes == _FIELD_END).nonzero()[0]
    fields = (np.arange(len(field_starts)) % 3).astype(np.uint8).repeat(np.diff(field_starts, append=len(text)))
    before, after = np.roll(shapes, 1), np.roll(shapes, -1)
    is_key = (before == _SEPARATOR) | (before == _FIELD_END)
    is_key |= (shapes == _CAPITAL) & ((before != _CAPITAL) | (after == _SMALL))
    is_key &= fields == _NAME
    is_key[field_starts] = False
    owner_starts = field_starts[:-1:3]
    is_key[owner_starts[after[owner_starts] != _FIELD_END]] = True

    kept = (shapes != _SEPARATOR) & ((fields != _REST) | (shapes == _FIELD_END))
    folded = np.frombuffer(text.translate(_LOWER), np.uint8)[kept]
    windows = byte_blocks(np.pad(folded, (0, _KEY_BYTES)), _KEY_BYTES)
    owners = owner_starts.searchsorted((is_key & kept).nonzero()[0], "right") - 1
    return windows[is_key[kept].nonzero()[0]], owners
