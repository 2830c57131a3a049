"""A file's code without directives and runs of spaces, the edits to be made to it, and how it maps to the file."""

from typing import NamedTuple

import numpy as np

from xrefgen.languages.base import Source
from xrefgen.languages.c.conditionals import drop_clashing_arms
from xrefgen.languages.c.expansion import MADE, Piece, pieces
from xrefgen.languages.c.lexical import Lexed
from xrefgen.languages.c.misreadings import misread
from xrefgen.languages.c.positions import preceding
from xrefgen.languages.words import Words
from xrefgen.model import Table

_NOT_ENDS = bytes(set(range(256)) - set(b";{},"))


class Edit(NamedTuple):
    """Replaces a part of the squeezed code. Pieces have offsets in the file, or in `table` where one is named."""

    start: int
    end: int
    pieces: list[Piece]
    table: str = ""


class Squeezed:
    def __init__(self, source: Source, lexed: Lexed, words: Words) -> None:
        self.source, self.words = source, words
        self.written = bytes(lexed.code)
        self.edits: list[Edit] = []
        code = lexed.code
        for directive in lexed.directives:
            code[directive.start : directive.end] = b" " * (directive.end - directive.start)
        # The extents, in the file, whose words the parser will not see, and whether those are sure to be uses.
        self.unparsed = [(*arm, True) for arm in drop_clashing_arms(code, lexed.directives, self.written)]
        data = np.frombuffer((code.replace(b"\\\n", b"  ") if b"\\" in code else code) + b"  ", np.uint8)
        kept = data > 32
        self.is_parsed = kept.take(words.starts)
        kept[1:] |= kept[:-1].copy()
        kept[-1] = True
        self.offsets: Table = kept.nonzero()[0]  # For each byte of the squeezed code, its offset in the file.
        self.code = bytearray(np.maximum(data.take(self.offsets), 32))
        self.starts: Table = self.offsets.searchsorted(words.starts)
        self._reword_misreadings()

    def _reword_misreadings(self) -> None:
        for start, end, replacement in misread(self.code, self.words.numbering):
            if len(replacement) > end - start:
                self.edits.append(Edit(start, end, [(replacement, MADE)]))
            elif replacement:
                self.code[start:end] = replacement.ljust(end - start)
            else:
                self.remove(start, end)

    def hide(self, start: int, end: int, *, sure: bool = True) -> None:
        self.unparsed.append((int(self.offsets[start]), int(self.offsets[end - 1]) + 1, sure))

    def remove(self, start: int, end: int, kept: bytes = b"", *, sure: bool = True) -> int:
        """Returns `end`."""
        self.hide(start, end, sure=sure)
        self.code[start:end] = b" " * (end - start)
        if kept or not sure:
            self.edits.append(Edit(start, end, [(kept, MADE)]))
        if not kept and not sure:
            # What comes next need not look back over a long run of removed rows.
            self.code[end - 1 : end] = (preceding(self.code, start)[0] or b";").translate(None, _NOT_ENDS) or b" "
        return end

    def insert(self, at: int, *tokens: bytes) -> None:
        self.edits.append(Edit(at, at, [(token, MADE) for token in tokens]))

    def pieces(self, start: int, end: int) -> list[Piece]:
        offsets = self.offsets.data
        return [(text, offsets[at]) for text, at in pieces(bytes(self.code[start:end]), start)]
