"""Blobs in append-only segment files. Each process writes its own segment, so none waits for another."""

import os
import secrets
import threading
from collections.abc import Iterable, Sequence
from functools import lru_cache
from io import FileIO
from itertools import accumulate
from pathlib import Path
from typing import BinaryIO, NamedTuple

from msgspec import Struct

from xrefgen.hashing import checksum

_BUFFER_BYTES = 1 << 20
_MOST_OPEN = 80  # Each worker has a segment, and macOS allows a process 256 files.
_SEGMENT_BITS = 31  # The rest of a segment's number is its generation.


class DamagedCacheError(Exception):
    """The build starts again with an empty cache."""


class Ref(Struct, array_like=True, frozen=True, gc=False):
    segment: int
    offset: int
    size: int
    checksum: int  # Also identifies the content, so it serves in stamps.


# The segment that this process is appending to: whose it is, its number, and the open file.
_appending: tuple[tuple["Store", int], int, BinaryIO] | None = None
_writing = threading.Lock()


class Store(NamedTuple):
    folder: str
    generation: int = 0  # Changes with each build, so that workers start new segments.

    def renewed(self) -> "Store":
        return Store(self.folder, secrets.randbits(63 - _SEGMENT_BITS))

    def is_fresh(self, segment: int) -> bool:
        """Whether this build wrote it."""
        return segment >> _SEGMENT_BITS == self.generation

    def segment_path(self, segment: int) -> str:
        return f"{self.folder}{os.sep}{segment:016x}.blobs"

    def segments(self) -> dict[int, int]:
        """The size of each segment on disk."""
        return {int(path.stem, 16): path.stat().st_size for path in Path(self.folder).glob(f"{'[0-9a-f]' * 16}.blobs")}

    def put(self, data: bytes) -> Ref:
        return self.put_all([data])[0]

    def put_all(self, blobs: Sequence[bytes]) -> list[Ref]:
        global _appending
        with _writing:
            if _appending is None or _appending[0] != (self, os.getpid()):
                if _appending is not None:
                    _appending[2].close()
                segment = self.generation << _SEGMENT_BITS | secrets.randbits(_SEGMENT_BITS)
                _appending = (self, os.getpid()), segment, open(self.segment_path(segment), "xb", _BUFFER_BYTES)  # noqa: SIM115
            _, segment, file = _appending
            offsets = accumulate(map(len, blobs), initial=file.tell())
            file.writelines(blobs)
            file.flush()
        return [Ref(segment, offset, len(blob), checksum(blob)) for blob, offset in zip(blobs, offsets, strict=False)]

    def get(self, ref: Ref) -> bytes:
        return self.get_all([ref])[0]

    def get_all(self, refs: Sequence[Ref]) -> list[bytes]:
        blobs, files = [], _open_segments(self, os.getpid(), threading.get_ident())
        for ref in refs:
            file = files[ref.segment]
            file.seek(ref.offset)
            blobs.append(blob := file.read(ref.size))
            if checksum(blob) != ref.checksum:
                raise DamagedCacheError
        return blobs

    def get_into(self, refs: Sequence[Ref], target: memoryview) -> None:
        """Fills the target with the blobs, end to end."""
        ends = accumulate(ref.size for ref in refs)
        parts = [target[end - ref.size : end] for ref, end in zip(refs, ends, strict=True)]
        self.read_into([ref.segment for ref in refs], [ref.offset for ref in refs], parts)
        if list(map(checksum, parts)) != [ref.checksum for ref in refs]:
            raise DamagedCacheError

    def read_into(self, segments: Iterable[int], offsets: Iterable[int], targets: Iterable[memoryview]) -> None:
        """Reads parts of blobs. Only a whole blob can be checked, so the caller keeps its own checksums."""
        files = _open_segments(self, os.getpid(), threading.get_ident())
        for segment, offset, target in zip(segments, offsets, targets, strict=True):
            file = files[segment]
            file.seek(offset)
            while (size := file.readinto(target)) != len(target):  # One read gives at most 2 GB.
                if not size:
                    raise DamagedCacheError
                target = target[size:]


class _Segments(dict[int, FileIO]):
    """Opens each when it is first read."""

    def __init__(self, store: Store) -> None:
        self.store = store

    def __missing__(self, segment: int) -> FileIO:
        if len(self) >= _MOST_OPEN:
            self.pop(next(iter(self))).close()
        try:
            return self.setdefault(segment, FileIO(self.store.segment_path(segment)))
        except FileNotFoundError:
            raise DamagedCacheError from None

    def __del__(self) -> None:
        for file in self.values():
            file.close()


@lru_cache(maxsize=2)
def _open_segments(store: Store, process: int, thread: int) -> _Segments:
    """Each thread has its own, since a file has one position."""
    return _Segments(store)
