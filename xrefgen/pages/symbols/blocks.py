"""Joins placed fragments into the HTML of each section of a page."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from xrefgen.index.reader import Index
from xrefgen.model import Table
from xrefgen.pages.addresses import name_address
from xrefgen.pages.atlas import atlas_of
from xrefgen.pages.columns import byte_blocks, distinct, edges_of, firsts, once_for_each, spread
from xrefgen.pages.markup import counted, escape, link, unescape
from xrefgen.pages.origin import ORIGIN_NAMES
from xrefgen.pages.pool import Pool, characters, ends_of, pieces_between, starts_of
from xrefgen.pages.sections import (
    FIELD_END,
    LAST_ENTRIES,
    LAST_LIST,
    LAST_ROWS,
    LISTED_CANDIDATES,
    LOOKS,
    Section,
)
from xrefgen.pages.shorthand import GROUP, GROUP_END, HEADING_END, LINK_END, file_link
from xrefgen.pages.symbols.slices import Runs, Slice, cut

_GROUP_STARTS = [f'{GROUP} data-origin="{name}">' if name else f"{GROUP}>" for name in ORIGIN_NAMES]
# Entries that agree for longer stay in the order of their symbols' keys.
_SORT_KEY = np.dtype([("list", ">u4"), ("text", "V156")])


class Sliced(NamedTuple):
    """A section that may be too long for one page."""

    section: int
    total: int
    summary: str
    slices: list[str]
    planned: Sequence[Slice] = ()


def in_reading_order(placed: Table) -> Table:
    """By page, section and lender, with its note first, and then by origin. Files and lines are in order already."""
    sections = distinct(placed["page"])[1] << 5 | placed["section"]
    lenders = distinct(sections << 32 | placed["lender"])[1]
    origins = (placed["tag"] + 1) * ((placed["section"] <= LAST_ROWS) & (placed["rows"] > 0))
    order: Table = np.sort((lenders << 2 | origins) << 32 | np.arange(len(placed))) & 0xFFFFFFFF
    return placed.take(order)


def spare_docs(placed: Table, runs: Runs) -> Table:
    """All but a page's first two distinct ones. More come from unrelated things that share an id, such as `main`."""
    is_doc = runs.sections == Section.DOC
    pages, docs = spread(runs.starts[is_doc] + 1, (runs.ends - runs.starts - 1)[is_doc])
    differs = placed["checksum"][docs] != placed["checksum"][runs.starts[is_doc][pages]]
    spare = np.zeros(len(placed), np.bool_)
    spare[docs] = True
    spare[docs[differs][firsts(pages[differs])]] = False
    return spare


def with_lists_sorted(pool: Pool, placed: Table, runs: Runs, pieces: Table) -> Table:
    """The entries and links of each section in order, and without what they sort by."""
    lengths, is_list = runs.ends - runs.starts, (runs.sections > LAST_ROWS) & (runs.sections <= LAST_LIST)
    starts, ends = starts_of(pieces), ends_of(pieces)
    pieces = pieces_between(starts + placed["count"] * is_list.repeat(lengths), ends)
    several = is_list & (lengths > 1)
    lists, entries = spread(runs.starts[several], lengths[several])
    keys = byte_blocks(pool.data, _SORT_KEY.itemsize)[starts[entries] - _SORT_KEY["list"].itemsize].view(_SORT_KEY)
    keys["list"] = lists
    pieces[entries] = pieces[entries[keys.view(f"V{_SORT_KEY.itemsize}").argsort(kind="stable")]]
    return pieces


def under_file_headings(index: Index, pool: Pool, placed: Table, pieces: Table) -> tuple[Table, ...]:
    """Columns that join to the fragments, with each run of rows made a group under its file's name."""
    is_group = (placed["section"] <= LAST_ROWS) & (placed["rows"] > 0) & (pieces != 0)
    text, edges = _headings(index)
    edges = edges + pool.add(text)

    def open_groups(kinds: Table) -> Table:
        files, origins = np.divmod(kinds, len(_GROUP_STARTS))
        return pool.join(pool.each(_GROUP_STARTS).take(origins), pieces_between(edges[files], edges[files + 1]))

    openings = once_for_each((placed["file"] * len(_GROUP_STARTS) + placed["tag"]) * is_group, open_groups)
    return openings * is_group, pieces, characters(GROUP_END, is_group)


@lru_cache(maxsize=1)
def _headings(index: Index) -> tuple[bytes, Table]:
    places = zip(atlas_of(index).sources, index.files, strict=True)
    headings = [f"{file_link(to, escape(file.path))}{LINK_END}{HEADING_END}".encode() for to, file in places]
    return b"".join(headings), edges_of(list(map(len, headings)))


def surroundings(pool: Pool, runs: Runs, is_plain: Table) -> tuple[Table, Table]:
    """What stands before and after each fragment. A plain run gets its section's tags, and NULs part namesakes."""
    is_fact, has_rows = runs.sections > LAST_LIST, runs.sections <= LAST_ROWS
    before = ((runs.sections == Section.NAMESAKES) * pool.piece("\0")).repeat(runs.ends - runs.starts)
    after = np.zeros_like(before)
    before[runs.starts] = 0
    at = (is_plain & ~is_fact).nonzero()[0]
    sections, has_rows = runs.sections[at], has_rows[at]
    counts, files = np.where(has_rows, runs.counts[at], runs.rows[at]), runs.files[at] * has_rows
    examples, numbers = distinct(counts << 24 | files << 8 | sections)
    shapes = (column[examples].tolist() for column in (sections, counts, files))
    before[runs.starts[at]] = pool.each(list(map(_plain_opening, *shapes))).take(numbers)
    after[runs.ends[at] - 1] = np.where(has_rows, pool.piece("</div>"), pool.piece(GROUP_END))
    return before, after


@lru_cache(maxsize=16384)
def _plain_opening(section: int, count: int, files: int) -> str:
    return opening(section, count) + (summary(section, count, files) if section <= LAST_ROWS else list_tag(section))


def list_tag(section: int) -> str:
    return '<ul class="xr-entries">' if section <= LAST_ENTRIES else '<ul class="xr-links">'


def lent_block(section: int, fragments: list[tuple[str, int, int]]) -> Sliced:
    """A section whose rows are another page's, given the HTML, rows and hits of each fragment.

    Before the rows, a note with none says whose they are and how many.
    """
    notes, groups, sizes, total, label = [], [], [], 0, HEADING_END
    for (html, rows, count), (_, next_rows, _) in pairwise([*fragments, ("", 0, 0)]):
        if rows:
            groups.append(html.replace(HEADING_END, label, 1))
            sizes.append(rows)
            continue
        total += count
        notes.append(f'<p class="xr-note">{_note(section, html, count, next_rows > 0)}</p>')
        if section == Section.THROUGH:
            label = f" <small>through {bare_link(html)}</small>{HEADING_END}"
    return Sliced(section, total, "".join(notes), ["".join(groups[each]) for each in cut(sizes)] or [""])


def _note(section: int, fragment: str, count: int, listed: bool) -> str:
    amount = counted(count, LOOKS[section].noun)
    if section == Section.POSSIBLE:
        name = spelling(fragment)
        below = f" Those with at most {LISTED_CANDIDATES} candidates are listed here." if listed else ""
        return f"{amount}, among the uses of {link(f'../{name_address(name)}#xr-possible', name)}.{below}"
    lender = bare_link(fragment)
    whose = f"through {lender}" if section == Section.THROUGH else f"of {lender}, by any of its constructors"
    return f"{amount} {whose}{'.' if listed else '; its page lists them.'}"


def spelling(fragment: str) -> str:
    return unescape(fragment.partition(FIELD_END)[0])


def bare_link(fragment: str) -> str:
    return fragment.split(FIELD_END)[1][len("<li>") : -len("</li>")]


def opening(section: int, count: int, pages: int = 1) -> str:
    paged = f' data-pages="{pages}"' if pages > 1 else ""
    return f'<div class="xr-section" id="xr-{LOOKS[section].slot}" data-count="{count}"{paged}>'


def summary(section: int, count: int, files: int) -> str:
    noun = LOOKS[section].noun
    return f'<p class="xr-count">{counted(count, noun)} in {counted(files, "file")}</p>' if noun else ""
