"""What stands above the sections of each page, from the facts among its fragments."""

from typing import NamedTuple

import numpy as np

from xrefgen.model import Table
from xrefgen.pages.addresses import (
    NAME_HASH_DIGITS,
    SYMBOL_INDEX,
    candidates_address,
    name_address,
    name_addresses,
    slugs,
    symbol_addresses,
)
from xrefgen.pages.lists import SymbolList
from xrefgen.pages.markup import ABOUT, DOT, about, crumbs, escape_all, link
from xrefgen.pages.page import RECORD_END
from xrefgen.pages.pool import Column, Pool, ends_of, pieces_between, starts_of
from xrefgen.pages.sections import FIELD_END, Section
from xrefgen.pages.symbols.blocks import spelling
from xrefgen.pages.templates import Templates

CRUMBS = crumbs("../", [link(f"../{SYMBOL_INDEX}", "Symbols")])
_NAME_ABOUT = about("Every symbol of this name, and the uses that no symbol's page holds")


class Heads(NamedTuple):
    """Those of the pages that share a template."""

    template: str
    pages: Table
    addresses: Table
    titles: Table  # As plain text.
    slots: dict[str, Column]


def find_heads(
    pool: Pool,
    templates: Templates,
    keys: Table,
    sections: Table,
    lists: dict[int, SymbolList],
    mentions: dict[int, str],
) -> list[Heads]:
    """`sections` has the piece of each section of each page."""
    is_symbol, is_name = sections[Section.ABOUT] != 0, sections[Section.NAME] != 0
    is_list = np.isin(keys, np.array(list(lists), np.uint64))
    symbols, names, listing = is_symbol.nonzero()[0], (is_name & ~is_symbol).nonzero()[0], is_list.nonzero()[0]
    sets = (~(is_symbol | is_name | is_list)).nonzero()[0]
    found = []
    if len(symbols):
        found.append(_of_symbols(pool, templates, symbols, keys[symbols], sections.take(symbols, 1)))
        if mentions:
            found[-1].slots["mentions"] = pool.each([mentions.get(key, "") for key in keys[symbols].tolist()])
    if len(names):
        found.append(_of_names(pool, templates, names, keys[names], sections[Section.NAME, names]))
    if len(listing):
        found.append(_of_lists(pool, listing, [lists[key] for key in keys[listing].tolist()]))
    if len(sets):
        found.append(_of_candidates(pool, templates, sets, keys[sets].tolist(), sections[Section.NAMESAKES, sets]))
    for each in found:
        each.slots["crumbs"] = CRUMBS
    return found


def _of_symbols(pool: Pool, templates: Templates, pages: Table, keys: Table, sections: Table) -> Heads:
    names, qualified, titles, hints, name_hashes, kinds, signatures = pool.fields(sections[Section.ABOUT], FIELD_END)
    qualified = np.where(qualified, qualified, names)
    has_namesakes, namesakes = sections[Section.NAMESAKES] != 0, np.zeros(len(pages), np.int64)
    shared = name_addresses(pool, hints[has_namesakes], name_hashes[has_namesakes])
    namesakes[has_namesakes] = pool.join(f'{DOT}<a href="../', shared, '" class="xr-name">Everything of this name</a>')
    has_owner, owners = sections[Section.OWNER] != 0, np.zeros(len(pages), np.int64)
    if has_owner.any():
        items = pool.fields(sections[Section.OWNER][has_owner], FIELD_END)[1]
        owners[has_owner] = pool.join(
            " in ", pieces_between(starts_of(items) + len("<li>"), ends_of(items) - len("</li>"))
        )
    unused = pool.piece(f"{DOT}no direct references") * (sections[Section.REFERENCES] == 0)
    blocks = pool.join('<pre class="xr-signature highlight nohighlight"><code>', signatures, "</code></pre>")
    slots: dict[str, Column] = {
        "title": templates.codes(pool, qualified),
        "about": pool.join(f'{ABOUT}<span class="xr-kind">', kinds, "</span>", owners, unused, namesakes, "</p>"),
        "signature": blocks * (starts_of(signatures) < ends_of(signatures)),
        "doc": sections[Section.DOC],
    }
    return Heads("symbol", pages, symbol_addresses(pool, hints, keys), np.where(titles, titles, qualified), slots)


def _of_names(pool: Pool, templates: Templates, pages: Table, keys: Table, spellings: Table) -> Heads:
    names = list(map(spelling, pool.short_strings(spellings)))
    addresses = name_addresses(pool, pool.each(slugs(names)), pool.hexadecimals(keys, NAME_HASH_DIGITS))
    slots: dict[str, Column] = {"title": templates.codes(pool, pool.each(escape_all(names))), "about": _NAME_ABOUT}
    return Heads("name", pages, addresses, _plain(pool, names), slots)


def _of_lists(pool: Pool, pages: Table, lists: list[SymbolList]) -> Heads:
    titles = pool.each([each.title for each in lists])
    slots: dict[str, Column] = {
        "title": titles,
        "about": pool.each([each.about for each in lists]),
        "letters": pool.each([each.letters for each in lists]),
    }
    return Heads("list", pages, pool.each([each.address for each in lists]), titles, slots)


def _of_candidates(pool: Pool, templates: Templates, pages: Table, keys: list[int], namesakes: Table) -> Heads:
    sets = [sorted(map(spelling, filter(None, names.split("\0")))) for names in pool.strings(namesakes)]
    uses = [", ".join(link(f"../{name_address(name)}#xr-possible", name) for name in names) for names in sets]
    slots: dict[str, Column] = {
        "title": pool.each([f"Candidates for {', '.join(map(templates.code, names))}" for names in sets]),
        "about": pool.each([about(f"All possible references to {links}") for links in uses]),
    }
    titles = [f"Candidates for {', '.join(names)}" for names in sets]
    return Heads("candidates", pages, pool.each(list(map(candidates_address, keys))), _plain(pool, titles), slots)


def _plain(pool: Pool, titles: list[str]) -> Table:
    return pool.each([title.replace(RECORD_END, "") for title in titles])
