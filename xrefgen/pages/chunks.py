"""Packs pages into scripts: small ones together in their bucket, and the others each alone."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec

from xrefgen.cache.store import Ref, Store
from xrefgen.pages.page import Page, as_record, expanded, read_records
from xrefgen.pages.scripts import script, script_data

_HASHED = re.compile(r"(?:symbol|name)/[^/~]*-([0-9a-f]{8}(?:[0-9a-f]{4})?)\.html")


class Summary(msgspec.Struct, array_like=True, gc=False):
    keys: list[str]
    pages: int
    bytes: int  # Of the records, in shorthand.
    largest: int


class Pack(NamedTuple):
    """The pages that one job rendered, in the cache."""

    summary: Summary
    contents: Ref  # What a later build needs to know of the pages, in order to keep some.
    scripts: tuple[Ref, ...]  # One for each of the summary's keys. A bucket's own comes first.

    @classmethod
    def of(cls, store: Store, refs: tuple[Ref, ...]) -> "Pack":
        return cls(_read_summary(store.get(refs[0])), refs[1], refs[2:])


_read_summary = msgspec.msgpack.Decoder(Summary).decode


def packed_summary(keys: list[str], sizes: list[int]) -> bytes:
    return msgspec.msgpack.encode(Summary(keys, len(sizes), sum(sizes), max(sizes, default=0)))


def address_hash(address: str) -> str | None:
    """The hash by which a page shares a bucket with others. Any other page is packed alone."""
    match = _HASHED.fullmatch(address)
    return match[1] if match else None


def pages_script(key: str, pages: Iterable[Page]) -> bytes:
    return script(key, b"".join(map(as_record, pages)))


def pack_each(pages: Iterable[Page]) -> list[bytes]:
    """The blobs of a `Pack` that has a script for each page."""
    sizes, scripts = {}, []
    for page in pages:
        sizes[page.address] = len(page.body)
        scripts.append(pages_script(page.address, [page]))
    return [packed_summary(list(sizes), list(sizes.values())), b"", *scripts]


def script_pages(store: Store, packed: Ref) -> Iterator[Page]:
    return read_records(script_data(store.get(packed)))


def pack_addresses(store: Store, pack: Pack) -> Iterator[str]:
    for key, packed in zip(pack.summary.keys, pack.scripts, strict=True):
        yield from [key] if key.endswith(".html") else (page.address for page in script_pages(store, packed))


def unpack(store: Store, packed: Ref) -> Iterator[Page]:
    return map(expanded, script_pages(store, packed))
