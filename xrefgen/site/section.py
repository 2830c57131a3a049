"""The generated section of a site: everything below the prefix, for any site builder."""

import json
from collections.abc import Callable
from functools import cached_property, partial
from html import escape
from pathlib import Path
from threading import Lock
from typing import NamedTuple, TypeVar

from xrefgen import __version__
from xrefgen.assets.files import SCRIPT, asset_files
from xrefgen.cache.stages import Cache
from xrefgen.cache.store import Ref
from xrefgen.hashing import stamp
from xrefgen.index.reader import Index
from xrefgen.pages.addresses import OVERVIEW, directory_form, site_path
from xrefgen.pages.book import Book, Mention, PageOptions
from xrefgen.pages.page import Page
from xrefgen.search.pipeline import build_search
from xrefgen.site import inventory, layouts
from xrefgen.site.indexer import Indexer
from xrefgen.site.layouts.writing import write_blobs
from xrefgen.site.options import Options
from xrefgen.site.outputs import write_files
from xrefgen.site.repository import Repository, find_repository
from xrefgen.site.shell import Shell
from xrefgen.site.sitemaps import sitemap_files
from xrefgen.site.urls import SEARCH, Urls

Result = TypeVar("Result")

FACTS = "assets/site.js"
SCRIPTS = (FACTS, SCRIPT)
SEARCH_PAGE = Page(
    SEARCH,
    "Search",
    '<div class="xr-page" data-page="search" data-address="search.html"></div>\n'
    "<h1>Search</h1>\n<noscript>Search needs JavaScript.</noscript>\n",
)
# Links need the layout before the theme has rendered a shell, so `auto` reckons with a large one.
_SHELL_BYTES = 20_000


class Site(NamedTuple):
    """What the section must know of the site around it."""

    name: str
    url: str = ""
    repo_url: str = ""
    directory_urls: bool = False


class Section:
    """Serves one build. `layout` is the setting, or what a preview or the Markdown output uses in its place."""

    def __init__(self, indexer: Indexer, options: Options, site: Site, layout: str | None = None) -> None:
        self.indexer = indexer
        self.options = options
        self.site = site
        self._wanted_layout = layout or options.layout
        self._mentions: dict[int, list[Mention]] = {}
        self._book: tuple[Index, Book] | None = None
        self._search: tuple[Index, dict[str, Ref]] | None = None
        self._searching = Lock()

    def expect_writing(self) -> None:
        """Says that all of it will be needed."""
        self.indexer.work_ahead(self._search_files)
        _ = self.repository  # Git answers while the workers are still busy.

    @cached_property
    def repository(self) -> Repository:
        return find_repository(self.options.root, self.site.repo_url)

    @cached_property
    def layout(self) -> str:
        """Under `auto` this renders the pages, so all mentions should be known by then."""
        if self._wanted_layout != "auto":
            return self._wanted_layout
        return self.read(lambda book: layouts.choose_layout(book, _SHELL_BYTES))

    @property
    def is_markdown(self) -> bool:
        """The site builder renders the pages, and so decides their URLs."""
        return self._wanted_layout in ("native", "markdown")

    @property
    def urls(self) -> Urls:
        return Urls(self.options.prefix, self.layout == "packed", self.is_markdown and self.site.directory_urls)

    @property
    def provenance(self) -> str:
        repository = self.repository
        if not repository.commit:
            return ""
        commit = f'<code title="{repository.commit}">{repository.commit[:12]}</code>'
        if repository.commit_url:
            commit = f'<a href="{escape(repository.commit_url)}">{commit}</a>'
        changes = ", with uncommitted changes" if repository.modified else ""
        return f'<p class="xr-built">Built from commit {commit}{changes}</p>'

    def mention(self, key: int, mention: Mention) -> None:
        if mention not in self._mentions.setdefault(key, []):
            self._mentions[key].append(mention)
            self._book = None

    @property
    def is_mentioned(self) -> bool:
        return bool(self._mentions)

    def read(self, work: Callable[[Book], Result]) -> Result:
        return self.indexer.use(lambda index, cache: work(self._open_book(index, cache)))

    def _open_book(self, index: Index, cache: Cache) -> Book:
        if self._book is None or self._book[0] is not index:
            book = Book(index, cache, PageOptions(self.options.prefix, self.options.templates))
            book.mention(self._mentions)
            self._book = index, book
        return self._book[1]

    def page(self, address: str) -> Page | None:
        return SEARCH_PAGE if address == SEARCH else self.read(lambda book: book.page(address))

    def file(self, path: str, shell: Shell) -> bytes | None:
        """One file of the `pages` layout, made on request."""
        if path == SEARCH:
            return self._fill(shell, SEARCH_PAGE)
        if path.startswith("search/"):
            return self.indexer.use(lambda index, cache: self._search_file(index, cache, path))
        if path.startswith("assets/"):
            return self.assets().get(path)
        return self.read(lambda book: layouts.serve_file(book, path, shell))

    def _fill(self, shell: Shell, page: Page) -> bytes:
        return shell.fill(site_path(page.address, self.options.prefix), page.title, page.body.encode())

    def _search_files(self, index: Index, cache: Cache) -> dict[str, Ref]:
        with self._searching:
            if self._search is None or self._search[0] is not index:
                self._search = index, build_search(index, cache)
            return self._search[1]

    def _search_file(self, index: Index, cache: Cache, path: str) -> bytes | None:
        ref = self._search_files(index, cache).get(path)
        return None if ref is None else index.store.get(ref)

    def assets(self) -> dict[str, bytes]:
        contents = self.indexer.use(lambda index, _: {file.path: file.text.checksum for file in index.files})
        repository = self.repository
        facts = {
            "name": self.site.name,
            "layout": self.layout,
            "directoryUrls": self.urls.directories,
            "prefix": self.options.prefix,
            "version": f"{stamp(__version__, repository.commit, contents, list(self._mentions.items())):016x}",
            "commit": repository.commit or None,
            "sourceUrl": repository.source_url or None,
            "lineRange": repository.line_range,
            "uncommitted": repository.uncommitted(contents) if repository.source_url else [],
        }
        return asset_files() | {FACTS: f"globalThis.xrefgenSite = {json.dumps(facts)};\n".encode()}

    def write_pages(self, site_dir: Path, shell: Shell) -> None:
        """The HTML files of the layouts `pages` and `packed`."""
        folder = site_dir / self.options.prefix
        if self.layout == "pages":
            self.read(lambda book: layouts.write_pages(book, folder, shell))
        pages = filter(None, (self.page(OVERVIEW), SEARCH_PAGE))
        write_files(folder, {page.address: self._fill(shell, page) for page in pages})

    def write_support(self, site_dir: Path) -> None:
        """What every layout needs beside its pages."""
        folder = site_dir / self.options.prefix
        self.read(lambda book: layouts.write_chunks(book, folder))
        self.indexer.use(partial(self._write_search, folder))
        write_files(folder, self.assets())
        if self.site.url and self.layout != "packed":
            paths = self.read(lambda book: book.addresses())
            if self.urls.directories:
                paths = list(map(directory_form, paths))
            write_files(folder, sitemap_files(f"{self.site.url.rstrip('/')}/{self.options.prefix}/", paths))

    def _write_search(self, folder: Path, index: Index, cache: Cache) -> None:
        write_blobs(cache, folder, {path: [ref] for path, ref in self._search_files(index, cache).items()})

    def write_inventory(self, site_dir: Path) -> None:
        urls, file = self.urls, site_dir / inventory.NAME
        lines = self.indexer.use(lambda index, cache: inventory.inventory_lines(index, cache, urls))
        if file.exists():
            file.write_bytes(inventory.extended_inventory(file, lines))
        else:
            file.write_bytes(inventory.inventory(lines, self.site.name, self.repository.commit[:12]))
