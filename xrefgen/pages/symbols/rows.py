"""Renders every reference as a highlighted row, in a fragment for the page that will list it."""

from functools import cache
from typing import NamedTuple

import numpy as np

from xrefgen.model import Table
from xrefgen.pages.addresses import PART_LINES, slugs
from xrefgen.pages.atlas import atlas_of
from xrefgen.pages.columns import firsts, objects, once_for_each, run_ends
from xrefgen.pages.highlight import Coloured
from xrefgen.pages.hits import Rows, group_rows, tag_names
from xrefgen.pages.labels import scope_names
from xrefgen.pages.markup import ELLIPSIS, escape_all
from xrefgen.pages.pool import Pool, across, characters, pieces_between, sizes_of
from xrefgen.pages.sections import SLICE_ROWS
from xrefgen.pages.sheaf import DECLARES, Sheaf
from xrefgen.pages.shorthand import (
    CODE,
    LINK_END,
    MARK,
    MARK_END,
    NO_SCOPE,
    ROW,
    ROW_END,
    SAME_SCOPE,
    SCOPE,
    SCOPE_END,
    symbol_links,
)


class RowFragments(NamedTuple):
    pieces: Table
    first_hits: Table
    rows: Table
    counts: Table


def render_rows(sheaf: Sheaf, coloured: Coloured, hits: Table, new_list: Table) -> RowFragments:
    pool, rows = coloured.pool, group_rows(sheaf, hits, new_list)
    numbers = np.arange(len(rows.lines))
    continues = (numbers - np.maximum.accumulate(numbers * new_list[rows.first_hits])) % SLICE_ROWS > 0
    scopes = once_for_each(rows.scopes + 1, lambda present: _scope_links(pool, sheaf, present - 1))
    scopes[continues & ~firsts(scopes) & (sizes_of(scopes) > len(NO_SCOPE))] = pool.piece(SAME_SCOPE)
    closers = pool.by_value(rows.tags, _closer)
    html = pool.join(_openers(pool, sheaf, rows), *_code(coloured, hits, rows), scopes, closers)

    first_rows = (~continues).nonzero()[0]
    row_ends, first_hits = run_ends(first_rows, len(html)), rows.first_hits[first_rows]
    pieces = across(html, first_rows, row_ends)
    return RowFragments(pieces, first_hits, row_ends - first_rows, run_ends(first_hits, len(hits)) - first_hits)


def _openers(pool: Pool, sheaf: Sheaf, rows: Rows) -> Table:
    lines = np.arange(rows.lines.max() + 1)
    numbers = pool.decimals(lines)
    openers = pool.join(ROW, numbers, CODE).take(rows.lines)
    later = (rows.lines > atlas_of(sheaf.index).part_lines[sheaf.numbers].take(rows.files)).nonzero()[0]
    if len(later):
        parts = pool.decimals((lines - 1) // PART_LINES + 1)
        openers[later] = pool.join(f"{ROW}~", parts, "#", numbers, CODE).take(rows.lines[later])
    return openers


def _scope_links(pool: Pool, sheaf: Sheaf, scopes: Table) -> Table:
    """All that stands between a row's code and its tags."""
    texts = objects(escape_all(scope_names(sheaf, scopes).tolist()))
    is_named = texts != ""
    is_linked = is_named & (scopes & 1 == 1)
    tags, labels = np.zeros((2, len(scopes)), np.int64)
    labels[~is_linked] = pool.each(texts[~is_linked].tolist())
    numbers = scopes[is_linked] >> 1
    hints = slugs(sheaf.symbol_names.take(numbers).tolist())
    tags[is_linked], labels[is_linked] = symbol_links(pool, hints, sheaf.keys[numbers], texts[is_linked].tolist())
    links = pool.join(SCOPE, tags, labels, characters(LINK_END, is_linked), SCOPE_END)
    return np.where(is_named, links, pool.piece(NO_SCOPE))


@cache
def _closer(tags: int) -> str:
    return " ".join(tag_names(tags)) + ROW_END


def _code(coloured: Coloured, hits: Table, rows: Rows) -> tuple[Table, ...]:
    """For each row: what stands before its first hit, that hit in its marks, and the rest."""
    pool, windows, first = coloured.pool, rows.windows, rows.first_hits
    starts, ends = hits["start"].astype(np.intp), hits["end"].astype(np.intp)
    hit_starts, hit_ends = coloured.places(starts), coloured.places(ends)
    names = pieces_between(hit_starts, hit_ends)
    # An empty mark shows where the compiler sees a use. A module's definition has no such place.
    marked = (starts < ends) | ~DECLARES.take(hits["role"])
    marks, mark_ends = characters(MARK, marked), characters(MARK_END, marked)

    last_ends = coloured.places(windows.ends)
    before = pieces_between(coloured.places(windows.starts), hit_starts[first])
    after = pieces_between(hit_ends[first], last_ends)

    row = np.arange(len(first)).repeat(run_ends(first, len(hits)) - first)
    shown = ends <= windows.ends[row]
    shown[1:] &= starts[1:] >= ends[:-1]
    shown[first] = False
    if len(further := shown.nonzero()[0]):
        # The text before a further hit runs from the last hit shown, and that after the row's last one to its end.
        row = row[further]
        is_last = np.append(row[1:] != row[:-1], True)
        is_second = np.append(True, is_last[:-1])
        since = hit_ends[np.where(is_second, first[row], np.append(0, further[:-1]))]
        rest = pieces_between(hit_ends[further], last_ends[row]) * is_last
        lead = pieces_between(since, hit_starts[further])
        joined = pool.join(lead, marks[further], names[further], mark_ends[further], rest)
        after[row[is_last]] = across(joined, is_second.nonzero()[0], is_last.nonzero()[0] + 1)

    ellipsis = pool.piece(ELLIPSIS)
    _surround(pool, before, windows.cut_before * ellipsis, coloured.openings(windows.starts), before)
    _surround(pool, after, after, coloured.closings(windows.ends), windows.cut_after * ellipsis)
    return before, marks[first], names[first], mark_ends[first], after


def _surround(pool: Pool, pieces: Table, *columns: Table) -> None:
    """Replaces the pieces with the columns joined. One column is the pieces, and the others are mostly empty."""
    at = np.flatnonzero(sum(columns) != pieces)
    pieces[at] = pool.join(*(column[at] for column in columns))
