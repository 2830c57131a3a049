"""The first stage: everything that each file adds to the pages of symbols and names, as fragments of HTML."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from xrefgen.hashing import checksum, mix
from xrefgen.index.tables import stable_order
from xrefgen.model import Flag, Link, Role, Table
from xrefgen.pages.columns import distinct, firsts, member_table, objects
from xrefgen.pages.context import Context
from xrefgen.pages.highlight import Coloured, clear_of
from xrefgen.pages.hits import are_local
from xrefgen.pages.markup import escape, escape_all
from xrefgen.pages.origin import origin
from xrefgen.pages.pool import Pool
from xrefgen.pages.sections import CALL, FRAGMENT, Section
from xrefgen.pages.sheaf import DECLARES, Sheaf
from xrefgen.pages.symbols.comments import doc_comments
from xrefgen.pages.symbols.descriptions import Descriptions
from xrefgen.pages.symbols.lending import lent_occurrences
from xrefgen.pages.symbols.rows import render_rows
from xrefgen.pages.usage import IS_CONTAINER

_NAME_SECTIONS = np.full(256, Section.LOCALS, np.uint8)
_NAME_SECTIONS[[Link.OUTSIDE, Link.POSSIBLE, Link.SPELLING]] = Section.OUTSIDE, Section.POSSIBLE, Section.SPELLED
_FOR_OTHER_PAGES = member_table({Section.SYMBOLS, Section.CALLERS})


def file_fragments(context: Context, files: Sequence[int]) -> Iterator[list[bytes]]:
    """For each file: its table of fragments, their HTML, and its calls."""
    return _Fragments(context, Sheaf(context.index, files)).blobs()


class _Fragments:
    def __init__(self, context: Context, sheaf: Sheaf) -> None:
        self.context, self.sheaf, self.pool = context, sheaf, Pool()
        starts, ends, tokens = sheaf.spans
        spelled = ~sheaf.occurrences["implicit"]
        clear = clear_of(starts, ends, sheaf.occurrences["start"][spelled], sheaf.occurrences["end"][spelled])
        self.coloured = Coloured(self.pool, sheaf.text, starts[clear], ends[clear], tokens[clear])
        # Until the fragments are in order, `offset` holds the piece of each, and `checksum` the rank of an entry.
        self.tables: list[Table] = []

    def blobs(self) -> Iterator[list[bytes]]:
        self._add_descriptions()
        self._add_docs()
        hits = self.sheaf.hits()
        if len(hits):
            self._add_rows(hits)
        table = self._in_order(np.frombuffer(b"".join([table.data for table in self.tables]), FRAGMENT))
        edges, files = self.pool.chain(table["offset"]), np.arange(len(self.sheaf.files) + 1)
        first_fragments = table["file"].searchsorted(files)
        table["size"], table["offset"] = np.diff(edges), edges[:-1] - edges[first_fragments][table["file"]]
        table["file"] = 0
        calls, callers_files = self._calls(hits)
        extents = pairwise(first_fragments.tolist()), pairwise(callers_files.searchsorted(files).tolist())
        for (first, last), (first_call, last_call) in zip(*extents, strict=True):
            html = self.pool.data[edges[first] : edges[last]].tobytes()
            own, ends = table[first:last], (edges[first : last + 1] - edges[first]).tolist()
            own["checksum"] = np.array([checksum(html[start:end]) for start, end in pairwise(ends)], np.uint64)
            yield [own.tobytes(), html, calls[first_call:last_call].tobytes()]

    def _in_order(self, table: Table) -> Table:
        """So that a job for neighbouring pages reads one run of each file's HTML."""
        lent = _FOR_OTHER_PAGES.take(table["section"])
        order = stable_order(np.where(lent, table["checksum"], table["page"]))
        groups = (table["file"] * 2 + lent)[order]
        order = order[groups.astype(np.min_scalar_type(2 * len(self.sheaf.files))).argsort(kind="stable")]
        ordered: Table = table.take(order)
        return ordered

    def _add(self, pieces: Table, files: Table, pages: Table, section: Table | int, **columns: Table | int) -> None:
        table = np.zeros(len(pages), FRAGMENT)
        for name, column in (columns | {"offset": pieces, "file": files, "page": pages, "section": section}).items():
            table[name] = column
        self.tables.append(table)

    def _add_descriptions(self) -> None:
        """Of the symbols whose main site is here."""
        sheaf, usage = self.sheaf, self.context.usage
        sites, files = usage.symbols.take(usage.find(sheaf.keys)), sheaf.file_of_symbol
        numbers = np.arange(len(sites)) - sheaf.first_symbols[files]
        main = ((sites["file"] == sheaf.numbers[files]) & (sites["number"] == numbers)).nonzero()[0]
        names = sites["name"][main]
        described = Descriptions(sheaf, main, names, self.coloured)
        places = files[main], sheaf.keys[main]
        (entries, entry_keys), (links, link_keys) = described.entries(), described.links()
        self._add(described.abouts(), *places, Section.ABOUT)
        # A list wants the entries of one initial, and the pages of names want those of neighbouring keys.
        initials = described.initials()
        ranks = initials.astype(np.uint64) << 56 | names >> 8
        self._add(entries, *places, Section.SYMBOLS, rows=1, count=entry_keys, tag=initials, checksum=ranks)
        self._add(links, *places, Section.CALLERS, rows=1, count=link_keys)

    def _add_docs(self) -> None:
        sheaf, symbols = self.sheaf, self.sheaf.symbols
        has_page = symbols["flags"] & Flag.LOCAL == 0
        # A comment above one of a namespace's many blocks is about what follows in that file.
        wanted = has_page & ~IS_CONTAINER.take(symbols["kind"])
        docs = doc_comments(sheaf.lines, sheaf.spans, symbols["start"], symbols["end"], wanted)
        docs |= {number: doc for number, doc in sheaf.docs.items() if has_page[number]}
        numbers = np.array(sorted(docs), np.intp)
        texts = self.pool.each([escape(docs[number]) for number in numbers.tolist()])
        pieces = self.pool.join('<div class="xr-doc">', texts, "</div>")
        self._add(pieces, sheaf.file_of_symbol[numbers], sheaf.keys[numbers], Section.DOC)

    def _add_rows(self, hits: Table) -> None:
        sheaf, files = self.sheaf, self.sheaf.files_of(hits)
        nameless = ((hits["link"] != Link.SYMBOL) | are_local(hits)).nonzero()[0]
        names, homes = hits["name"][nameless], np.full(len(sheaf.names), -1)
        homes[names] = files[nameless]
        used = (homes >= 0).nonzero()[0]
        spellings = self.pool.each(escape_all(objects(sheaf.names)[used].tolist()))
        self._add(spellings, homes[used], sheaf.name_keys[used], Section.NAME)

        lent, lent_sections = lent_occurrences(sheaf.index, self.context.usage, sheaf.text, hits)
        numbers = np.concatenate((np.arange(len(hits)), lent))
        pages = hits["target"][numbers]
        pages[nameless] = sheaf.name_keys.take(names)
        own = np.where(DECLARES.take(hits["role"]), Section.DEFINITIONS, Section.REFERENCES)
        sections = np.concatenate((own, lent_sections))
        sections[nameless] = _NAME_SECTIONS.take(hits["link"][nameless])

        lists = pages + sections.view(np.uint64)
        order = stable_order(lists)
        numbers = numbers[order]
        files = files[numbers]
        made = render_rows(sheaf, self.coloured, hits.take(numbers), firsts(lists[order], files))
        first, files = order[made.first_hits], files[made.first_hits]
        origins = np.array([origin(file.path, text) for file, text in zip(sheaf.files, sheaf.texts, strict=True)])
        self._add(
            made.pieces, files, pages[first], sections[first], rows=made.rows, count=made.counts, tag=origins[files]
        )

    def _calls(self, hits: Table) -> tuple[Table, Table]:
        """The distinct ones of each file, and that file."""
        hits = hits.compress((hits["role"] == Role.CALL) & (hits["link"] == Link.SYMBOL) & (hits["scope"] >= 0))
        callers, files = self.sheaf.keys[hits["scope"]], self.sheaf.files_of(hits)
        examples = distinct(mix(callers, hits["target"]) + files.astype(np.uint64))[0]
        examples = examples[files[examples].argsort(kind="stable")]
        calls = np.empty(len(examples), CALL)
        calls["caller"], calls["callee"] = callers[examples], hits["target"][examples]
        return calls, files[examples]
