"""Obeys the preprocessor's lines, as far as links depend on them."""

from xrefgen import ops
from xrefgen.languages.c.defines import DefineBinder
from xrefgen.languages.c.lexical import CONSTANTS, INCLUDED, INCLUDES, Directive
from xrefgen.languages.c.macros import HEAD
from xrefgen.model import Flag, Import, Token
from xrefgen.ops import Mode

_NAME_MACROS = INCLUDES | {b"if", b"elif", b"ifdef", b"ifndef", b"elifdef", b"elifndef", b"undef"}


class DirectiveBinder(DefineBinder):
    def obey(self, directive: Directive) -> None:
        name, start, rest, end = directive.name, directive.start, directive.rest, directive.end
        guard, self.guard = self.guard, None
        if name in INCLUDES and (included := INCLUDED.match(self.source.text, rest, end)):
            self.imports.append(Import(included[1].decode(), included.start(1) + 1, included.end(1), self.scope))
            return
        if name.startswith((b"el", b"endif")):
            del self.arms[-1:]
        if name.startswith((b"if", b"el")):
            self.arms.append(start)
        words = self.words_in(rest, end)
        if not words:
            return
        if name == CONSTANTS:
            self._link_guard(self.define_constants(directive, words), guard)
        elif name == b"define" and (head := HEAD.match(self.written, rest, end)):
            self._link_guard(self.define_macro(directive, head, words), guard)
        elif name in _NAME_MACROS:
            self._link_macro_names(words)
            if name == b"ifndef" or self.written.startswith(b" !defined", rest):
                self.guard = words[-1]
            if name == b"undef":
                self._undefine(self.texts[words[0]])
        else:
            self.words.tokens[words.start : words.stop] = Token.DIRECTIVE

    def _link_macro_names(self, words: range) -> None:
        for word in words:
            name = self.texts[word]
            if name == "defined":
                self.words.tokens[word] = Token.DIRECTIVE
            elif self.words.tokens[word] == Token.PLAIN:
                self.uses[word] = self.macros.get(name) or self.expression(ops.NAME, 0, name, Mode.MACRO)

    def _link_guard(self, number: int, guard: int | None) -> None:
        macro = self.declarations[number]
        if guard is not None and self.texts[guard] == macro.name:
            macro.flags |= Flag.FALLBACK
            self.uses[guard] = ~number

    def _undefine(self, name: str) -> None:
        if macro := self.macros.pop(name, 0):
            # Redefining it under a further condition only makes a variant of it.
            self.undefined[name] += not self.arms or self.arms[-1] < self.declarations[~macro].start
            self.declarations[~macro].flags |= Flag.UNNAMED
            if self.bindings.get(name) == macro:
                self.bindings[name] = 0
