"""Packs the pages of some buckets. An edit changes few pages of a bucket, and the rest come from its last pack."""

import msgspec
import numpy as np

from xrefgen.cache.stages import Refs
from xrefgen.cache.store import Ref
from xrefgen.hashing import mix, stamp
from xrefgen.model import Table
from xrefgen.pages.atlas import atlas_of
from xrefgen.pages.chunks import Pack, packed_summary
from xrefgen.pages.columns import firsts, locate
from xrefgen.pages.context import Context
from xrefgen.pages.pool import Pool, pieces_between, sizes_of
from xrefgen.pages.scripts import script, script_data
from xrefgen.pages.symbols.assembly import Order, assemble
from xrefgen.pages.symbols.blocks import in_reading_order
from xrefgen.pages.symbols.sheets import NO_SHEETS, Leaf, LoneSheet, Sheets

# A pack has a row for each key. `size` is that of its record in the bucket's own script.
_CONTENTS = np.dtype([("key", "u8"), ("stamp", "u8"), ("size", "i8")])
_read_contents = msgspec.msgpack.Decoder(tuple[bytes, list[Leaf]]).decode


def bucket_name(bucket: int) -> str:
    return f"b{bucket}"


def bind(context: Context, bits: int, last_packs: dict[int, Refs], order: Order) -> dict[int, Refs]:
    """A new pack for each bucket. One that has no last pack has no blobs there."""
    order = order._replace(placed=in_reading_order(order.placed))
    binder = _Binder(context, order)
    for bucket, refs in last_packs.items():
        if refs:
            binder.keep(bucket, refs)
    if binder.kept:
        changed = ~np.isin(order.placed["page"], np.concatenate([sheets.keys for sheets in binder.kept.values()]))
        order = order._replace(placed=order.placed.compress(changed), rendered=frozenset(binder.slices))
    packs = {bucket: binder.pack(bucket, fresh) for bucket, fresh in assemble(context, order, binder.pool, bits)}
    return {bucket: packs.get(bucket) or binder.pack(bucket, NO_SHEETS) for bucket in last_packs}


class _Binder:
    def __init__(self, context: Context, order: Order) -> None:
        self.store, self.pool = context.handle.store, Pool()
        self.keys, self.stamps = _page_stamps(context, order)
        self.kept: dict[int, Sheets] = {}  # By bucket.
        self.slices: dict[int, LoneSheet] = {}  # Of the last packs, by stamp.

    def keep(self, bucket: int, last_pack: Refs) -> None:
        """Takes from it the pages that are still good."""
        pack = Pack.of(self.store, last_pack)
        packed, leaves = _read_contents(self.store.get(pack.contents))
        contents = np.frombuffer(packed, _CONTENTS)
        ends = self.pool.add(script_data(self.store.get(pack.scripts[0]))) + contents["size"].cumsum()
        records = pieces_between(ends - contents["size"], ends)
        old = Sheets(contents["key"], records, list(zip(leaves, pack.scripts[1:], strict=True)))
        self.slices |= {each[0].slice_stamp: each for each in old.alone if each[0].slice_stamp}
        self.kept[bucket] = old.only(self.stamps[locate(self.keys, old.keys)] == contents["stamp"])

    def pack(self, bucket: int, fresh: Sheets) -> Refs:
        keys, records, alone = fresh.merged(self.kept.get(bucket, NO_SHEETS))
        alone = [self.slices.get(each[0].slice_stamp, each) for each in alone]
        leaves, name = [leaf for leaf, _ in alone], bucket_name(bucket)
        scripts = [
            content if isinstance(content, Ref) else self.store.put(script(leaf.address, content))
            for leaf, content in alone
        ]
        contents = np.empty(len(keys), _CONTENTS)
        contents["key"], contents["size"] = keys, sizes_of(records)
        contents["stamp"] = self.stamps[self.keys.searchsorted(keys)]
        sizes = [*filter(None, contents["size"].tolist()), *(leaf.size for leaf in leaves)]
        summary = packed_summary([name, *(leaf.address for leaf in leaves)], sizes)
        blobs = summary, msgspec.msgpack.encode((contents.tobytes(), leaves)), script(name, self.pool.joined(records))
        return *self.store.put_all(blobs), *scripts


def _page_stamps(context: Context, order: Order) -> tuple[Table, Table]:
    """The keys, and for each a stamp of all that its pages are made of. One more stamp serves a key that is gone."""
    placed = order.placed
    starts = firsts(placed["page"]).nonzero()[0]
    columns = (placed[name] for name in ("checksum", "section", "lender", "count", "tag"))
    stamps = np.add.reduceat(mix(atlas_of(context.index).stamps.take(placed["file"]), *columns), starts)
    keys = placed["page"][starts]
    for at in np.isin(keys, np.array([*order.lists, *order.mentions], np.uint64)).nonzero()[0]:
        stamps[at] = stamp(int(stamps[at]), order.lists.get(int(keys[at])), order.mentions.get(int(keys[at])))
    return keys, np.append(stamps, np.uint64(0))
