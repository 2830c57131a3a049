"""The second stage: joins fragments into the pages of symbols, names, candidates and lists."""

from collections.abc import Iterator
from itertools import chain, islice, pairwise
from typing import NamedTuple, cast

import numpy as np

from xrefgen.model import Table
from xrefgen.pages.addresses import continued_address
from xrefgen.pages.atlas import atlas_of
from xrefgen.pages.columns import firsts, owners_of, run_ends, spread
from xrefgen.pages.context import Context
from xrefgen.pages.gather import read_fragments
from xrefgen.pages.lists import SymbolList
from xrefgen.pages.markup import about, link, pager
from xrefgen.pages.page import Page, as_record, read_records
from xrefgen.pages.pool import Pool, across, sizes_of
from xrefgen.pages.sections import LAST_LIST, LAST_ROWS, LOOKS, SECTIONS, SLICE_ROWS, Section
from xrefgen.pages.symbols import blocks, heads
from xrefgen.pages.symbols.blocks import Sliced
from xrefgen.pages.symbols.placement import buckets_of
from xrefgen.pages.symbols.sheets import Leaf, LoneSheet, Sheets
from xrefgen.pages.symbols.slices import Runs, plan_slices

_BYTES_AT_ONCE = 3_000_000  # With their copies, they stay in the processor's cache.
# No page has fragments in LISTED, which only lends them.
_SLOTS = {look.slot: section for section, look in enumerate(LOOKS) if section != Section.LISTED}


class Order(NamedTuple):
    """All that is needed to render some pages."""

    placed: Table
    segments: Table  # Of each file's fragments.
    lists: dict[int, SymbolList]
    mentions: dict[int, str]
    rendered: frozenset[int] = frozenset()  # The stamps of slices that are in the cache. They are left empty.


def assemble(context: Context, order: Order, pool: Pool, bits: int) -> Iterator[tuple[int, Sheets]]:
    """The pages of each bucket, whose pieces last until the next is asked for. Fragments must be in reading order."""
    for batch in _Assembler(context, order, pool).batches(bits) if len(order.placed) else ():
        buckets = buckets_of(batch.keys, bits)
        for first, last in pairwise([*firsts(buckets).nonzero()[0].tolist(), len(buckets)]):
            yield int(buckets[first]), batch.only(slice(first, last))


def pages_of(context: Context, order: Order) -> list[Page]:
    pool, records = Pool(), list[bytes]()
    for _, sheets in assemble(context, order, pool, 1):
        records += pool.joined(sheets.records), *(cast(bytes, record) for _, record in sheets.alone)
    return list(read_records(b"".join(records)))


class _Assembler:
    def __init__(self, context: Context, order: Order, pool: Pool) -> None:
        self.order, self.templates, self.pool = order, context.templates, pool
        self.placed = placed = order.placed
        self.runs = runs = Runs.of(placed)
        self.planned = plan_slices(placed, runs, atlas_of(context.index).stamps)
        wanted = ~blocks.spare_docs(placed, runs)
        for each in chain.from_iterable(self.planned.values()):
            wanted[each.fragments] = each.stamp not in order.rendered
        pieces = np.zeros(len(wanted), np.int64)
        pieces[wanted] = read_fragments(context.handle.store, self.pool, placed.compress(wanted), order.segments)
        pieces = blocks.with_lists_sorted(self.pool, placed, runs, pieces)
        # Most sections need no slicing or notes.
        fits = (runs.own_rows | (runs.sections > LAST_ROWS)) & (runs.rows <= SLICE_ROWS)
        self.is_plain = fits | (runs.sections > LAST_LIST)
        before, after = blocks.surroundings(self.pool, runs, self.is_plain)
        self.columns = before, *blocks.under_file_headings(context.index, self.pool, placed, pieces), after

    def batches(self, bits: int) -> Iterator[Sheets]:
        """Each of whole buckets."""
        runs, size = self.runs, self.pool.size
        first_runs = firsts(self.placed["page"][runs.starts]).nonzero()[0]
        starts, edges = runs.starts[first_runs], np.append(first_runs, len(runs.starts))
        first_pages = firsts(buckets_of(self.placed["page"][starts], bits)).nonzero()[0]
        loads = self.placed["size"].cumsum(dtype=np.int64)[starts[first_pages]] // _BYTES_AT_ONCE
        for first, last in pairwise([*first_pages[firsts(loads)].tolist(), len(first_runs)]):
            yield self._batch(edges[first : last + 1])
            self.pool.size = size

    def _batch(self, edges: Table) -> Sheets:
        """Given the first run of each page, and the end of the last."""
        pool, runs, own = self.pool, self.runs, slice(edges[0], edges[-1])
        first, last = runs.starts[own.start], runs.ends[own.stop - 1]
        starts, ends = runs.starts[own] - first, runs.ends[own] - first
        fragments = pool.join(*(column[first:last] for column in self.columns))
        keys = self.placed["page"][runs.starts[edges[:-1]]]
        sections = np.zeros((SECTIONS, len(keys)), np.int64)
        sections[runs.sections[own], owners_of(edges)] = across(fragments, starts, ends)

        found = heads.find_heads(pool, self.templates, keys, sections, self.order.lists, self.order.mentions)
        alone = self._fill_other_sections(keys, sections, found, edges, fragments)
        records = np.zeros(len(keys), np.int64)
        for each in found:
            slots = dict(zip(_SLOTS, sections[list(_SLOTS.values())].take(each.pages, 1), strict=True)) | each.slots
            filled = self.templates.fill_all(each.template, pool, each.addresses, each.titles, slots)
            if each.template == "list":
                leaves = map(Leaf, keys[each.pages].tolist(), pool.strings(each.addresses), sizes_of(filled).tolist())
                alone += zip(leaves, map(bytes, pool.views(filled)), strict=True)
            else:
                records[each.pages] = filled
        return Sheets(keys, records, alone)

    def _fill_other_sections(
        self, keys: Table, sections: Table, found: list[heads.Heads], edges: Table, fragments: Table
    ) -> list[LoneSheet]:
        """Those that are sliced or on loan. Returns the pages that they continue on."""
        named = np.empty((3, len(keys)), np.int64)
        for each in found:
            named[:, each.pages] = each.addresses, each.titles, each.slots["title"]
        others = (~self.is_plain[edges[0] : edges[-1]]).nonzero()[0] + edges[0]
        pages, htmls, continued = edges.searchsorted(others, "right") - 1, [], []
        sliced = self._blocks(others, fragments, self.runs.starts[edges[0]])
        for page, block in zip(pages.tolist(), sliced, strict=True):
            address, title, heading = self.pool.strings(named[:, page]) if len(block.slices) > 1 else ("", "", "")
            html, further = self._paginate(int(keys[page]), address, title, heading, block)
            htmls.append(html)
            continued += further
        sections[self.runs.sections[others], pages] = self.pool.each(htmls)
        return continued

    def _blocks(self, numbers: Table, fragments: Table, first: int) -> Iterator[Sliced]:
        """Of these runs. `fragments` starts with the placed one that is `first`."""
        runs, strings = Runs(*(column[numbers] for column in self.runs)), self.pool.strings
        is_lent = (runs.sections <= LAST_ROWS) & ~runs.own_rows
        lent = spread(runs.starts[is_lent], (runs.ends - runs.starts)[is_lent])[1]
        loans = zip(
            strings(fragments[lent - first]),
            *(self.placed[name][lent].tolist() for name in ("rows", "count")),
            strict=True,
        )
        for section, start, end, _, count, files, own_rows in zip(*(column.tolist() for column in runs), strict=True):
            if section <= LAST_ROWS and not own_rows:
                yield blocks.lent_block(section, list(islice(loans, end - start)))
                continue
            planned = self.planned.get(start, ())
            starts = np.array([each.fragments.start for each in planned] or range(start, end, SLICE_ROWS))
            slices = strings(across(fragments, starts - first, run_ends(starts, end) - first))
            if own_rows:
                yield Sliced(section, count, blocks.summary(section, count, files), slices, planned)
            else:
                yield Sliced(section, end - start, "", [f"{blocks.list_tag(section)}{html}</ul>" for html in slices])

    def _paginate(self, key: int, address: str, title: str, heading: str, block: Sliced) -> tuple[str, list[LoneSheet]]:
        """The section with its first slice, and a page for each of the others."""
        look, pages = LOOKS[block.section], len(block.slices)
        opening = blocks.opening(block.section, block.total, pages) + block.summary
        if pages == 1:
            return f"{opening}{block.slices[0]}</div>", []
        addresses = [continued_address(address, look.slot, number + 1) for number in range(pages)]
        hrefs = [f"../{address}#xr-{look.slot}" for address in addresses]
        rests = [f"{html}{pager(f'Pages of {look.slot}', hrefs, at)}</div>" for at, html in enumerate(block.slices)]
        further: list[LoneSheet] = []
        for number in range(1, pages):
            # A stamped slice counts only its own hits, so that it outlasts changes to the others.
            _, count, stamp = block.planned[number] if block.planned else (None, block.total, 0)
            section = (blocks.opening(block.section, count, pages) if stamp else opening) + rests[number]
            where = f"{look.heading}, page {number + 1} of {pages}"
            line = about(where, link(f"../{address}", f"Back to {title}"))
            slots = {"crumbs": heads.CRUMBS, "title": heading, "about": line, "section": section}
            record = as_record(self.templates.fill("continued", addresses[number], f"{title}: {where}", slots))
            further.append((Leaf(key, addresses[number], len(record), stamp), record))
        return opening + rests[0], further
