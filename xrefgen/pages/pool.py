"""Builds many strings at once, with no Python step for each.

A string is a piece: one integer that holds its start and size in a pool of UTF-8. A column of pieces can be sorted,
picked from and chosen between like any other, and 0 is the empty string.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from itertools import repeat

import numpy as np

from xrefgen.model import Table
from xrefgen.pages.columns import byte_blocks, once_for_each

# Pieces, or bytes that each stand for one character or, if 0, for none. A string stands for itself in every row.
Column = Table | str

_SIZE_BITS = 31
_MOST_BYTES = 1 << 63 - _SIZE_BITS
_CAPACITY = 256 << 20  # At first. Untouched memory costs nothing.
_MOST_KEPT = 1 << 30  # For the next pool. The largest generated files need about this much.
_BLOCK = 128  # Most pieces are shorter.
_SLAB = 2048  # Pieces whose blocks fit the processor's cache.
_PIECES_AT_ONCE = 32_768  # Their columns fit the processor's cache.
_DENSE = 0.7  # With fewer pieces filled, it pays to pick them out.
_SLACK = 256  # A block may reach before the first piece, and past the last.
_QUADS = (np.arange(10_000)[:, None] // [1000, 100, 10, 1] % 10 + ord("0")).astype(np.uint8).view("V4").ravel()
_POWERS = 10 ** np.arange(1, 8)
_BLANKS_AS_SPACES = bytes.maketrans(b"\0\t\n", b"   ")

_thread = threading.local()


def pieces_between(starts: Table, ends: Table) -> Table:
    pieces: Table = starts.astype(np.int64, copy=False) << _SIZE_BITS | ends - starts
    return pieces


def starts_of(pieces: Table) -> Table:
    return pieces >> _SIZE_BITS


def sizes_of(pieces: Table) -> Table:
    return pieces & (1 << _SIZE_BITS) - 1


def ends_of(pieces: Table) -> Table:
    ends: Table = starts_of(pieces) + sizes_of(pieces)
    return ends


def prefixes(pieces: Table, sizes: Table) -> Table:
    shortened: Table = pieces - sizes_of(pieces) + sizes
    return shortened


def across(pieces: Table, firsts: Table, ends: Table) -> Table:
    """One piece for each range of pieces, which follow one another in the pool."""
    return pieces_between(starts_of(pieces[firsts]), ends_of(pieces[ends - 1]))


def characters(character: str, where: Table) -> Table:
    """A column that has it in those rows. It is joined for much less than a column of pieces."""
    column: Table = where * np.uint8(ord(character))
    return column


class Pool:
    def __init__(self) -> None:
        self.data: Table = vars(_thread).pop("spare", None)
        self.size = _SLACK
        if self.data is None:
            self.data = np.empty(_CAPACITY, np.uint8)

    def __del__(self) -> None:
        # Fresh memory costs more than filling it does.
        if len(self.data) <= _MOST_KEPT:
            _thread.spare = self.data

    def reserve(self, size: int) -> int:
        """Where that many more bytes start."""
        start, self.size = self.size, self.size + size
        if self.size + _SLACK > len(self.data):
            if self.size + _SLACK > _MOST_BYTES:
                raise MemoryError
            old, self.data = self.data, np.empty(min(2 * self.size, _MOST_BYTES), np.uint8)
            self.data[:start] = old[:start]
        return start

    def add(self, data: bytes) -> int:
        start = self.reserve(len(data))
        self.data.data[start : self.size] = data
        return start

    def piece(self, text: str) -> int:
        data = text.encode()
        return self.add(data) << _SIZE_BITS | len(data)

    def each(self, texts: Sequence[str]) -> Table:
        """None may hold a NUL."""
        return self._split(self.add("\0".join([*texts, ""]).encode()), "\0")

    def fields(self, pieces: Table, separator: str) -> Table:
        """A column for each field. There is at least one piece, and all have as many."""
        start = int(starts_of(self.join(pieces, separator))[0])
        return self._split(start, separator).reshape(len(pieces), -1).T

    def _split(self, start: int, terminator: str) -> Table:
        ends = (self.data[start : self.size] == ord(terminator)).nonzero()[0] + start
        starts = np.append(start, ends + 1)[:-1]
        pieces: Table = pieces_between(starts, ends) * (starts < ends)
        return pieces

    def by_value(self, values: Table, make: Callable[[int], str]) -> Table:
        """`make` of each value, called once for each distinct one. Values are small, and not negative."""
        return once_for_each(values, lambda present: self.each(list(map(make, present.tolist()))))

    def decimals(self, values: Table) -> Table:
        """Of up to eight digits."""
        digits = _QUADS.take(np.stack(np.divmod(values, 10_000), 1))
        ends = self.add(digits.tobytes()) + 8 * np.arange(1, len(values) + 1)
        return pieces_between(ends - 1 - _POWERS.searchsorted(values, "right"), ends)

    def hexadecimals(self, keys: Table, digits: int) -> Table:
        """The first digits of each key."""
        starts = self.add(keys.astype(">u8").tobytes().hex().encode()) + 16 * np.arange(len(keys))
        return pieces_between(starts, starts + digits)

    def join(self, *columns: Column) -> Table:
        """Each row's pieces as one. The results follow one another in the pool."""
        rows = next(len(column) for column in columns if not isinstance(column, str))
        copied: list[Table | int] = []
        set_after: list[tuple[int, Table | int]] = []
        for column in columns:
            if isinstance(column, str) and len(column.encode()) != 1:
                copied.append(self.piece(column))
            elif not isinstance(column, str) and column.dtype != np.uint8:
                copied.append(column)
            else:
                # The piece before a single character takes one byte too many, which is then set.
                if not copied or (set_after and set_after[-1][0] == len(copied)):
                    copied.append(0)
                copied[-1] = copied[-1] + (isinstance(column, str) or column != 0)
                set_after.append((len(copied), ord(column) if isinstance(column, str) else column))
        edges, step = np.full(rows + 1, self.size), _PIECES_AT_ONCE // len(copied)
        for first in range(0, rows, step):
            some = slice(first, first + step)
            woven = np.empty((min(step, rows - first), len(copied)), np.int64)
            for at, pieces in enumerate(copied):
                woven[:, at] = pieces if isinstance(pieces, int) else pieces[some]
            ends = self.chain(woven.ravel())[1:].reshape(woven.shape)
            for at, character in set_after:
                self._set_last_bytes(ends[:, at - 1], character if isinstance(character, int) else character[some])
            edges[1:][some] = ends[:, -1]
        return pieces_between(edges[:-1], edges[1:])

    def _set_last_bytes(self, ends: Table, characters: Table | int) -> None:
        if not isinstance(characters, int) and not characters.all():
            ends, characters = ends[characters != 0], characters[characters != 0]
        self.data[ends - 1] = characters

    def chain(self, pieces: Table) -> Table:
        """Copies the pieces end to end. Returns where each starts, and where the last ends."""
        starts, sizes = starts_of(pieces), sizes_of(pieces)
        edges = np.empty(len(pieces) + 1, np.int64)
        edges[0], edges[1:] = self.size, sizes
        edges.cumsum(out=edges)
        self.reserve(int(edges[-1]) - self.size)
        # A whole block is copied for each piece, in order, so that the next piece overwrites any excess.
        blocks, places = byte_blocks(self.data, _BLOCK), edges[:-1]
        if np.count_nonzero(sizes) < _DENSE * len(sizes):
            filled = (sizes != 0).nonzero()[0]
            starts, sizes, places = starts.take(filled), sizes.take(filled), places.take(filled)
        for first in range(0, len(sizes), _SLAB):
            blocks[places[first : first + _SLAB]] = blocks[starts[first : first + _SLAB]]
        done = _BLOCK
        while len(long := (sizes > done).nonzero()[0]):
            starts, sizes, places, blocks = starts[long], sizes[long], places[long], byte_blocks(self.data, done)
            onward = np.minimum(sizes - done, done)
            blocks[places + onward] = blocks[starts + onward]
            done *= 2
        return edges

    def squeezed(self, pieces: Table) -> Table:
        """Each with one space for any run of white space or NULs, and none at its end."""
        edges = self.chain(pieces)
        text = np.frombuffer(self.data[edges[0] : edges[-1]].tobytes().translate(_BLANKS_AS_SPACES), np.uint8)
        edges -= edges[0]
        is_blank = np.append(text == ord(" "), True)
        ends_word = is_blank.copy()
        ends_word[edges] = True
        is_spare = is_blank[:-1] & ends_word[1:]
        edges += self.add(text[~is_spare].tobytes()) - is_spare.nonzero()[0].searchsorted(edges)
        return pieces_between(edges[:-1], edges[1:])

    def joined(self, pieces: Table) -> bytes:
        size, edges = self.size, self.chain(pieces)
        self.size = size
        return self.data[edges[0] : edges[-1]].tobytes()

    def views(self, pieces: Table) -> Iterator[memoryview]:
        return map(self.data.data.__getitem__, map(slice, starts_of(pieces).tolist(), ends_of(pieces).tolist()))

    def strings(self, pieces: Table) -> list[str]:
        return list(map(str, self.views(pieces), repeat("utf-8")))

    def short_strings(self, pieces: Table) -> list[str]:
        """Quicker for many short ones. None may hold a NUL."""
        size = self.size
        self.join(pieces, "\0")
        return str(self.data[size : self.size].data, "utf-8").split("\0")[:-1]
