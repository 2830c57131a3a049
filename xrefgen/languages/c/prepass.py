"""Edits the uses of macros that the parser would stumble on."""

import re
from posixpath import basename

import numpy as np

from xrefgen.languages.base import Source
from xrefgen.languages.c import positions
from xrefgen.languages.c.expansion import (
    ATTRIBUTE_KEYWORDS,
    MADE,
    TYPEOF,
    Expander,
    TooLongError,
    kept_specifiers,
    parses,
)
from xrefgen.languages.c.lexical import CONSTANTS, DEFINES, INCLUDED, INCLUDES, Directive, Lexed, constant_names
from xrefgen.languages.c.macros import HEAD, Macro, Shape
from xrefgen.languages.c.squeezing import Edit, Squeezed
from xrefgen.languages.c.visibility import VisibleMacros
from xrefgen.languages.words import WORD_BYTES, Words
from xrefgen.model import Table, Token

_NOISE_KEYWORDS = frozenset({"__extension__", "__cdecl", "__stdcall", "_Complex"})
_TAKE_TYPES = frozenset({"va_arg", "__builtin_va_arg", "typeid", "__builtin_types_compatible_p"})
_SPECIAL = {name.encode() for name in _NOISE_KEYWORDS | _TAKE_TYPES} | ATTRIBUTE_KEYWORDS | TYPEOF
_OBEYED = DEFINES | INCLUDES | {b"undef"}
_HOLDS_STATEMENTS = re.compile(rb" ?\( ?(?:\{.*;|(?:if|for|while|switch|return)\b|[^{};]*+;)", re.DOTALL)
# After these, even a macro that has a value may be one.
_BEFORE_ATTRIBUTES = (b"void", b"*", b")", b"const", b"class", b"struct")
_LONGEST_CLASS = 4000  # How far back the head of a constructor's class is looked for.
_ODD_AFTER = np.array([byte in WORD_BYTES or byte in b"(" for byte in range(256)])
_ODD_BEFORE = np.array([byte in WORD_BYTES or byte in b")]" for byte in range(256)])


class Prepass(Squeezed):
    def __init__(self, source: Source, lexed: Lexed, words: Words, dialect: str) -> None:
        super().__init__(source, lexed, words)
        self.dialect, self.macros = dialect, VisibleMacros(source.survey)
        self.readable: dict[bytes, bool] = {}  # By a macro's body: whether its first expansion parsed.

    def edit_macros(self, directives: list[Directive]) -> None:
        upcoming = [each for each in reversed(directives) if each.name in _OBEYED]
        found = self._suspects(upcoming) if self.is_parsed.any() else np.empty(0, np.intp)
        offsets, starts = self.words.starts.take(found).tolist(), self.starts.take(found).tolist()
        done = 0
        for word, offset, start in zip(found.tolist(), offsets, starts, strict=True):
            while upcoming and upcoming[-1].start < offset:
                self._obey(upcoming.pop(), done)
            if start >= done and self.code[start] != 32:
                done = max(done, self._edit_use(word, start))
        # Past the last suspect, macros matter only to a table.
        last_include = next((each.start for each in upcoming if each.name in INCLUDES), -1)
        while upcoming and upcoming[-1].start <= last_include:
            self._obey(upcoming.pop(), done)

    def _suspects(self, directives: list[Directive]) -> Table:
        """The words that may be macros. Those that only look like one count only where no plain value may stand."""
        words, code = self.words, np.frombuffer(self.code + b"  ", np.uint8)
        is_known = self._known_names(directives).take(words.name_numbers)
        looks_like = words.by_name(map(str.isupper, words.names)) | (code.take(self.starts) == ord("_"))
        found = ((is_known | looks_like) & self.is_parsed).nonzero()[0]
        starts, lengths = self.starts.take(found), words.ends.take(found) - words.starts.take(found)
        ends = starts + lengths
        after = code.take(ends + (code.take(ends) == 32))
        before = code.take(starts - 1 - (code.take(starts - 1) == 32))
        qualifies = (after == ord(":")) & (code.take(ends + 1) == ord(":"))
        odd = _ODD_AFTER.take(after) | (_ODD_BEFORE.take(before) & ~qualifies)
        suspects: Table = found.compress(is_known.take(found) | (odd & (lengths > 2)))
        return suspects

    def _known_names(self, directives: list[Directive]) -> Table:
        """Whether each of the file's names is special, or may be a macro other than a number."""
        words = self.words
        heads = (HEAD.match(self.written, each.rest) for each in directives if each.name == b"define")
        known = np.frombuffer(bytearray(map(self.source.survey.__contains__, words.names)), np.uint8)
        known[words.numbers_of(head[1] for head in heads if head)] = True
        known &= words.name_tokens == Token.PLAIN
        known[words.numbers_of(_SPECIAL)] = True
        return known

    def _obey(self, directive: Directive, done: int) -> None:
        if directive.name in INCLUDES:
            included = INCLUDED.match(self.source.text, directive.rest) if self.macros.defined else None
            if included and (at := int(self.offsets.searchsorted(directive.start))) >= done:
                name = basename(included[1][1:].decode())
                if (expanded := self.macros.include_table(name)) is not None:
                    self.edits.append(Edit(at, at, expanded, name))
        elif directive.name == CONSTANTS:
            self.macros.define_constants(constant_names(self.written, directive))
        elif head := HEAD.match(self.written, directive.rest, directive.end):
            if directive.name == b"undef":
                self.macros.defined.pop(head[1], None)
            else:
                self.macros.define(head, self.written, directive.end)

    def _edit_use(self, word: int, start: int) -> int:
        """Returns how far the code is dealt with."""
        code, name = self.code, self.words.texts[word]
        spelled = name.encode()
        named = start + len(spelled)
        keyword = self.words.tokens[word]
        if name == "offsetof":
            return 0
        macro = None if keyword else self.macros.lookup(spelled)
        call = positions.ARGUMENTS.match(code, named) if macro is None or macro.parameters is not None else None
        end = call.end() if call else named
        if spelled in ATTRIBUTE_KEYWORDS or name in _NOISE_KEYWORDS:
            return self.remove(start, named if name in _NOISE_KEYWORDS else end, sure=False)
        if call and spelled in TYPEOF:
            return self.remove(start, end, b"__auto_type")
        if call and name in _TAKE_TYPES:
            return self._edit_arguments(named, end, frozenset())
        if keyword or not (macro.parameters is None or call if macro else positions.MACRO_LIKE.fullmatch(name)):
            return 0
        before, after = positions.preceding(code, start)[0], positions.following(code, end)
        shape = macro.shape if macro else None
        expands = (
            macro and macro.shape > Shape.LOOP and before != b"." and not self._declares(start, before, after, macro)
        )
        if macro and expands and self._expand(start, end, macro, after):
            return end
        may_be_attribute = shape in (None, Shape.ATTRIBUTE) or expands or (not call and before in _BEFORE_ATTRIBUTES)
        if may_be_attribute and positions.is_attribute(code, start, end, before, after, known=shape == Shape.ATTRIBUTE):
            kept = kept_specifiers(macro) if macro else b""
            return self.remove(start, end, kept, sure=not positions.starts_statement(before))
        return self._edit_call(start, named, end, macro, before, after) if call else 0

    def _edit_call(self, start: int, named: int, end: int, macro: Macro | None, before: bytes, after: bytes) -> int:
        code = self.code
        first = positions.starts_statement(before)
        statement = first or before in (b")", b"else", b"do")
        is_loop = macro is not None and macro.shape == Shape.LOOP
        starts_another = positions.is_word(after) and after != b"noexcept"
        if statement and is_loop and (after in (b"{", b"*", b"+") or positions.is_word(after)):
            self.insert(start, b"while", b"(")
            self.insert(end, b")")
        elif first and (after in (b"}", b"") or (starts_another and self._ends_line(end))):
            return self.remove(start, end, sure=False)
        elif statement and after == b";" and _HOLDS_STATEMENTS.match(code, named, end):
            self.hide(start, named)
            opened = code.index(b"(", named) + 1
            code[start:opened] = b"{".ljust(opened - start)
            code[end - 1], code[code.index(b";", end)] = b";}"
            return 0
        elif after == b"{":
            if first and self._heads_block(bytes(code[start:named]), start):
                self.insert(end, b";")
            return 0
        return self._edit_arguments(named, end, macro.selected) if macro and before not in (b"void", b"int") else 0

    def _declares(self, start: int, before: bytes, after: bytes, macro: Macro) -> bool:
        """Whether something else of the macro's name, which comes from a header that may not be included, is meant."""
        if macro.pieces or self.code[start : start + 3].isupper():
            return False
        if macro.parameters is None:
            return after in (b"=", b".", b",", b")", b"[", b"-")
        return before in (b"::", b">", b"void", b"int", b"bool") or (
            positions.is_name(before) and after in (b"{", b";", b"const")
        )

    def _ends_line(self, end: int) -> bool:
        last = int(self.offsets[end - 1])
        return self.source.text.find(b"\n", last, int(self.offsets[min(end + 1, len(self.offsets) - 1)])) >= 0

    def _heads_block(self, name: bytes, start: int) -> bool:
        """As a test's macro does. An indented one may be a constructor."""
        offset = int(self.offsets[start])
        is_indented = self.source.text[offset - 1 : offset] not in (b"\n", b"")
        return not is_indented and self.code.find(b"class " + name, max(start - _LONGEST_CLASS, 0), start) < 0

    def _expand(self, start: int, end: int, macro: Macro, after: bytes) -> bool:
        if not self.readable.get(macro.body, True):
            return False
        try:
            expanded = [piece for piece in Expander(self.macros.lookup).expand(self.pieces(start, end)) if piece[0]]
        except TooLongError:
            expanded, self.readable[macro.body] = [], False
        if after == b";" and expanded and expanded[-1][0] == b";":
            expanded.pop()
        if macro.body not in self.readable:
            self.readable[macro.body] = parses(expanded, after, self.dialect)
        if self.readable[macro.body]:
            self.hide(start, end, sure=False)
            self.edits.append(Edit(start, end, expanded))
            # What comes next is judged by what it will follow.
            self.code[start:end] = (expanded[-1][0][-1:] if expanded else b"").rjust(end - start)
        return self.readable[macro.body]

    def _edit_arguments(self, start: int, end: int, selected: frozenset[int]) -> int:
        """A type among a macro's arguments becomes a cast, and a member's name a member of the type before it."""
        types = positions.type_arguments(self.code, start, end)
        for first, last in types:
            self.insert(first, b"(")
            self.insert(last, b")", b"0")
        extents = positions.arguments(self.code, start, end) if selected else []
        for position, (first, last) in enumerate(extents):
            if position in selected and positions.is_name(positions.following(self.code, first)) and first < last:
                owner = self.pieces(*extents[position - 1]) if position and extents[position - 1] in types else []
                opening = [(b"((", MADE), *owner, (b"*)", MADE)] if owner else [(b"(*", MADE)]
                receiver = [*opening, (b"0", MADE), (b")->" if owner else b").", MADE)]
                self.edits.append(Edit(first, first, receiver))
        return 0
