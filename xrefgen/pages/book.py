"""All the pages of an index: rendered together through the cache, or one at a time on request."""

import re
from collections.abc import Mapping, Sequence
from concurrent.futures import wait
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from xrefgen.cache.stages import Cache, Job, Refs
from xrefgen.cache.store import Ref
from xrefgen.cache.version import code_stamp
from xrefgen.hashing import stamp, text_key
from xrefgen.index.reader import Index, IndexedFile
from xrefgen.pages.addresses import DEFAULT_PREFIX, OVERVIEW, ROOT_FOLDER, SYMBOL_INDEX, way_up
from xrefgen.pages.atlas import atlas_of
from xrefgen.pages.chunks import Pack, address_hash, pack_addresses, pack_each, unpack
from xrefgen.pages.context import Context
from xrefgen.pages.embedding import embed_references, embed_source
from xrefgen.pages.markup import escape
from xrefgen.pages.overview import Totals, count_totals, tree_pages
from xrefgen.pages.page import Page, expanded
from xrefgen.pages.sheaf import SHEAF_BYTES
from xrefgen.pages.source import pack_sources, source_pages
from xrefgen.pages.symbols.assembly import Order, pages_of
from xrefgen.pages.symbols.blocks import in_reading_order
from xrefgen.pages.symbols.buckets import bucket_bits, plan_buckets, render_buckets
from xrefgen.pages.symbols.fragments import file_fragments
from xrefgen.pages.symbols.placement import Placements
from xrefgen.pages.templates import Templates, read_templates
from xrefgen.pages.usage import Usage, load_usage
from xrefgen.workers.background import in_background

_ROWS_STAGE = "References"
_CONTINUATION = re.compile(r"~([a-z]+-)?\d{1,8}\.html$")


class Mention(NamedTuple):
    title: str
    url: str  # Of a prose page, from the site's root.


@dataclass(frozen=True)
class PageOptions:
    prefix: str = DEFAULT_PREFIX
    templates: Path | None = None


class Book:
    """Does no work until asked. It is valid until the session next runs."""

    def __init__(self, index: Index, cache: Cache, options: PageOptions | None = None) -> None:
        self.index, self.cache, self.options = index, cache, options or PageOptions()
        self.templates = Templates(read_templates(self.options.templates))
        self._mentions: dict[int, str] = {}
        self._packs: dict[bool, list[Pack]] = {}

    @cached_property
    def usage(self) -> Usage:
        return load_usage(self.index, self.cache)

    @cached_property
    def totals(self) -> Totals:
        return count_totals(self.index, self.usage)

    @cached_property
    def bits(self) -> int:
        return bucket_bits(len(self.usage.keys))

    def mention(self, mentions: Mapping[int, Sequence[Mention]]) -> None:
        """Says which prose pages mention each symbol."""
        root = "../" + way_up(f"{self.options.prefix}/")
        rendered = {key: _mention_list(pages, root) for key, pages in mentions.items() if pages}
        if rendered != self._mentions:
            self._mentions, self._packs = rendered, {}

    def packs(self, *, markdown: bool = False) -> list[Pack]:
        """Every page, as HTML or as Markdown. Only what has changed since the last build is rendered."""
        if markdown not in self._packs:
            context = replace(self._context, templates=replace(self.templates, markdown=markdown))
            self._packs[markdown] = [Pack.of(self.index.store, refs) for refs in self._render(context)]
        return self._packs[markdown]

    def scripts(self, *, markdown: bool = False) -> list[Ref]:
        return [script for pack in self.packs(markdown=markdown) for script in pack.scripts]

    def addresses(self) -> list[str]:
        return sorted(address for pack in self.packs() for address in pack_addresses(self.index.store, pack))

    def page(self, address: str) -> Page | None:
        """With its body as HTML, spelled out."""
        if address in (OVERVIEW, ROOT_FOLDER, SYMBOL_INDEX) or address.startswith("folder/"):
            return self._tree_page(address)
        page = next((page for page in self._around(address) if page.address == address), None)
        return page and expanded(page)

    def pages_by_hash(self, prefix: int, bits: int) -> list[Page]:
        """The symbol, name and list pages whose keys start with these bits."""
        placements = self._placements
        placed = in_reading_order(placements.of_pages(prefix, bits))
        return pages_of(self._context, Order(placed, placements.segments, placements.lists, self._mentions))

    def embed_source(self, key: int) -> str:
        return embed_source(self._context, key)

    def embed_references(self, key: int) -> str:
        return embed_references(self._context, self._placements.of_pages(key, 64), self._placements.segments)

    def _around(self, address: str) -> Sequence[Page]:
        """The pages that are rendered together with this one."""
        first = _CONTINUATION.sub(".html", address)
        if hashed := address_hash(first):
            return self.pages_by_hash(int(hashed, 16), 4 * len(hashed))
        if first.startswith("list/"):
            return self.pages_by_hash(text_key(first), 64)
        if first in (sources := atlas_of(self._context.index).sources):
            return list(next(source_pages(self._context, [sources.index(first)])))
        return []

    def _tree_page(self, address: str) -> Page | None:
        pack = Pack.of(self.index.store, self._render_tree(self._context))
        if address not in pack.summary.keys:
            return None
        return next(unpack(self.index.store, pack.scripts[pack.summary.keys.index(address)]))

    @cached_property
    def _version(self) -> int:
        return stamp(code_stamp("pages"), self.templates.texts)

    @cached_property
    def _context(self) -> Context:
        return Context(self.index.handle, self.usage.refs, self.templates)

    @cached_property
    def _fragments(self) -> list[Refs]:
        version, stamps = code_stamp("pages"), self.usage.stamps["rows"].tolist()
        jobs = [_file_job(number, file, version, stamps[number]) for number, file in enumerate(self.index.files)]
        return self.cache.run_jointly(_ROWS_STAGE, partial(file_fragments, self._context), jobs, SHEAF_BYTES)

    @cached_property
    def _placements(self) -> Placements:
        return Placements(self.index, self.usage, self._fragments)

    def _render(self, context: Context) -> list[Refs]:
        """The workers render the sources while this process places the fragments."""
        symbols = in_background(partial(self._render_symbols, context))
        self.cache.workers.await_stage(_ROWS_STAGE, symbols)
        try:
            sources = self._render_sources(context)
        except Exception:
            wait([symbols])  # The cache may be cleared next.
            raise
        return [*sources, *symbols.result()]

    def _render_symbols(self, context: Context) -> list[Refs]:
        stage, placements = _stage("Symbol pages", context), Placements(self.index, self.usage, self._fragments)
        plan = plan_buckets(self.cache, stage, self._version, placements, self._mentions, self.bits)
        return [self._render_tree(context), *render_buckets(self.cache, context, plan)]

    def _render_sources(self, context: Context) -> list[Refs]:
        atlas, stamps = atlas_of(self.index), self.usage.stamps["links"].tolist()
        # An include links to a file, whose address changes when a name that differs only by case comes or goes.
        version = stamp(self._version, atlas.paths.clashes)
        jobs = [_file_job(number, file, version, stamps[number]) for number, file in enumerate(self.index.files)]
        return self.cache.run_jointly(
            _stage("Source pages", context), partial(pack_sources, context), jobs, SHEAF_BYTES
        )

    def _render_tree(self, context: Context) -> Refs:
        version = stamp(self._version, self.index.handle.manifest.checksum)
        return self.cache.once(_stage("Folder pages", context), version, lambda: pack_each(tree_pages(context)))


def _stage(name: str, context: Context) -> str:
    return f"{name} as Markdown" if context.templates.markdown else name


def _file_job(number: int, file: IndexedFile, *depends_on: object) -> Job:
    blobs = [ref.checksum for ref in (file.text, file.spans, file.links, file.symbols)]
    facts = (file.path, file.language, file.separator, file.resolver, file.problem)
    return Job(file.path, stamp(blobs, facts, depends_on), number, file.text.size + file.links.size + 1)


def _mention_list(pages: Sequence[Mention], root: str) -> str:
    links = "".join(
        f'<li><a href="{escape(root + page.url)}" data-prose>{escape(page.title)}</a></li>\n'
        for page in sorted(set(pages))
    )
    opening = f'<div class="xr-section" id="xr-mentions" data-count="{len(set(pages))}">'
    return f'{opening}<ul class="xr-links">{links}</ul></div>'
