"""Says which fragments go on which page. It works on whole columns, since it runs in the main process."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xrefgen.cache.stages import Refs
from xrefgen.hashing import mix
from xrefgen.index.reader import Index
from xrefgen.index.records import Relation
from xrefgen.index.tables import read_rows, row_counts, stable_order
from xrefgen.model import Kind, Table
from xrefgen.pages.atlas import atlas_of
from xrefgen.pages.columns import distinct, firsts, join, totals
from xrefgen.pages.finding import KeyFinder
from xrefgen.pages.lists import plan_lists
from xrefgen.pages.sections import CALL, FRAGMENT, LAST_DIRECT, Section
from xrefgen.pages.usage import Usage, related

# Rows that one class or method may lend in all. Past it, the borrowers link to its page instead, or a class with
# thousands of constructors and of constructions would cost their product.
LENT_ROWS = 200_000
_ROWS_AT_ONCE = 100_000  # Steps on whole columns would each need gigabytes for a large tree.


class Part(NamedTuple):
    """Some fragments, each with the page that it goes on."""

    pages: Table
    fragments: Table
    section: int | None = None  # By default, each fragment's own.
    lenders: Table | None = None  # The key of the symbol that each is on loan from.
    counts: Table | None = None  # Makes each a note, which stands before the rows and counts for them.


class Placements:
    def __init__(self, index: Index, usage: Usage, blobs: Sequence[Refs]) -> None:
        self.index, self.usage, self.symbols = index, usage, usage.symbols
        self.segments = np.array([refs[1].segment for refs in blobs], np.int64)
        tables = [refs[0] for refs in blobs]
        self.table, counts = read_rows(index.store, tables, FRAGMENT), row_counts(tables, FRAGMENT)
        self.table["file"] = np.arange(len(blobs), dtype=np.int32).repeat(counts)
        self.table["offset"] += np.array([refs[1].offset for refs in blobs], np.int64).repeat(counts)
        self.pages, self.sections = self.table["page"], self.table["section"].copy()

        # Each symbol has one of each.
        self.abouts, self.entries, self.links = map(self._by_page, (Section.ABOUT, Section.SYMBOLS, Section.CALLERS))
        self.has_page = ~self.symbols["local"]
        self.paged = self.has_page.nonzero()[0]

        self.parts: list[Part] = []
        self._place_own()
        self._place_hierarchy()
        self._place_calls(read_rows(index.store, [refs[2] for refs in blobs], CALL))
        self._place_possible(*self._place_names())
        self.lists, pages, members = plan_lists(usage, self.table["tag"][self.entries])
        self.parts.append(Part(pages, self.entries[members], Section.SYMBOLS))

    def stamps(self, bits: int) -> tuple[Table, Table]:
        """For each bucket, a stamp of all that its pages are made of, and how many fragments that is."""
        content = atlas_of(self.index).stamps[self.table["file"]]
        for column in (self.table["checksum"], self.table["count"], self.table["tag"], self.sections):
            content *= np.uint64(0x10001)
            content += column
        stamps, sizes = np.zeros(1 << bits, np.uint64), np.zeros(1 << bits, np.intp)
        for number, part in enumerate(self.parts):
            for first in range(0, len(part.pages), _ROWS_AT_ONCE):
                rows = slice(first, first + _ROWS_AT_ONCE)
                extra = [column[rows] for column in (part.lenders, part.counts) if column is not None]
                pages, buckets = part.pages[rows], buckets_of(part.pages[rows], bits)
                np.add.at(stamps, buckets, mix(pages + np.uint64(number), content[part.fragments[rows]], *extra))
                sizes += np.bincount(buckets, minlength=len(sizes))
        return stamps, sizes

    def of_pages(self, prefix: int, bits: int) -> Table:
        """What goes on the pages whose keys start with these bits."""
        return self.select([(part.pages >> np.uint64(64 - bits) == prefix).nonzero()[0] for part in self.parts])

    def select(self, chosen: Sequence[Table]) -> Table:
        """Given some positions in each part, those fragments as they are placed."""
        placed: Table = self.table.take(
            np.concatenate([p.fragments[at] for p, at in zip(self.parts, chosen, strict=True)])
        )
        ends = np.cumsum([len(kept) for kept in chosen])
        for part, kept, rows in zip(self.parts, chosen, np.split(placed, ends), strict=False):
            if part.section is not None:
                rows["page"], rows["section"] = part.pages[kept], part.section
            if part.lenders is not None:
                rows["lender"] = part.lenders[kept] >> np.uint64(32)
            if part.counts is not None:
                rows["count"], rows["rows"] = part.counts[kept], 0
        return placed

    def _in(self, section: int) -> Table:
        return np.flatnonzero(self.sections == section).astype(np.int32)

    def _by_page(self, section: int) -> Table:
        fragments = self._in(section)
        return fragments[stable_order(self.pages[fragments])]

    def _relate(self, pages: Table, fragments: Table, section: int) -> None:
        self.parts.append(Part(self.usage.keys[pages], fragments, section))

    def _place_own(self) -> None:
        own = (self.sections <= LAST_DIRECT) | (self.sections == Section.DOC)
        own[self.abouts[self.paged]] = True
        self.parts.append(Part(self.pages[own], own.nonzero()[0].astype(np.int32)))
        owners = self.usage.find(self.symbols["owner"][self.paged])
        known = (owners >= 0) & self.has_page[owners]
        members, owners = self.paged[known], owners[known]
        self._relate(owners, self.entries[members], Section.MEMBERS)
        self._relate(members, self.links[owners], Section.OWNER)
        constructs = self.symbols["kind"][members] == Kind.CONSTRUCTOR
        self._lend(owners[constructs], members[constructs], Section.CONSTRUCTIONS)

    def _place_hierarchy(self) -> None:
        derived, bases = related(self.index, self.usage.find, Relation.BASE)
        self._relate(derived, self.entries[bases], Section.BASES)
        self._relate(bases, self.entries[derived], Section.DERIVED)
        overriders, overridden = self.usage.overrides["source"], self.usage.overrides["target"]
        self._relate(overriders, self.entries[overridden], Section.OVERRIDES)
        self._relate(overridden, self.entries[overriders], Section.OVERRIDERS)
        self._lend(overridden, overriders, Section.THROUGH)

    def _lend(self, lenders: Table, borrowers: Table, section: int) -> None:
        keys, fragments = self.usage.keys, self._by_page(section)
        pages = self.pages[fragments]
        counts = totals(self.usage.find(pages), self.table["count"][fragments], len(keys))[lenders]
        lenders, borrowers, counts = lenders[counts > 0], borrowers[counts > 0], counts[counts > 0]
        self.parts.append(Part(keys[borrowers], self.links[lenders], section, keys[lenders], counts))
        affordable = np.bincount(lenders)[lenders] * counts <= LENT_ROWS
        lenders, borrowers = keys[lenders[affordable]], keys[borrowers[affordable]]
        pairs, found = join(lenders, pages)
        self.parts.append(Part(borrowers[pairs], fragments[found], section, lenders[pairs]))

    def _place_calls(self, calls: Table) -> None:
        callers, callees = (self.usage.find(calls[name]) for name in ("caller", "callee"))
        kept = self.has_page[callers] & self.has_page[callees]
        pairs = np.sort(callers[kept] << 32 | callees[kept])
        callers, callees = np.divmod(pairs[firsts(pairs)], 1 << 32)
        self._relate(callees, self.links[callers], Section.CALLERS)
        self._relate(callers, self.links[callees], Section.CALLEES)

    def _place_names(self) -> tuple[Table, Table]:
        """Returns the keys of the names that have uses of their own, and a fragment that spells each."""
        spellings = self._in(Section.NAME)
        examples, numbers = distinct(self.pages[spellings])
        # The first file's, so that the choice, and with it the stamp, survives edits to the others.
        first = spellings[examples]
        np.minimum.at(first, numbers, spellings)
        used = self.pages[first]
        self.parts.append(Part(used, first))

        names = self.symbols["name"][self.paged]
        numbers = distinct(names)[1]
        is_used = KeyFinder(used)(names) >= 0
        shared = is_used | (np.bincount(numbers)[numbers] > 1)
        bearers = self.paged[shared]
        self.parts.append(Part(names[shared], self.entries[bearers], Section.SYMBOLS))
        self._relate(bearers, self.abouts[bearers], Section.NAMESAKES)
        only_borne = (shared & ~is_used).nonzero()[0]
        only_borne = only_borne[np.unique(numbers[only_borne], return_index=True)[1]]
        self.parts.append(Part(names[only_borne], self.abouts[self.paged[only_borne]], Section.NAME))
        return used, first

    def _place_possible(self, names: Table, spellings: Table) -> None:
        sets, keys = (np.ascontiguousarray(self.index.candidates[name]) for name in ("set", "key"))
        candidates, possible = self.usage.find(keys), self.usage.possible
        spelled = spellings[names.searchsorted(possible["name"])]
        self.parts.append(Part(sets, self.entries[candidates], Section.SYMBOLS))
        self.parts.append(Part(possible["set"], spelled, Section.NAMESAKES))

        sets, keys = sets[self.has_page[candidates]], keys[self.has_page[candidates]]
        uses, members = join(possible["set"], sets)
        examples, numbers = distinct(mix(keys[members], possible["name"][uses]))
        counts = totals(numbers, possible["count"][uses], len(examples))
        self.parts.append(Part(keys[members[examples]], spelled[uses[examples]], Section.POSSIBLE, counts=counts))
        listed = self._in(Section.LISTED)
        fragments, members = join(self.pages[listed], sets)
        self.parts.append(Part(keys[members], listed[fragments], Section.POSSIBLE))


def buckets_of(pages: Table, bits: int) -> Table:
    return (pages >> np.uint64(64 - bits)).view(np.int64)
