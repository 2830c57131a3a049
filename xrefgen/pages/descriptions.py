"""What pages say of a symbol, from the file that declares it."""

from typing import NamedTuple

import numpy as np

from xrefgen.model import FUNCTIONS, KIND_NAMES, Flag, Kind, Table
from xrefgen.pages.addresses import NAME_HASH_DIGITS, name_addresses, slugs
from xrefgen.pages.columns import member_table, objects
from xrefgen.pages.highlight import Coloured
from xrefgen.pages.markup import ELLIPSIS, escape, escape_all
from xrefgen.pages.page import RECORD_END
from xrefgen.pages.pool import Pool, characters, prefixes, sizes_of, starts_of
from xrefgen.pages.sections import FIELD_END
from xrefgen.pages.sheaf import Sheaf
from xrefgen.pages.shorthand import CODE, ENTRY, LINK, LINK_END, SPAN_END, symbol_links

_SIGNATURE_BYTES = 400
_OF_A_CLASS = member_table({Kind.METHOD, Kind.CONSTRUCTOR, Kind.DESTRUCTOR, Kind.PROPERTY})
_IS_FUNCTION = member_table(FUNCTIONS)
_NOT_IN_TITLES = str.maketrans("", "", RECORD_END + FIELD_END)


class Descriptions(NamedTuple):
    """The pieces of some symbols. An entry or link is the key that it sorts by, FIELD_END, and its HTML."""

    abouts: Table  # The name, qualified name, title, slug, name's hash, kind and signature. Repeats are left empty.
    entries: Table
    entry_keys: Table  # The bytes before the HTML.
    links: Table
    link_keys: Table
    initials: Table  # Of the slugs, in lower case.


def _class_name(name: str, qualified: str, separator: str) -> str:
    owner = qualified.removesuffix(name).removesuffix(separator)
    if owner.endswith(">"):
        owner = owner.partition("<")[0]
    return owner.rpartition(separator)[2]


def _classes(sheaf: Sheaf, numbers: Table) -> list[tuple[str, str]]:
    """For each method, the name of its class and what follows that. Both are empty for anything else."""
    found = [("", "")] * len(numbers)
    methods = _OF_A_CLASS.take(sheaf.symbols["kind"][numbers]).nonzero()[0]
    columns = (
        each.take(numbers[methods]).tolist()
        for each in (sheaf.symbol_names, sheaf.qualified_names, sheaf.file_of_symbol)
    )
    for at, name, qualified, file in zip(methods.tolist(), *columns, strict=True):
        separator = sheaf.files[file].separator
        owner = _class_name(name, qualified, separator)
        found[at] = owner, owner and separator
    return found


def short_names(sheaf: Sheaf, numbers: Table) -> list[str]:
    """That of a method starts with its class."""
    names = sheaf.symbol_names.take(numbers).tolist()
    return [owner + separator + name for (owner, separator), name in zip(_classes(sheaf, numbers), names, strict=True)]


def scope_names(sheaf: Sheaf, scopes: Table) -> Table:
    """How rows name the function or class that they stand in, given some of `Rows.scopes`."""
    names, numbers = np.full(len(scopes), "", object), scopes >> 1
    inside, declaring = (scopes >= 0) & (scopes & 1 == 1), scopes & 1 == 0
    names[declaring] = [owner for owner, _ in _classes(sheaf, numbers[declaring])]
    names[inside] = short_names(sheaf, numbers[inside])
    names[inside.nonzero()[0][_IS_FUNCTION.take(sheaf.symbols["kind"][numbers[inside]])]] += "()"
    return names


def describe(sheaf: Sheaf, numbers: Table, name_keys: Table, coloured: Coloured) -> Descriptions:
    """Of these of the sheaf's symbols."""
    pool, symbols = coloured.pool, sheaf.symbols.take(numbers)
    plain_names, plain_qualified = sheaf.symbol_names.take(numbers).tolist(), sheaf.qualified_names.take(numbers)
    name_texts, qualified_texts = escape_all(plain_names), escape_all(plain_qualified.tolist())
    slug_texts = slugs(plain_names)
    names, qualified, hints = pool.each(name_texts), pool.each(qualified_texts), pool.each(slug_texts)
    name_hashes, kinds = pool.hexadecimals(name_keys, NAME_HASH_DIGITS), pool.each(KIND_NAMES).take(symbols["kind"])
    ends_in_name = np.fromiter(map(str.endswith, qualified_texts, name_texts), np.bool_, len(numbers))
    owner_sizes = (sizes_of(qualified) - sizes_of(names)) * ends_in_name
    owners, is_bare = prefixes(qualified, owner_sizes), ends_in_name & (owner_sizes == 0)

    tags, labels = symbol_links(pool, slug_texts, symbols["key"], name_texts)
    local = (symbols["flags"] & Flag.LOCAL).nonzero()[0]  # A parameter's uses stand on the page of its name.
    tags[local] = pool.join(LINK, name_addresses(pool, hints[local], name_hashes[local]), '">')
    labels[local] = names[local]
    labels = np.where(ends_in_name, labels, qualified)

    heads = _signatures(sheaf, symbols, coloured)
    alike = (sizes_of(heads) == sizes_of(names)).nonzero()[0]
    heads[alike] *= objects(pool.short_strings(heads[alike])) != objects(name_texts)[alike]
    has_head, has_owner = sizes_of(heads) > 0, owner_sizes > 0
    places = pool.by_value(
        sheaf.file_of_symbol[numbers], lambda at: f" <small>{escape(sheaf.files[at].path)}</small></li>"
    )
    lower_names, by_name = _lowered(pool, name_texts), _lowered(pool, qualified_texts)
    lower_owners = prefixes(by_name, (sizes_of(by_name) - sizes_of(lower_names) * ends_in_name).clip(0))
    entries = pool.join(
        *(kinds, " ", lower_names, " ", lower_owners, FIELD_END),
        pool.each([f'{ENTRY}{kind}">' for kind in KIND_NAMES]).take(symbols["kind"]),
        *(tags, pool.piece("<span>") * has_owner, owners, characters(SPAN_END, has_owner), labels),
        *(
            characters(CODE, has_head) | characters(LINK_END, ~has_head),
            heads,
            pool.piece("</code>") * has_head,
            places,
        ),
    )
    facts = names, qualified * ~is_bare, _titles(pool, plain_qualified, qualified_texts), hints, name_hashes, kinds
    return Descriptions(
        pool.join(*(column for fact in facts for column in (fact, FIELD_END)), heads),
        entries,
        sizes_of(kinds) + sizes_of(lower_names) + sizes_of(lower_owners) + len(f"  {FIELD_END}"),
        pool.join(by_name, f"{FIELD_END}<li>", tags, owners, labels, f"{LINK_END}</li>"),
        sizes_of(by_name) + len(FIELD_END),
        pool.data.take(starts_of(hints)) | 0x20,
    )


def _lowered(pool: Pool, texts: list[str]) -> Table:
    return pool.each(list(map(str.lower, texts)))


def _titles(pool: Pool, plain: Table, escaped: list[str]) -> Table:
    """Only those that escaping has changed."""
    changed, titles = (plain != objects(escaped)).nonzero()[0], np.zeros(len(plain), np.int64)
    titles[changed] = pool.each([title.translate(_NOT_IN_TITLES) for title in plain[changed]])
    return titles


def _signatures(sheaf: Sheaf, symbols: Table, coloured: Coloured) -> Table:
    starts, ends, is_cut = sheaf.heads(symbols, _SIGNATURE_BYTES)
    heads = coloured.pool.squeezed(coloured.cut(starts, ends))
    heads[is_cut] = coloured.pool.join(heads[is_cut], ELLIPSIS)
    return heads
