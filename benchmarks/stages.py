"""Builds a tree's pages and search cold, and prints each stage's CPU time in the workers and in the main process.

    python benchmarks/stages.py TREE [--exclude gen/]

More workers shorten only the first column. A row's main-process time includes the serial work that leads up to it.
"""

import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
import psutil

from xrefgen.cache.stages import Cache
from xrefgen.index.reader import Index
from xrefgen.index.session import Session
from xrefgen.pages.book import Book
from xrefgen.progress import Advance, Progress
from xrefgen.search.pipeline import build_search
from xrefgen.settings import Settings
from xrefgen.site.layouts.packed import write_chunks


class Ledger(Progress):
    def __init__(self) -> None:
        self.rows: dict[str, list[float]] = defaultdict(lambda: [0.0, 0.0, 0.0])
        self.last = self.clocks()

    @staticmethod
    def clocks() -> tuple[float, float]:
        living = sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children())
        return living + sum(psutil.Process().cpu_times()[2:4]), time.process_time()

    @contextmanager
    def stage(self, label: str, total: int) -> Iterator[Advance]:
        yield lambda done: None
        now, row = self.clocks(), self.rows[label]
        row[:] = row[0] + now[0] - self.last[0], row[1] + now[1] - self.last[1], psutil.Process().memory_info().rss
        self.last = now


@click.command(help=__doc__)
@click.argument("tree", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.option("--exclude", multiple=True)
def main(tree: Path, exclude: tuple[str, ...]) -> None:
    with tempfile.TemporaryDirectory(prefix="xrefgen-benchmark-") as scratch:

        def publish(index: Index, cache: Cache) -> None:
            book = Book(index, cache)
            book.packs()
            build_search(index, cache)
            write_chunks(book, Path(scratch, "site"))
            size, cached = sum(file.text.size for file in index.files), sum(cache.store.segments().values())
            print(f"{tree.name}: {len(index.files):,} files, {size / 1e6:.0f} MB; cache {cached / 1e6:.0f} MB\n")

        ledger = Ledger()
        with Session(Settings(tree, (tree,), exclude, cache_dir=Path(scratch, "cache")), ledger) as session:
            session.start()
            session.run(publish)
    print("| Stage | Workers' CPU s | Main CPU s | Main MB after |\n|---|--:|--:|--:|")
    for label, (workers, serial, memory) in ledger.rows.items():
        print(f"| {label} | {workers:.1f} | {serial:.2f} | {memory / 1e6:,.0f} |")
    workers, serial, _ = map(sum, zip(*ledger.rows.values(), strict=True))
    print(f"| All | {workers:.1f} | {serial:.2f} | |")


if __name__ == "__main__":
    main()
