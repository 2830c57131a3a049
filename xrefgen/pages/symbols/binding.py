"""Packs the pages of some buckets. An edit changes few pages of a bucket, and the rest come from its last pack."""

import heapq
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby

import msgspec
import numpy as np

from xrefgen.cache.stages import Refs
from xrefgen.cache.store import Ref, Store
from xrefgen.hashing import mix, stamp
from xrefgen.pages.atlas import atlas_of
from xrefgen.pages.chunks import Pack, packed_summary
from xrefgen.pages.columns import firsts
from xrefgen.pages.context import Context
from xrefgen.pages.scripts import script, script_data
from xrefgen.pages.symbols.assembly import Leaf, Order, assemble
from xrefgen.pages.symbols.blocks import in_reading_order

# A page's record or, if it is packed alone and in the cache already, its script.
_Sheet = tuple[Leaf, bytes | Ref]

_read_leaves = msgspec.msgpack.Decoder(tuple[list[Leaf], list[int]]).decode


def bucket_name(bucket: int) -> str:
    return f"b{bucket}"


def bind(context: Context, bits: int, last_packs: dict[int, Refs], order: Order) -> dict[int, Refs]:
    """A new pack for each bucket. One that has no last pack has no blobs there."""
    order = order._replace(placed=in_reading_order(order.placed))
    store, stamps = context.handle.store, _page_stamps(context, order)
    old = [stamped for refs in last_packs.values() if refs for stamped in _sheets(store, Pack.of(store, refs))]
    kept = [(leaf, content) for leaf, content, old_stamp in old if stamps.get(leaf.key) == old_stamp]
    slices = {leaf.slice_stamp: (leaf, content) for leaf, content, _ in old if leaf.slice_stamp}
    if old:
        changed = ~np.isin(order.placed["page"], np.array([leaf.key for leaf, _ in kept], np.uint64))
        order = order._replace(placed=order.placed.compress(changed), rendered=frozenset(slices))
    fresh: Iterator[_Sheet] = (slices.get(sheet[0].slice_stamp, sheet) for sheet in assemble(context, order))
    sheets = heapq.merge(kept, fresh, key=lambda sheet: sheet[0].key)
    groups = groupby(sheets, lambda sheet: sheet[0].key >> 64 - bits)
    packs = {bucket: _pack(store, bucket, group, stamps) for bucket, group in groups}
    return {bucket: packs.get(bucket) or _pack(store, bucket, (), stamps) for bucket in last_packs}


def _page_stamps(context: Context, order: Order) -> dict[int, int]:
    """By key, a stamp of all that its pages are made of."""
    placed = order.placed
    starts = firsts(placed["page"]).nonzero()[0]
    columns = (placed[name] for name in ("checksum", "section", "lender", "count", "tag"))
    sums = np.add.reduceat(mix(atlas_of(context.index).stamps.take(placed["file"]), *columns), starts)
    stamps = dict(zip(placed["page"][starts].tolist(), sums.tolist(), strict=True))
    for key in (order.lists.keys() | order.mentions.keys()) & stamps.keys():
        stamps[key] = stamp(stamps[key], order.lists.get(key), order.mentions.get(key))
    return stamps


def _sheets(store: Store, pack: Pack) -> Iterator[tuple[Leaf, bytes | Ref, int]]:
    """Each with its stamp."""
    leaves, stamps = _read_leaves(store.get(pack.leaves))
    shared, alone = script_data(store.get(pack.scripts[0])), iter(pack.scripts[1:])
    ends = accumulate(0 if leaf.address else leaf.size for leaf in leaves)
    for leaf, end, old_stamp in zip(leaves, ends, stamps, strict=True):
        yield leaf, next(alone) if leaf.address else shared[end - leaf.size : end], old_stamp


def _pack(store: Store, bucket: int, sheets: Iterable[_Sheet], stamps: dict[int, int]) -> Refs:
    leaves, shared, alone = [], [], {}
    for leaf, content in sheets:
        leaves.append(leaf)
        if isinstance(content, Ref):
            alone[leaf.address] = content
        elif leaf.address:
            alone[leaf.address] = store.put(script(leaf.address, content))
        else:
            shared.append(content)
    name = bucket_name(bucket)
    summary = packed_summary([name, *alone], [leaf.size for leaf in leaves])
    stamped = msgspec.msgpack.encode((leaves, [stamps[leaf.key] for leaf in leaves]))
    return *store.put_all([summary, stamped, script(name, b"".join(shared))]), *alone.values()
