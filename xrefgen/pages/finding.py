"""Finds keys in a sorted column of them. Keys are hashes, so their leading bits say where to look."""

import numpy as np

from xrefgen.model import Table


class KeyFinder:
    """Among millions of keys, each step of a binary search would wait for memory."""

    def __init__(self, keys: Table) -> None:
        self._keys = np.append(keys, np.uint64(np.iinfo(np.uint64).max))  # No search runs past the last.
        self.keys = self._keys[:-1]
        bits = len(self._keys).bit_length()
        self._shift = np.uint64(64 - bits)
        counts = np.bincount((self.keys >> self._shift).view(np.int64), minlength=1 << bits)
        self._starts = np.append(np.int32(0), counts.cumsum(dtype=np.int32))

    def __call__(self, wanted: Table) -> Table:
        """The position of each, or -1."""
        positions = self._starts.take((wanted >> self._shift).view(np.int64)).astype(np.intp)
        met = self._keys.take(positions)
        behind = (met < wanted).nonzero()[0]
        while len(behind):
            positions[behind] += 1
            met[behind] = self._keys.take(positions[behind])
            behind = behind[met[behind] < wanted[behind]]
        positions[(met != wanted) | (positions == len(self.keys))] = -1
        return positions
