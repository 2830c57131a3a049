"""A file's lines, and the part of each that a row of a listing shows."""

from typing import NamedTuple

import numpy as np

from xrefgen.model import Table
from xrefgen.pages.columns import once_for_each

ROW_WIDTH = 160
_WINDOW = ROW_WIDTH - 2  # Leaves room for an ellipsis on each side.
_FIRST_REACH = 11  # Most lines are indented less.
_LEAD = 50  # What stands before the first hit when the others do not all fit.


class Windows(NamedTuple):
    starts: Table
    ends: Table
    cut_before: Table
    cut_after: Table


class Lines:
    """Offsets count bytes, and lines count from 0."""

    def __init__(self, text: bytes) -> None:
        self.text = text
        self.bytes = np.frombuffer(text, np.uint8)
        edges = np.concatenate(([-1], (self.bytes == 10).nonzero()[0], [len(text)]))
        self.starts, self.ends = edges[:-1] + 1, edges[1:]

    def of(self, offsets: Table) -> Table:
        return self.ends.searchsorted(offsets)

    def between(self, first: int, last: int) -> bytes:
        """From the start of one line to the end of another."""
        return self.text[self.starts[first] : self.ends[last]]

    def text_starts(self, lines: Table) -> Table:
        """Past each one's indentation, which is all of a blank line."""
        return once_for_each(lines, lambda each: self.starts[each] + self._blanks(each, self.starts[each], 1))

    def text_ends(self, lines: Table) -> Table:
        return once_for_each(lines, lambda each: self.ends[each] - self._blanks(each, self.ends[each] - 1, -1))

    def _blanks(self, lines: Table, places: Table, step: int) -> Table:
        """How many each line has in a row from its place on, in the direction of the step."""
        counts, most = np.zeros(len(lines), np.intp), self.ends[lines] - self.starts[lines]
        going, reach = (self.bytes.take(places, mode="clip") <= 32).nonzero()[0], _FIRST_REACH
        while len(going):
            ahead = (places[going] + step * counts[going])[:, None] + step * np.arange(reach + 1)
            is_text = self.bytes.take(ahead, mode="clip") > 32
            is_text[:, reach] = True
            counts[going] += (passed := is_text.argmax(1))
            going, reach = going[(passed == reach) & (counts[going] < most[going])], 2 * reach
        return counts.clip(max=most)

    def split(self, starts: Table, ends: Table) -> tuple[Table, Table, Table]:
        """Cuts sorted, disjoint extents at line ends: the extent that each piece is from, and its start and end."""
        breaks = self.ends[:-1]
        around = ends.searchsorted(breaks, "right")
        within = np.append(starts, len(self.text))[around] <= breaks
        breaks, around = breaks[within], around[within]
        extents = np.insert(np.arange(len(starts)), around, around)
        starts, ends = np.insert(starts, around + 1, breaks + 1), np.insert(ends, around, breaks)
        kept = starts < ends
        return extents[kept], starts[kept], ends[kept]

    def windows(self, lines: Table, first_starts: Table, first_ends: Table, last_ends: Table) -> Windows:
        """What to show of each line, given its first hit and where its last one ends."""
        starts = np.minimum(self.text_starts(lines), first_starts)
        ends = np.maximum(self.text_ends(lines), last_ends)
        shown_starts, shown_ends = starts, ends
        long = (ends - starts > ROW_WIDTH).nonzero()[0]
        if len(long):
            shown_starts, shown_ends = starts.copy(), ends.copy()
            places = [column[long] for column in (starts, ends, first_starts, first_ends, last_ends)]
            if self.text.isascii():
                shown_starts[long], shown_ends[long] = _cut(*places)
            else:
                characters = np.append((self.bytes & 0xC0 != 0x80).nonzero()[0], len(self.text))
                low, high = _cut(*map(characters.searchsorted, places))
                shown_starts[long], shown_ends[long] = characters[low], characters[high]
        return Windows(shown_starts, shown_ends, shown_starts > starts, shown_ends < ends)


def _cut(starts: Table, ends: Table, first_starts: Table, first_ends: Table, last_ends: Table) -> tuple[Table, Table]:
    spare = _WINDOW - (last_ends - first_starts)
    lead = np.where(spare >= 0, spare // 2, (_WINDOW - (first_ends - first_starts)).clip(0, _LEAD))
    low = np.maximum(np.minimum(first_starts - lead, ends - _WINDOW), starts)
    fits = ends - starts <= ROW_WIDTH
    return np.where(fits, starts, low), np.where(fits, ends, np.maximum(low + _WINDOW, first_ends))
