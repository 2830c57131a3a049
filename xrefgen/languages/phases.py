"""Takes several files through one phase of parsing before the next.

The code and tables of all phases together overflow the processor's caches, so a small file on its own finds them cold.
"""

from collections.abc import Generator, Iterable
from typing import TypeVar

_Result = TypeVar("_Result")
Phases = Generator[None, None, _Result]  # Yields between phases.


def in_step(works: Iterable[Phases[_Result]]) -> list[_Result]:
    """The result of each."""
    running = dict(enumerate(works))
    results = {}
    while running:
        for number, work in list(running.items()):
            try:
                next(work)
            except StopIteration as finished:
                results[number] = finished.value
                del running[number]
    return [results[number] for number in range(len(results))]
