"""Finds what can be folded in C and C++: runs of statements, tables and parameter lists."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import cast

import numpy as np

from xrefgen.languages.c.folded.statements import Readers
from xrefgen.languages.c.folded.steps import CLOSE, OPEN
from xrefgen.languages.folding import Fold, Readings, Sketch, Steps, nested
from xrefgen.model import Table

_LIST = nested(r"\{(?:[^;{}]++%s)*+\}", 3)
_PARENTHESES = nested(r"\((?:[^(){}]++|\{[^;{}]*+\}%s)*+\)", 7)
# A brace, a head, a label, or a statement. One that holds a lambda or a class ends at its brace.
_PHRASE = re.compile(
    rf"""[{{}}de] | [ihf]{_PARENTHESES}
    | [lm](?:[^:;{{}}]|::(?!:))*+: | w:(?!:)
    | (?:[^;{{}}]++|(?<=[=rw>(,]){_LIST})*+[;{{]?""",
    re.VERBOSE,
)
_BODY_OR_TABLE = re.compile(r"\)[co&]*+(?:->[^;{}]{0,200}+)?\{|[=}]\{")
# The first parentheses of a declaration. After a lone name they may be a macro's, so `a * b` is not enough there.
_PARAMETER_LIST = re.compile(
    r"[;{}][^;{}()=]*+(?<=w)\((?:(?<=[wpya*&>:]w\()(?=[^()]*?[wpy>*&]w)|(?=c[wpy]|[wpy]w))([^(){};]++)\)"
)
_OPENS_BLOCK = re.compile(r"(?:[)\]co]|w\(|\)->[\w:<>*&]+)\{$")
_BEFORE_ITEM, _ITEM = frozenset(b"{,"), frozenset(b'w0"')
_WIDEST_SPACES = 40
_WIDE_CHARACTER = "\U00010000".encode()
_CLOSING = CLOSE, 0, 0, None
_Block = tuple[int, int]  # Its first token, and the one after its last.


def fold_code(sketch: Sketch, code: bytes, defines: Table, readers: Readers) -> tuple[bytes, dict[int, Fold]]:
    """The parser's text, and the folds by where their nodes start. `defines` are the places of `#define` lines."""
    _mark_items_after(sketch, defines)
    folder = _Folder(sketch, code)
    blocks = list(_outermost_blocks(folder.text, sketch.tokens))
    tables = {block for block in blocks if folder.text.startswith("={", block[0] - 1)}
    folder.fold_parameter_lists(blocks, readers.parameters)
    folder.fold_bodies([block for block in blocks if block not in tables], readers.statements)
    folder.fold_tables(sorted(tables), readers.tables)
    return bytes(folder.folded), folder.folds


class _Folder:
    """Does one thing for a whole file before the next, which keeps its code in the processor's cache."""

    def __init__(self, sketch: Sketch, code: bytes) -> None:
        self.text, self.places = sketch.tokens.tobytes().decode(), sketch.places.data
        self.folded = bytearray(code)
        self.folds: dict[int, Fold] = {}

    def fold_parameter_lists(self, blocks: list[_Block], readings: Readings) -> None:
        """Those outside the blocks."""
        text, places = self.text, self.places
        gaps = ((after - 1, first) for (_, after), (first, _) in pairwise([(0, 1), *blocks, (len(text), 0)]))
        lists = [found for gap in gaps for found in _PARAMETER_LIST.finditer(text, *gap)]
        for found, steps in [(found, readings[found[1]]) for found in lists]:
            first, after = found.span(1)
            start, end = places[first - 1] + 1, places[after]
            if steps and end - start >= len(b"int"):
                self.folded[start:end] = _padded(b"int", end - start)
                self.folds[start - 1] = Fold([steps], [first, after])

    def fold_bodies(self, bodies: list[_Block], readings: Readings) -> None:
        text, longer = self.text, []
        for first, after in bodies:
            if after - first <= len("{r;}"):
                continue
            is_one_statement = text.find(";", first, after) == after - len(";}")
            if is_one_statement and (steps := readings[text[first + 1 : after - 1]]) is not None:
                self._fold_run(Fold([steps], [first + 1, after - 1]), first, after)
            else:
                longer.append((first, after))
        cut = [_PHRASE.findall(text, *body) for body in longer]
        read = [list(map(readings.__getitem__, phrases)) for phrases in cut]
        for (first, after), phrases, their_steps in zip(longer, cut, read, strict=True):
            for fold in _Body(phrases, their_steps, first).folds():
                self._fold_run(fold, first, after)

    def _fold_run(self, fold: Fold, first: int, after: int) -> None:
        """`first` and `after` are the extent of the body that it is in."""
        start, end = self.places[fold.bounds[0]], self.places[fold.bounds[-1] - 1] + 1
        is_whole = fold.bounds[0] == first + 1 and fold.bounds[-1] == after - 1
        # A comment costs the parser least, but before `;` or `,` braces with no statement would be a value.
        if is_whole and end - start >= len(b"/**/") and not self.text.startswith((";", ","), after):
            self.folded[start:end] = _comment(end - start)
        else:
            self.folded[start:end] = _padded(b"1", end - start - 1) + b";"
        self.folds[start] = fold

    def fold_tables(self, tables: list[_Block], readings: Readings) -> None:
        for first, after in tables:
            if self.text.startswith(";", after) and (steps := readings[self.text[first:after]]) is not None:
                # The number keeps the table's length, which decides whether a signature shows it.
                start, end = self.places[first], self.places[after - 1] + 1
                self.folded[start:end] = b"1" * (end - start)
                self.folds[start] = Fold([steps], [first, after])


def _mark_items_after(sketch: Sketch, defines: Table) -> None:
    """A macro may be defined in the middle of a list, for the items that follow. That makes the list unreadable."""
    tokens = sketch.tokens
    for following in sketch.places.searchsorted(defines).tolist():
        if 0 < following < len(tokens) and tokens[following - 1] in _BEFORE_ITEM and tokens[following] in _ITEM:
            tokens[following] = ord("k")


def _padded(text: bytes, width: int) -> bytes:
    """The parser gets through a comment several times as fast as through spaces or digits."""
    return text + _comment(width - len(text)) if width > _WIDEST_SPACES else text.ljust(width)


def _comment(width: int) -> bytes:
    """The parser takes a step for each character, so the widest ones fill it."""
    return b"/*%b*/" % (_WIDE_CHARACTER * (width // 4 - 1)).ljust(width - 4)


def _outermost_blocks(text: str, tokens: Table) -> Iterator[_Block]:
    """The extents of functions' bodies, and of tables outside them."""
    nesting = (tokens == ord("{")).view(np.uint8) - (tokens == ord("}")).view(np.uint8)
    depths = nesting.cumsum(dtype=np.uint8).tobytes()
    after = 0
    while opening := _BODY_OR_TABLE.search(text, max(after - 1, 0)):
        first = opening.end() - 1
        after = depths.find(depths[first - 1], first) + 1
        if not after:
            return
        yield first, after


class _Body:
    """A statement is folded whole or not at all. If not, the runs of statements in its blocks still can be."""

    def __init__(self, phrases: list[str], steps: list[Steps | None], first: int) -> None:
        self.phrases = phrases  # The last is empty.
        self.steps = steps
        self.bounds = list(accumulate(map(len, phrases), initial=first))
        self.unread = -1  # The last phrase so far that the parser must see.
        self.runs: list[tuple[int, int]] = []

    def folds(self) -> list[Fold]:
        self._block(1, holds_statements=True)
        steps = cast(list[Steps], self.steps)
        return [Fold(steps[first:after], self.bounds[first : after + 1]) for first, after in sorted(self.runs)]

    def _block(self, at: int, *, holds_statements: bool) -> int:
        """Returns the position after its closing brace."""
        phrases, steps = self.phrases, self.steps
        run = at
        while (phrase := phrases[at]) and phrase != "}":
            if not holds_statements:
                steps[at] = None
            if phrase[-1] == ";" and steps[at] is not None:
                at += 1
                continue
            start, mark = at, len(self.runs)
            at = self._statement(at)
            if self.unread < start:
                del self.runs[mark:]
            else:
                self._add_run(run, start)
                run = at
        self._add_run(run, at)
        if not phrase:
            self.unread = at
        return at + bool(phrase)

    def _add_run(self, first: int, after: int) -> None:
        if self.bounds[after] - self.bounds[first] > 2:
            self.runs.append((first, after))

    def _statement(self, at: int) -> int:
        """Returns the position after it."""
        phrases, steps = self.phrases, self.steps[at]
        phrase = phrases[at]
        if steps is None or phrase in ("", "}", "e"):
            self.unread = at
        if phrase == "{":
            return self._block(at + 1, holds_statements=steps is not None)
        if phrase in ("", "}"):
            return at
        if phrase[-1] == "{":
            after = self._block(at + 1, holds_statements=_OPENS_BLOCK.search(phrase) is not None)
            # The statement goes on.
            self.steps[after] = None
            return self._statement(after)
        if phrase[-1] in ";:":
            return at + 1
        after = self._statement(at + 1)
        if phrase[0] == "i" and phrases[after] == "e":
            after = self._statement(after + 1)
        elif phrase == "d":
            after = self._statement(after)
        if self.unread < at and steps and steps[0][0] == OPEN:
            self.steps[after - 1] = (*(self.steps[after - 1] or ()), _CLOSING)
        return after
