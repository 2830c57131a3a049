"""The text index: which source pages hold each word. It only narrows the search, and the browser reads those pages.

A word is a run of ASCII letters, digits and underscores, or one other character, so scripts without spaces work too.
"""

import re
import string
from collections.abc import Sequence
from itertools import pairwise

import msgspec
import numpy as np

from xrefgen.cache.store import Ref, Store
from xrefgen.model import Table
from xrefgen.pages.columns import byte_blocks, edges_of, firsts, stack
from xrefgen.pages.scripts import script
from xrefgen.search.keys import lower_non_ascii, range_count

_POSTINGS_PER_SHARD = 4000  # About 20 KB packed.
_MOST_SHARDS = 64

_CHUNK = 8
_HASHED_BYTES = 128  # Words that agree for longer share a hash.
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(_CHUNK + 1)], np.uint64)

_WORD_BYTES = (string.ascii_letters + string.digits + "_").encode()
_ONLY_WORDS = bytes(byte if byte in _WORD_BYTES else ord(" ") for byte in range(256)).lower()
_WIDE_CHARACTER = re.compile(rb"[\xc0-\xff][\x80-\xbf]*")


class TextPage(msgspec.Struct, array_like=True, gc=False):
    path: str
    address: str
    origin: int
    hashes: bytes


_read_pages = msgspec.msgpack.Decoder(list[TextPage]).decode


def word_hashes(texts: Sequence[bytes]) -> list[bytes]:
    """For each text, a sorted column of the hashes of its distinct words."""
    spaced = list(map(_spaced_words, texts))
    whole = b" ".join([b"", *spaced, b" " * _CHUNK])
    in_word = np.frombuffer(whole, np.uint8) != ord(" ")
    starts, ends = (in_word[1:] != in_word[:-1]).nonzero()[0].reshape(-1, 2).T
    hashes = (_hash_words(whole[1:], starts, ends - starts) >> np.uint64(32)).astype(np.uint32)
    first_words = starts.searchsorted(edges_of([len(text) + 1 for text in spaced]))
    columns = (np.sort(hashes[first:last]) for first, last in pairwise(first_words.tolist()))
    return [column[firsts(column)].tobytes() for column in columns]


def _spaced_words(text: bytes) -> bytes:
    wide = () if text.isascii() else map(lower_non_ascii, set(_WIDE_CHARACTER.findall(text)))
    return b" ".join([text.translate(_ONLY_WORDS), *wide])


def _hash_words(text: bytes, starts: Table, sizes: Table) -> Table:
    """As `wordHash` in assets/scripts/search/words.js does: a chunk of every word at a time."""
    chunks = byte_blocks(text, _CHUNK)

    def read(starts: Table, sizes: Table) -> Table:
        values: Table = chunks[starts].view("<u8") & _MASKS.take(sizes, mode="clip")
        return values

    hashes, longer = read(starts, sizes) * _MULTIPLIER, (sizes > _CHUNK).nonzero()[0]
    for done in range(_CHUNK, _HASHED_BYTES, _CHUNK):
        if not len(longer):
            break
        earlier, rest = hashes[longer], sizes[longer] - done
        hashes[longer] = (earlier ^ earlier >> np.uint64(32) ^ read(starts[longer] + done, rest)) * _MULTIPLIER
        longer = longer[rest > _CHUNK]
    return hashes


def pack_volume(store: Store, files: Sequence[Ref]) -> list[bytes]:
    """The list of these files' pages, and then the shards of their words."""
    pages = [page for blob in store.get_all(files) for page in _read_pages(blob)]
    listed = msgspec.json.encode([(page.path, page.address, page.origin) for page in pages])
    return [script("", data) for data in (listed, *_word_shards([page.hashes for page in pages]))]


def _word_shards(pages: Sequence[bytes]) -> list[bytes]:
    """Each shard covers an equal range of hashes: a sorted column of them, then the column of page numbers."""
    hashes, numbers = stack(pages, np.dtype(np.uint32))
    postings = hashes.astype(np.uint64) << np.uint64(32) | numbers.astype(np.uint64)
    postings.sort()
    count = range_count(len(postings), _POSTINGS_PER_SHARD, _MOST_SHARDS)
    edges = np.array([(shard << 64) // count for shard in range(1, count)], np.uint64)
    shards = np.split(postings, postings.searchsorted(edges))
    return [np.concatenate([shard >> np.uint64(32), shard]).astype("<u4").tobytes() for shard in shards]
