"""Gives each non-local declaration its id, from syntax alone.

An id is `FAMILY QUALIFIED-NAME`, then what tells overloads apart, a mark of its kind, and ` @PATH` if it is private.
"""

import numpy as np

from xrefgen.hashing import name_keys, text_key, text_keys
from xrefgen.index.units import MACROS_KEY, ROOT_KEY, ROW
from xrefgen.languages.base import Rules
from xrefgen.model import CLASSES, CONTAINERS, FUNCTIONS, TYPES, Declaration, Flag, Kind, Table

_MARKS = {
    **dict.fromkeys(TYPES, "#"),
    **dict.fromkeys(CONTAINERS, "/"),
    Kind.ALIAS: "=",
    Kind.MACRO: "!",
    Kind.IMPORT: "<",
    Kind.PARAMETER: "?",
}


def name_declarations(declarations: list[Declaration], path: str, rules: Rules) -> tuple[list[str], Table]:
    """The ids, and the rows for lookup. Privacy spreads from each declaration to those inside it."""
    ids = [""] * len(declarations)
    reachable, homes = [], []
    parents = {declaration.parent for declaration in declarations}
    # For each parent: how the ids of its members begin and end, and their home.
    inner = {-1: (f"{rules.family} ", "", ROOT_KEY)}
    private = f" @{path}"
    for number, declaration in enumerate(declarations):
        flags, name, kind = declaration.flags, declaration.name, declaration.kind
        if not name and kind != Kind.MODULE:
            # The parser made it up, in code that it could not read.
            flags = declaration.flags = flags & ~Flag.BY_KEYWORD | Flag.LOCAL
        if flags & Flag.LOCAL and not flags & Flag.BY_KEYWORD:
            continue
        parent = declaration.parent
        while parent not in inner:
            parent = declarations[parent].parent
        prefix, suffix, home = inner[parent]
        if suffix:
            flags = declaration.flags = flags | Flag.PRIVATE
        elif flags & Flag.PRIVATE:
            suffix = private
        within = declaration.within and declaration.within + rules.separator
        overload = declaration.overload or ("()" if kind in FUNCTIONS else "")
        ids[number] = f"{prefix}{within}{name}{overload}{_MARKS.get(kind, '')}{suffix}"
        if number in parents:
            if flags & Flag.TRANSPARENT:
                inner[number] = prefix, suffix, home
            elif kind != Kind.ENUMERATOR or rules.extensions:
                separator = ":" if kind == Kind.MODULE else rules.separator
                inner[number] = f"{prefix}{within}{name}{overload}{separator}", suffix, text_key(ids[number])
        # Lookup finds the declaration inside the owner instead of a definition outside it.
        if not flags & Flag.LOCAL and (not declaration.qualifier or kind in CLASSES or flags & Flag.MEMBER):
            if declaration.qualifier and kind == Kind.METHOD:
                home = text_key(f"{prefix}{declaration.within}#")
            reachable.append(number)
            homes.append(MACROS_KEY if kind == Kind.MACRO else home)
    return ids, _rows(declarations, ids, reachable, homes)


def _rows(declarations: list[Declaration], ids: list[str], numbers: list[int], homes: list[int]) -> Table:
    declarations, ids = [declarations[number] for number in numbers], [ids[number] for number in numbers]
    rows = np.empty(len(numbers), ROW)
    rows["name"], rows["key"] = name_keys([each.name for each in declarations]), text_keys(ids)
    rows["home"], rows["number"] = np.fromiter(homes, np.uint64, len(homes)), numbers
    rows["flags"], rows["kind"] = [each.flags for each in declarations], [each.kind for each in declarations]
    return rows
