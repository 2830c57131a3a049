"""Turns source text into HTML, with no Python step per token."""

import numpy as np

from xrefgen.model import TOKEN_CLASSES, Table
from xrefgen.pages.markup import CONTROLS
from xrefgen.pages.pool import Column, Pool, pieces_between, sizes_of
from xrefgen.pages.shorthand import ESCAPED, SPAN, SPAN_END

SPAN_TAGS = [name and f'{SPAN}{name}">' for name in TOKEN_CLASSES]

_CONTROL = 0xFF  # No UTF-8 holds it.
_AS_SIGNS = bytes(_CONTROL if chr(byte) in CONTROLS else ord(ESCAPED.get(chr(byte), chr(byte))) for byte in range(256))


class Escaped:
    """A text as HTML, in the pool from `start` on."""

    def __init__(self, pool: Pool, text: bytes) -> None:
        html = text.translate(_AS_SIGNS)
        self.pool, self.size, self.start = pool, len(text), pool.add(html)
        self._growth: Table | None = None
        if _CONTROL in html:
            controls = (np.frombuffer(html, np.uint8) == _CONTROL).nonzero()[0]
            entities = pool.by_value(np.frombuffer(text, np.uint8)[controls], lambda byte: CONTROLS[chr(byte)])
            plain = pieces_between(np.append(0, controls + 1) + self.start, np.append(controls, len(text)) + self.start)
            self.start = int(pool.chain(np.stack((plain, np.append(entities, 0)), 1).ravel())[0])
            self._growth = _running_total(controls + 1, sizes_of(entities) - 1, len(text))

    def places(self, offsets: Table) -> Table:
        """Where these offsets of the text are in the pool."""
        places: Table = offsets + self.start
        return places if self._growth is None else places + self._growth.take(offsets)

    def wrap(self, starts: Table, ends: Table, openings: Table, closings: Column) -> slice:
        """Copies the HTML with each extent in its tags, and says where to. Extents are sorted and disjoint."""
        pool, whole = self.pool, self.places(np.array([0, self.size]))
        starts, ends = self.places(starts), self.places(ends)
        between = pieces_between(np.append(whole[0], ends), np.append(starts, whole[1]))
        wrapped = pool.join(between[:-1], openings, pieces_between(starts, ends), closings)
        last, end = pool.chain(between[-1:]).tolist()
        return slice(last - int(sizes_of(wrapped).sum()), end)


def _running_total(offsets: Table, amounts: Table, size: int) -> Table:
    """For every offset up to `size`, the sum of the amounts at or before it."""
    return np.append(0, amounts).cumsum(dtype=np.int32).repeat(np.diff(offsets, prepend=0, append=size + 1))


def clear_of(starts: Table, ends: Table, other_starts: Table, other_ends: Table) -> Table:
    """Which extents overlap none of the others, which are sorted and disjoint."""
    clear: Table = np.append(other_starts, np.iinfo(np.uint32).max)[other_ends.searchsorted(starts, "right")] >= ends
    return clear


class Coloured:
    """A text in colour and without links, from which any extent can be cut."""

    def __init__(self, pool: Pool, text: bytes, starts: Table, ends: Table, tokens: Table) -> None:
        self.pool, self._escaped, self._tags = pool, Escaped(pool, text), pool.each(SPAN_TAGS)
        openings = self._tags.take(tokens)
        html = self._escaped.wrap(starts, ends, openings, SPAN_END)
        self._shift = html.start - self._escaped.start
        edges = np.stack((starts + 1, ends), 1).ravel()
        sizes = np.stack((sizes_of(openings), np.full(len(ends), len(SPAN_END))), 1).ravel()
        self._growth = _running_total(edges, sizes, len(text))
        # The token of the span that each offset is strictly within.
        within = np.zeros(len(edges) + 1, np.uint8)
        within[1::2] = tokens
        self._within = within.repeat(np.diff(edges, prepend=0, append=len(text) + 1))

    def places(self, offsets: Table) -> Table:
        """Where these offsets of the text are in the pool. Between two, a span may be left open or unopened."""
        places: Table = self._escaped.places(offsets) + self._growth.take(offsets) + self._shift
        return places

    def openings(self, starts: Table) -> Table:
        """The tag of the span that each offset is within."""
        return self._tags.take(self._within.take(starts))

    def closings(self, ends: Table) -> Table:
        closings: Table = (self._within.take(ends) > 0) * self.pool.piece(SPAN_END)
        return closings

    def cut(self, starts: Table, ends: Table) -> Table:
        html = pieces_between(self.places(starts), self.places(ends))
        return self.pool.join(self.openings(starts), html, self.closings(ends))
