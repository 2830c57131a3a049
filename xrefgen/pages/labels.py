"""The short names by which rows and outlines call a symbol."""

import numpy as np

from xrefgen.model import FUNCTIONS, Kind, Table
from xrefgen.pages.columns import member_table
from xrefgen.pages.sheaf import Sheaf

_OF_A_CLASS = member_table({Kind.METHOD, Kind.CONSTRUCTOR, Kind.DESTRUCTOR, Kind.PROPERTY})
_IS_FUNCTION = member_table(FUNCTIONS)


def short_names(sheaf: Sheaf, numbers: Table) -> list[str]:
    """That of a method starts with its class."""
    names = sheaf.symbol_names.take(numbers).tolist()
    return [owner + separator + name for (owner, separator), name in zip(_classes(sheaf, numbers), names, strict=True)]


def scope_names(sheaf: Sheaf, scopes: Table) -> Table:
    """How rows name the function or class that they stand in, given some of `Rows.scopes`."""
    names, numbers = np.full(len(scopes), "", object), scopes >> 1
    declaring, inside = scopes & 1 == 0, ((scopes >= 0) & (scopes & 1 == 1)).nonzero()[0]
    names[declaring] = [owner for owner, _ in _classes(sheaf, numbers[declaring])]
    names[inside] = short_names(sheaf, numbers[inside])
    names[inside[_IS_FUNCTION.take(sheaf.symbols["kind"][numbers[inside]])]] += "()"
    return names


def _classes(sheaf: Sheaf, numbers: Table) -> list[tuple[str, str]]:
    """For each method, the name of its class and what follows that. Both are empty for anything else."""
    found = [("", "")] * len(numbers)
    places = _OF_A_CLASS.take(sheaf.symbols["kind"][numbers]).nonzero()[0]
    columns = sheaf.symbol_names, sheaf.qualified_names, sheaf.file_of_symbol
    methods = (column.take(numbers[places]).tolist() for column in columns)
    for at, name, qualified, file in zip(places.tolist(), *methods, strict=True):
        separator = sheaf.files[file].separator
        owner = qualified.removesuffix(name).removesuffix(separator)
        owner = (owner.partition("<")[0] if owner.endswith(">") else owner).rpartition(separator)[2]
        found[at] = owner, owner and separator
    return found
