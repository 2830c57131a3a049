"""Which macros apply at a point of a file: its own so far, and those of the tree's headers."""

import re
from contextlib import suppress

from xrefgen.languages.base import Survey
from xrefgen.languages.c.expansion import Piece, TooLongError, expand_table, pieces
from xrefgen.languages.c.macros import CONSTANT, TABLE, Lookup, Macro, Shape, classify, read_macro, surveyed_macros

_UNDEFINED = re.compile(rb"#[ \t]*undef[ \t]+(\w+)")
_USES_NAMES = (b"case", b"if", b"return", b".", b"{", b'"')


class _Answers(dict[bytes, Macro | None]):
    """What a lookup gave for each name that it was asked about."""

    def __init__(self, find: Lookup) -> None:
        self.find = find

    def __missing__(self, name: bytes) -> Macro | None:
        found = self[name] = self.find(name)
        return found


class VisibleMacros:
    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self.defined: dict[bytes, Macro] = {}
        self._surveyed = _Answers(surveyed_macros(survey).get)
        self._tables: set[str] = set()

    def lookup(self, name: bytes) -> Macro | None:
        return self.defined.get(name) or self._surveyed[name]

    def consulted(self) -> set[str]:
        """The survey's entries that were asked for."""
        names = {name.decode(errors="replace") for name in self._surveyed}
        return names.union(self._tables, *(macro.consulted for macro in self._surveyed.values() if macro))

    def define_constants(self, names: list[bytes]) -> None:
        for name in names:
            self._add(name, CONSTANT)

    def define(self, head: re.Match[bytes], written: bytes, end: int) -> None:
        definition = written[head.end(1) : end].replace(b"\\\n", b"  ")
        macro = classify(read_macro(b" " * (head[2] is None) + b" ".join(definition.split())), self.lookup)
        if macro.shape == Shape.STRUCTURE:
            macro = macro._replace(
                pieces=[piece for piece in pieces(written[head.end() : end], head.end()) if piece[0] != b"\\"]
            )
        self._add(head[1], macro)

    def _add(self, name: bytes, macro: Macro) -> None:
        earlier = self.defined.get(name)
        # The arms of an `#if` may give several.
        if earlier is None or macro.shape > earlier.shape or macro.shape == Shape.STRUCTURE:
            self.defined[name] = macro

    def include_table(self, name: str) -> list[Piece] | None:
        """What including a file of that name gives, if it is an X-macro table whose rows declare something."""
        self._tables.add(TABLE + name)
        tables = self.survey.get(TABLE + name, ())
        if len(tables) != 1:
            return None
        table, expanded = tables[0].encode("latin-1"), None
        rows = [macro for row, macro in self.defined.items() if macro.parameters and row + b"(" in table]
        if any(macro.shape == Shape.STRUCTURE and not macro.body.startswith(_USES_NAMES) for macro in rows):
            with suppress(TooLongError):
                expanded = expand_table(table, self.defined, self._surveyed.__getitem__)
        for undefined in _UNDEFINED.findall(table):
            self.defined.pop(undefined, None)
        return expanded
