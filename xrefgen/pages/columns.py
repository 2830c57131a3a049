"""Operations on numpy columns that several stages share."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from xrefgen.model import Table


def firsts(*columns: Table) -> Table:
    """Which rows differ from the row before them."""
    first = np.empty(len(columns[0]), np.bool_)
    first[:1] = True
    np.not_equal(columns[0][1:], columns[0][:-1], out=first[1:])
    for column in columns[1:]:
        first[1:] |= column[1:] != column[:-1]
    return first


def run_ends(starts: Table, total: int) -> Table:
    ends = np.empty_like(starts)
    ends[:-1], ends[-1:] = starts[1:], total
    return ends


def edges_of(sizes: Sequence[int]) -> Table:
    """Where each of some consecutive runs starts, and where the last ends."""
    return np.array([0, *sizes], np.intp).cumsum()


def owners_of(edges: Table) -> Table:
    """The number of the run that each position is in."""
    return np.arange(len(edges) - 1).repeat(np.diff(edges))


def distinct(values: Table) -> tuple[Table, Table]:
    """One row for each distinct value, in order of value; and for each row, the number of its value."""
    order = values.argsort()
    first = firsts(values[order])
    numbers = np.empty(len(values), np.intp)
    numbers[order] = first.cumsum() - 1
    return order[first], numbers


def once_for_each(values: Table, make: Callable[[Table], Table]) -> Table:
    """`make` is given the distinct values, which are small and not negative. Returns its result for each row."""
    present = np.bincount(values).nonzero()[0]
    made = np.empty(present.max(initial=0) + 1, np.int64)
    made[present] = make(present)
    return made.take(values)


def locate(haystack: Table, needles: Table) -> Table:
    """The position of each needle in a sorted column, or -1."""
    if not len(haystack):
        return np.full(len(needles), -1)
    positions = haystack.searchsorted(needles)
    positions[haystack.take(positions, mode="clip") != needles] = -1
    return positions


def spread(starts: Table, counts: Table) -> tuple[Table, Table]:
    """Every member of the ranges, as the number of its range and its own value."""
    ranges = np.arange(len(starts)).repeat(counts)
    return ranges, np.arange(len(ranges)) + (starts - counts.cumsum() + counts)[ranges]


def join(needles: Table, haystack: Table) -> tuple[Table, Table]:
    """Every pair of equal values, as positions in `needles` and in the sorted `haystack`."""
    starts = haystack.searchsorted(needles)
    return spread(starts, haystack.searchsorted(needles, "right") - starts)


def totals(groups: Table, values: Table, size: int) -> Table:
    """Exact sums by group, which wrap around as stamps need."""
    sums = np.zeros(size, values.dtype)
    np.add.at(sums, groups, values)
    return sums


def stack(blobs: Sequence[bytes], row: np.dtype[Any]) -> tuple[Table, Table]:
    """The rows of all the blobs, and the number of the blob that each came from."""
    counts = np.fromiter(map(len, blobs), np.intp, len(blobs)) // row.itemsize
    return np.frombuffer(b"".join(blobs), row), np.arange(len(blobs), dtype=np.int32).repeat(counts)


def byte_blocks(data: bytes | Table, size: int) -> Table:
    """That many bytes from each offset on, as one item. It is a view."""
    return np.ndarray(len(data) - size + 1, f"V{size}", data, 0, (1,))


def member_table(members: Iterable[int]) -> Table:
    """Indexed by a column of bytes, says which are members."""
    table = np.zeros(256, np.bool_)
    table[list(members)] = True
    return table


def objects(items: Sequence[object]) -> Table:
    """A column of strings, from which many can be picked without a Python step for each."""
    return np.fromiter(items, object, len(items))
