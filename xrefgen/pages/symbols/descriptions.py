"""What pages say of a symbol, from the file that declares it."""

import numpy as np

from xrefgen.model import KIND_NAMES, Flag, Table
from xrefgen.pages.addresses import NAME_HASH_DIGITS, name_addresses, slugs
from xrefgen.pages.columns import objects
from xrefgen.pages.highlight import Coloured
from xrefgen.pages.markup import ELLIPSIS, escape, escape_all
from xrefgen.pages.page import RECORD_END
from xrefgen.pages.pool import characters, prefixes, sizes_of, starts_of
from xrefgen.pages.sections import FIELD_END
from xrefgen.pages.sheaf import Sheaf
from xrefgen.pages.shorthand import CODE, ENTRY, LINK, LINK_END, SPAN_END, symbol_links

_SIGNATURE_BYTES = 400
_NOT_IN_TITLES = str.maketrans("", "", RECORD_END + FIELD_END)
_LOWER_CASE_BIT = 0x20


class Descriptions:
    """The pieces of some symbols. An entry or link is the key that it sorts by, FIELD_END, and its HTML."""

    def __init__(self, sheaf: Sheaf, numbers: Table, name_keys: Table, coloured: Coloured) -> None:
        self.sheaf, self.numbers, self.symbols = sheaf, numbers, sheaf.symbols.take(numbers)
        self.pool = pool = coloured.pool
        plain_names = sheaf.symbol_names.take(numbers).tolist()
        names, qualified = escape_all(plain_names), escape_all(sheaf.qualified_names.take(numbers).tolist())
        hints = slugs(plain_names)
        self.names, self.qualified, self.hints = pool.each(names), pool.each(qualified), pool.each(hints)
        self.lower_names, self.lower_qualified = (pool.each(list(map(str.lower, each))) for each in (names, qualified))
        self.name_hashes = pool.hexadecimals(name_keys, NAME_HASH_DIGITS)
        self.kinds = pool.each(KIND_NAMES).take(self.symbols["kind"])
        self.titles, self.heads = self._titles(qualified), self._heads(coloured, names)
        self.ends_in_name = np.fromiter(map(str.endswith, qualified, names), np.bool_, len(numbers))
        self.owners = prefixes(self.qualified, (sizes_of(self.qualified) - sizes_of(self.names)) * self.ends_in_name)

        self.tags, labels = symbol_links(pool, hints, self.symbols["key"], names)
        local = (self.symbols["flags"] & Flag.LOCAL).nonzero()[0]  # A parameter's uses stand on the page of its name.
        self.tags[local] = pool.join(LINK, name_addresses(pool, self.hints[local], self.name_hashes[local]), '">')
        labels[local] = self.names[local]
        self.labels = np.where(self.ends_in_name, labels, self.qualified)

    def abouts(self) -> Table:
        """The fields that `heads` reads. A qualified name or title that says nothing new is left empty."""
        qualified = self.qualified * (~self.ends_in_name | (sizes_of(self.owners) > 0))
        fields = self.names, qualified, self.titles, self.hints, self.name_hashes, self.kinds
        return self.pool.join(*(column for field in fields for column in (field, FIELD_END)), self.heads)

    def entries(self) -> tuple[Table, Table]:
        """With the bytes before the HTML of each."""
        pool, files = self.pool, self.sheaf.files
        owner_sizes = sizes_of(self.lower_qualified) - sizes_of(self.lower_names) * self.ends_in_name
        keys = self.kinds, self.lower_names, prefixes(self.lower_qualified, owner_sizes.clip(0))
        openings = pool.each([f'{ENTRY}{kind}">' for kind in KIND_NAMES]).take(self.symbols["kind"])
        has_owner, has_head = sizes_of(self.owners) > 0, sizes_of(self.heads) > 0
        owner = pool.piece("<span>") * has_owner, self.owners, characters(SPAN_END, has_owner)
        head = (
            characters(CODE, has_head) | characters(LINK_END, ~has_head),
            self.heads,
            pool.piece("</code>") * has_head,
        )
        homes = self.sheaf.file_of_symbol[self.numbers]
        places = pool.by_value(homes, lambda at: f" <small>{escape(files[at].path)}</small></li>")
        key = keys[0], " ", keys[1], " ", keys[2], FIELD_END
        entries = pool.join(*key, openings, self.tags, *owner, self.labels, *head, places)
        return entries, np.sum([sizes_of(part) + 1 for part in keys], 0)

    def links(self) -> tuple[Table, Table]:
        """With the bytes before the HTML of each."""
        key = self.lower_qualified
        links = self.pool.join(key, f"{FIELD_END}<li>", self.tags, self.owners, self.labels, f"{LINK_END}</li>")
        return links, sizes_of(key) + len(FIELD_END)

    def initials(self) -> Table:
        initials: Table = self.pool.data.take(starts_of(self.hints)) | _LOWER_CASE_BIT
        return initials

    def _titles(self, escaped: list[str]) -> Table:
        """The plain form of those qualified names that escaping has changed."""
        plain, titles = self.sheaf.qualified_names.take(self.numbers), np.zeros(len(escaped), np.int64)
        changed = (plain != objects(escaped)).nonzero()[0]
        titles[changed] = self.pool.each([title.translate(_NOT_IN_TITLES) for title in plain[changed]])
        return titles

    def _heads(self, coloured: Coloured, names: list[str]) -> Table:
        """The signatures, but for those that are just the name."""
        starts, ends, is_cut = self.sheaf.heads(self.symbols, _SIGNATURE_BYTES)
        heads = self.pool.squeezed(coloured.cut(starts, ends))
        heads[is_cut] = self.pool.join(heads[is_cut], ELLIPSIS)
        alike = (sizes_of(heads) == sizes_of(self.names)).nonzero()[0]
        heads[alike] *= objects(self.pool.short_strings(heads[alike])) != objects(names)[alike]
        return heads
