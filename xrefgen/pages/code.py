"""The text of files as HTML, with every identifier linked."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from xrefgen.index.records import FileLink
from xrefgen.model import Link, Role, Table
from xrefgen.pages.addresses import (
    HASH_DIGITS,
    NAME_HASH_DIGITS,
    candidates_address,
    name_address,
    name_addresses,
    part_address,
    slugs,
    symbol_addresses,
)
from xrefgen.pages.atlas import atlas_of
from xrefgen.pages.columns import distinct, objects
from xrefgen.pages.highlight import SPAN_TAGS, Escaped, clear_of
from xrefgen.pages.lines import Lines
from xrefgen.pages.pool import Pool, starts_of
from xrefgen.pages.sheaf import DECLARES, Sheaf
from xrefgen.pages.shorthand import ANCHOR, CLASS, LINK, LINK_END, LOCAL_ID, NAME, SPAN_END, SYMBOL_ID
from xrefgen.pages.usage import IS_CONTAINER, Usage

# A namespace, a symbol with several definitions, a definition, an unreferenced one, and a parameter.
_CLASSES = ("", f"{CLASS}p", f"{CLASS}d", f"{CLASS}d u", f"{CLASS}l")
_PARAMETER = len(_CLASSES) - 1


def linked_code(sheaf: Sheaf, usage: Usage, own_page: bool = True) -> Lines:
    """No tag spans a line end. On a file's `own_page`, a link within the file is just an anchor."""
    pool = Pool()
    linker = _Linker(sheaf, usage, pool, own_page)
    rows = _spelled(sheaf.occurrences)
    words = sheaf.occurrences.take(rows)
    tagged = words["start"].astype(np.intp), words["end"].astype(np.intp), linker.word_tags(words, rows)
    if imports := dict(sorted(dict(linker.imports()).items())):
        import_ends, tags = zip(*imports.values(), strict=True)
        tagged = _with_clear(*tagged, np.array(list(imports)), np.array(import_ends), pool.each(tags))
    span_starts, span_ends, tokens = sheaf.spans
    last_link, span_tags = pool.size, pool.each(SPAN_TAGS)
    starts, ends, openings = _with_clear(*tagged, span_starts, span_ends, span_tags.take(tokens))
    extents, starts, ends = sheaf.lines.split(starts, ends)
    openings = openings[extents]
    closings = np.where(starts_of(openings) < last_link, ord(LINK_END), ord(SPAN_END)).astype(np.uint8)
    html = Escaped(pool, sheaf.lines.text).wrap(starts, ends, openings, closings)
    return Lines(pool.data[html].tobytes())


def _spelled(occurrences: Table) -> Table:
    """The rows that have text of their own to link."""
    starts, ends = occurrences["start"], occurrences["end"]
    spelled = starts < ends
    spelled[1:] &= starts[1:] >= np.maximum.accumulate(ends)[:-1]
    return spelled.nonzero()[0]


def _with_clear(
    starts: Table, ends: Table, tags: Table, more_starts: Table, more_ends: Table, more_tags: Table
) -> tuple[Table, Table, Table]:
    """Adds those of the further extents that overlap none of the first."""
    clear = clear_of(more_starts, more_ends, starts, ends)
    starts = np.concatenate((starts, more_starts[clear]))
    order = starts.argsort(kind="stable")
    return (
        starts[order],
        np.concatenate((ends, more_ends[clear]))[order],
        np.concatenate((tags, more_tags[clear]))[order],
    )


class _Linker:
    def __init__(self, sheaf: Sheaf, usage: Usage, pool: Pool, own_page: bool) -> None:
        self.sheaf, self.usage, self.pool, self.index = sheaf, usage, pool, sheaf.index
        self.atlas, self.names = atlas_of(sheaf.index), objects(sheaf.names)
        is_whole = np.array([file.lines for file in sheaf.files]) <= self.atlas.part_lines[sheaf.numbers]
        self.anchors_suffice = is_whole & own_page

    def imports(self) -> Iterator[tuple[int, tuple[int, str]]]:
        """The start, end and tag of each include or import that leads to a page."""
        for links, first in zip(self.sheaf.links, self.sheaf.first_bytes.tolist(), strict=False):
            for link in links.files:
                if link.start < link.end and (address := self._file_address(link)):
                    yield first + link.start, (first + link.end, f'{LINK}{address}{CLASS}i">')

    def _file_address(self, link: FileLink) -> str:
        if link.path in self.index.numbers:
            return self.atlas.sources[self.index.numbers[link.path]]
        folder = link.path.removesuffix("/")
        return self.atlas.paths.folder_address(folder) if folder in self.atlas.paths.folders else ""

    def word_tags(self, words: Table, rows: Table) -> Table:
        """Words that are alike share one, which is made once."""
        links, targets = words["link"], words["target"]
        roles = np.where(DECLARES.take(words["role"]), words["role"], Role.READ)
        own_rows = rows - self.sheaf.first_rows.take(self.sheaf.files_of(words))
        roles = np.where(links == Link.LOCAL, targets == own_rows.view(np.uint64), roles)
        # Keys are hashes, so this tells words apart, and leaves them nearly in the order that they are searched in.
        shapes = (words["name"].astype(np.uint64) << 7 | links << 4 | roles) << 28
        examples, numbers = distinct(targets + shapes)
        words, roles = words.take(examples), roles[examples]
        tags = np.empty(len(examples), np.int64)
        is_symbol, is_local = words["link"] == Link.SYMBOL, words["link"] == Link.LOCAL
        is_other = ~(is_symbol | is_local)
        tags[is_symbol] = self._symbol_tags(words.compress(is_symbol), roles[is_symbol])
        tags[is_local] = self._local_tags(words.compress(is_local), roles[is_local])
        tags[is_other] = self._other_tags(words.compress(is_other))
        return tags.take(numbers)

    def _line_links(self, words: Table, files: Table, lines: Table) -> Table:
        """From each word, a link's tag to a line of a file, up to the end of the address."""
        pool, sources, own = self.pool, self.atlas.sources, self.sheaf.files_of(words)
        parts = (lines - 1) // self.atlas.part_lines.take(files) + 1
        examples, numbers = distinct(files.astype(np.intp) << 32 | parts)
        pages = zip(files[examples].tolist(), parts[examples].tolist(), strict=True)
        starts = pool.each([f"{LINK}{part_address(sources[file], part)}#L" for file, part in pages]).take(numbers)
        starts[(files == self.sheaf.numbers.take(own)) & self.anchors_suffice.take(own)] = pool.piece(ANCHOR)
        return pool.join(starts, pool.decimals(lines))

    def _symbol_tags(self, words: Table, roles: Table) -> Table:
        pool, symbols = self.pool, self.usage.symbols.take(self.usage.find(words["target"]))
        # With no definition in the tree, the declaration stands for it.
        defines = (roles == Role.DEFINITION) | (roles == Role.DECLARATION) & ~symbols["defined"]
        spread = IS_CONTAINER.take(symbols["kind"]) & symbols["several"]
        classes = np.where(symbols["local"], _PARAMETER, np.where(defines, 2 + symbols["unreferenced"], ~spread))
        paged = defines | (symbols["several"] & ~symbols["local"])
        starts, direct = np.empty(len(words), np.int64), (~paged).nonzero()[0]
        starts[direct] = self._line_links(words.take(direct), symbols["file"][direct], symbols["line"][direct])
        addresses = self._page_addresses(words.compress(paged), symbols.compress(paged))
        starts[paged] = pool.join(LINK, addresses, pool.each(_CLASSES).take(classes[paged]))
        return pool.join(starts, SYMBOL_ID, pool.hexadecimals(symbols["key"], HASH_DIGITS), '">')

    def _page_addresses(self, words: Table, symbols: Table) -> Table:
        pool, local = self.pool, symbols["local"]
        names, symbols_of = self.names.take(words["name"]).tolist(), cache(self.index.symbol_columns)
        name_keys = self.sheaf.name_keys.take(words["name"])
        for at in ((name_keys != symbols["name"]) & ~local).nonzero()[0].tolist():
            names[at] = symbols_of(int(symbols["file"][at])).names[symbols["number"][at]]
        hints = pool.each(slugs(names))
        addresses = symbol_addresses(pool, hints, symbols["key"])
        addresses[local] = name_addresses(pool, hints[local], pool.hexadecimals(name_keys[local], NAME_HASH_DIGITS))
        return addresses

    def _name_links(self, words: Table) -> Table:
        """For each word, a link's tag to the page of its name, up to its class."""
        names = self.names.take(words["name"]).tolist()
        spelled = np.fromiter(map(str.isidentifier, names), np.bool_, len(names))
        spelled &= np.fromiter(map(len, names), np.intp, len(names)) == words["end"] - words["start"]
        links, unlike = np.full(len(names), self.pool.piece(NAME)), (~spelled).nonzero()[0]
        links[unlike] = self.pool.each([f"{LINK}{name_address(names[at])}{CLASS}" for at in unlike.tolist()])
        return links

    def _local_tags(self, words: Table, declares: Table) -> Table:
        pool, sheaf, rows = self.pool, self.sheaf, words["target"].astype(np.intp)
        files, declaring = sheaf.files_of(words), declares.nonzero()[0]
        lines = sheaf.occurrences["line"][rows + sheaf.first_rows.take(files)] - sheaf.first_lines.take(files)
        starts = self._line_links(words, sheaf.numbers.take(files), lines)
        starts[declaring] = pool.join(self._name_links(words.take(declaring)), "l")
        return pool.join(starts, LOCAL_ID, pool.decimals(rows), '">')

    def _other_tags(self, words: Table) -> Table:
        tags, possible = self.pool.join(self._name_links(words), 'x">'), words["link"] == Link.POSSIBLE
        sets = words["target"][possible].tolist()
        tags[possible] = self.pool.each([f'{LINK}{candidates_address(key)}{CLASS}p">' for key in sets])
        return tags
