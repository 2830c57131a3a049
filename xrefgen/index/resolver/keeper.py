"""Keeps a worker's resolvers from job to job, until one holds too much."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from xrefgen.index.resolver.core import Resolver
from xrefgen.index.resolver.program import Program, ProgramHandle, Shared

_MOST_LOADED_BYTES = 900_000_000
# Past this, what was loaded is hidden from the cycle collector, which would scan it all and free nothing.
_FROZEN_BYTES = 50_000_000


class _Keeper:
    def __init__(self) -> None:
        self._shared: Shared | None = None
        self._resolvers: dict[str, Resolver] = {}  # By front end.
        self._frozen = False
        self._has_garbage = False  # An earlier build's resolvers, which freezing would keep for good.

    @contextmanager
    def resolver(self, handle: ProgramHandle, file: int) -> Iterator[Resolver]:
        if self._shared is None or self._shared.handle != handle:
            self._resolvers.clear()
            self._thaw()
            self._has_garbage = self._shared is not None
            self._shared = Shared(handle)
        name = self._shared.files.front_ends[file]
        if name in self._resolvers and self._resolvers[name].program.load > _MOST_LOADED_BYTES:
            self._resolvers[name].memo.clear()
            self._resolvers.pop(name).program.forget()
            self._thaw()
            gc.collect()
        if name not in self._resolvers:
            self._resolvers[name] = Resolver(Program(self._shared, name))
        resolver = self._resolvers[name]
        yield resolver
        if resolver.program.load > _FROZEN_BYTES:
            self._freeze()

    def _freeze(self) -> None:
        if self._has_garbage:
            gc.collect()
        gc.freeze()
        self._frozen, self._has_garbage = True, False

    def _thaw(self) -> None:
        if self._frozen:
            gc.unfreeze()
        self._frozen = False


open_resolver = _Keeper().resolver
