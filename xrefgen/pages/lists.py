"""The lists of the symbol index: one for each kind, and a few more. A long one is split by initial."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from xrefgen.hashing import text_key
from xrefgen.model import KIND_NAMES, Kind, Table
from xrefgen.pages.addresses import list_address
from xrefgen.pages.markup import about, choice, choices, counted
from xrefgen.pages.sections import SLICE_ROWS
from xrefgen.pages.usage import IS_CONTAINER, Usage

UNREFERENCED = "unreferenced"
TOP_LEVEL = "top level"
_TITLES = {UNREFERENCED: "Unreferenced symbols", TOP_LEVEL: "Symbols outside any namespace, other than macros"}


class SymbolList(NamedTuple):
    address: str
    title: str
    about: str
    letters: str


def plural_title(kind: str) -> str:
    plural = f"{kind}es" if kind.endswith("s") else f"{kind[:-1]}ies" if kind.endswith("y") else f"{kind}s"
    return plural.capitalize()


def list_members(usage: Usage) -> Iterator[tuple[str, Table]]:
    """The name of each list that is not empty, and its rows of `usage.symbols`."""
    paged, kinds = ~usage.symbols["local"], np.ascontiguousarray(usage.symbols["kind"])
    masks = {name: kinds == kind for kind, name in enumerate(KIND_NAMES)}
    masks[UNREFERENCED] = usage.symbols["unreferenced"]
    if IS_CONTAINER[kinds].any():
        masks[TOP_LEVEL] = (usage.symbols["owner"] == 0) & ~IS_CONTAINER[kinds] & (kinds != Kind.MACRO)
    for name, mask in masks.items():
        if len(members := (mask & paged).nonzero()[0]):
            yield name, members


def plan_lists(usage: Usage, initials: Table) -> tuple[dict[int, SymbolList], Table, Table]:
    """The lists by key, and for each entry, its list's key and its row of `usage.symbols`."""
    lists: dict[int, SymbolList] = {}
    pages, entries = [np.empty(0, np.uint64)], [np.empty(0, np.intp)]
    for name, members in list_members(usage):
        title, total = _TITLES.get(name) or plural_title(name), about(counted(len(members), "symbol"))
        letters = initials[members] if len(members) > 2 * SLICE_ROWS else np.zeros(len(members), np.uint8)
        present = np.bincount(letters).nonzero()[0].tolist()
        addresses = [list_address(name), *(list_address(f"{name} {letter:c}") for letter in present[1:])]
        keys = np.zeros(256, np.uint64)
        for letter, address in zip(present, addresses, strict=True):
            bar = (choice(f"../{to}", chr(at).upper(), at == letter) for at, to in zip(present, addresses, strict=True))
            keys[letter] = key = text_key(address)
            lists[key] = SymbolList(address, title, total, choices("Initials", bar) if len(present) > 1 else "")
        pages.append(keys[letters])
        entries.append(members)
    return lists, np.concatenate(pages), np.concatenate(entries)
