"""Finds symbols by the names that people write."""

import re
from collections import defaultdict
from collections.abc import Iterator
from difflib import get_close_matches

import numpy as np

from xrefgen.hashing import name_key
from xrefgen.index.reader import Index
from xrefgen.index.records import Symbol
from xrefgen.model import Flag, Table
from xrefgen.pages.columns import firsts

_NEAR_MATCHES = 5
_SEPARATOR = re.compile(r"::|\.")
_OPERATOR = re.compile(r"\boperator\b(?!::|\.\w)")


def split_name(name: str) -> list[str]:
    """At `::` or `.`. The first part is empty where the name starts at the top, as in `::open`."""
    operator = _OPERATOR.search(name)
    start = operator.start() if operator else len(name)
    parts = _SEPARATOR.split(name[:start])
    parts[-1] += name[start:]
    return parts


def find_symbols(index: Index, name: str) -> list[Symbol]:
    """Those whose qualified name ends so, in order of that name."""
    parts = split_name(name)
    # A name may itself hold a dot, as that of a test case does.
    spellings = {".".join(parts[first:]) for first in range(len(parts))[-2:]}
    bearers = [symbol for spelling in spellings for symbol in _bearers(index, spelling)]
    found = [symbol for symbol in bearers if ["", *split_name(symbol.qualified_name)][-len(parts) :] == parts]
    return sorted(found, key=lambda symbol: (symbol.qualified_name, symbol.id))


def near_matches(index: Index, name: str) -> list[str]:
    """Qualified names to suggest for one that was not found."""
    parts = split_name(name)
    names = {symbol.qualified_name for symbol in _bearers(index, parts[-1])}
    if names:
        return get_close_matches(name, sorted(names), _NEAR_MATCHES, cutoff=0)
    owners = [symbol.key for symbol in find_symbols(index, "::".join(parts[:-1]))] if len(parts) > 1 else []
    sites = _main_sites(index)
    if owners:
        sites = sites.compress(np.isin(sites["owner"], np.array(owners, np.uint64)))
    bearers = defaultdict(list)
    for symbol in _symbols_at(index, sites):
        if abs(len(symbol.name) - len(parts[-1])) <= len(parts[-1]) // 2:
            bearers[symbol.name.lower()].append(symbol.qualified_name)
    close = get_close_matches(parts[-1].lower(), sorted(bearers), _NEAR_MATCHES, cutoff=0.7)
    return [qualified for near in close for qualified in sorted(set(bearers[near]))][:_NEAR_MATCHES]


def _main_sites(index: Index) -> Table:
    return index.sites.compress(firsts(index.site_keys))


def _bearers(index: Index, name: str) -> list[Symbol]:
    keys = index.site_keys[index.sites["name"] == np.uint64(name_key(name))]
    return list(_symbols_at(index, index.main_sites(keys[firsts(keys)])))


def _symbols_at(index: Index, sites: Table) -> Iterator[Symbol]:
    sites = sites.compress(sites["flags"] & Flag.LOCAL == 0)
    loaded, symbols = -1, []
    for file, number in sorted(zip(sites["file"].tolist(), sites["number"].tolist(), strict=True)):
        if file != loaded:
            loaded, symbols = file, index.symbols(file)
        yield symbols[number]
