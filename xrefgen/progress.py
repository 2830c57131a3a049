"""Tells the user how a build is going, on standard error."""

import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress as Display

# Control characters, line separators, direction overrides, and the stand-ins for bytes that are not text.
_UNPRINTABLE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_SECONDS_BETWEEN_LINES = 10

Advance = Callable[[int], None]


def printable(text: str) -> str:
    """One line that cannot steer a terminal or a CI log: what could is shown as its escape, such as `\\x1b`."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


class Progress:
    """This base class says nothing."""

    @contextmanager
    def stage(self, label: str, total: int) -> Iterator[Advance]:
        """Yields a function that is called with each amount of `total` that gets done."""
        yield lambda done: None

    def warn(self, message: str) -> None:
        """A warning fails a strict build."""

    def note(self, message: str) -> None:
        pass


class LineProgress(Progress):
    """Plain lines, for a log. A subclass sends them elsewhere by overriding `write` and `write_warning`."""

    warnings = 0

    @contextmanager
    def stage(self, label: str, total: int) -> Iterator[Advance]:
        started = reported = time.monotonic()
        count = 0

        def advance(done: int) -> None:
            nonlocal count, reported
            count += done
            if time.monotonic() - reported >= _SECONDS_BETWEEN_LINES:
                reported = time.monotonic()
                self.note(f"{label}: {count:,} of {total:,}")

        yield advance
        self.note(f"{label}: {total:,} done in {time.monotonic() - started:.1f} s")

    def warn(self, message: str) -> None:
        self.warnings += 1
        self.write_warning(printable(message))

    def note(self, message: str) -> None:
        self.write(printable(message))

    def write(self, line: str) -> None:
        print(line, file=sys.stderr, flush=True)

    def write_warning(self, line: str) -> None:
        self.write(f"warning: {line}")


class BarProgress(LineProgress):
    """On a terminal, a bar for each stage, which goes when the stage ends. Elsewhere, plain lines."""

    @contextmanager
    def stage(self, label: str, total: int) -> Iterator[Advance]:
        with _BARS.bar(label, total) if sys.stderr.isatty() else super().stage(label, total) as advance:
            yield advance


class _Bars:
    """Stages may overlap, and a terminal has room for one live display."""

    def __init__(self) -> None:
        self._display: Display | None = None
        self._changing = Lock()

    @contextmanager
    def bar(self, label: str, total: int) -> Iterator[Advance]:
        with self._changing:
            display = self._display = self._display or _start_display()
            task = display.add_task(label, total=total)
        try:
            yield lambda done: display.update(task, advance=done, refresh=True)
        finally:
            with self._changing:
                if len(display.tasks) == 1:
                    display.stop()
                    self._display = None
                display.remove_task(task)


def _start_display() -> "Display":
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description:<16}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
    )
    # Without a refresh thread, workers can be forked safely while a bar shows.
    display = progress.Progress(
        *columns, console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False
    )
    display.start()
    return display


_BARS = _Bars()
