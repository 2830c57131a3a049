"""Declares the file's own macros, and binds their bodies."""

import re
from itertools import compress, repeat

from xrefgen.languages.c.declarations import DeclarationBinder
from xrefgen.languages.c.lexical import Directive
from xrefgen.languages.c.positions import ARGUMENTS, type_arguments
from xrefgen.languages.scoped import LOCAL
from xrefgen.model import Declaration, Flag, Kind, Role

_PASTED = re.compile(rb"\w+(?:\s*##\s*\w+)+")
_CALL = re.compile(rb"\w(?<!sizeof)(?<!\bif)(?<!\bfor)(?<!catch)(?<!return)\(")
_MOST_TYPE_ARGUMENTS = 50
_LONGEST_SHOWN_MACRO = 160
_MACRO = Flag.DEFINITION | Flag.PRIVATE | Flag.INFERRED


class DefineBinder(DeclarationBinder):
    def define_macro(self, directive: Directive, head: re.Match[bytes], words: range) -> int:
        """Returns its number. Its extent is in the file, not in the parser's text."""
        name, has_parameters = self.texts[words[0]], head[2] is not None
        flags = _MACRO | Flag.PARAMETERISED * has_parameters
        number = self.declare(words[0], self._macro(name, directive.start, head.end(), directive.end, flags))
        body = self.words_in(head.end(), directive.end) if has_parameters else words[1:]
        if has_parameters or not all(self.texts[word][0].isdigit() for word in body):
            self._enter_macro(number, range(words.start + 1, body.start), head.end(), directive.end)
        self.macros[name] = ~number
        if not has_parameters:
            self.bindings[name] = ~number
        return number

    def define_constants(self, run: Directive, words: range) -> int:
        """Returns the number of the first. The words are names and numbers in turn."""
        names, numbers = slice(words.start, words.stop, 2), slice(words.start + 1, words.stop, 2)
        spellings, word_ends = self.texts[names], self.words.ends.data
        ends = [*map(self.written.find, repeat(b"\n"), word_ends[numbers][:-1]), run.end]
        macros = list(map(self._macro, spellings, run.lines, word_ends[names], ends))
        for macro in compress(macros, map(str.isdigit, self.texts[numbers])):
            macro.type = self.builtin("int")
        first = len(self.declarations)
        self.declarations += macros
        self.uses[names] = declared = list(range(~first, ~len(self.declarations), -1))
        self.roles[names] = bytes([Role.DEFINITION]) * len(macros)
        self.macros.update(zip(spellings, declared, strict=True))
        self.bindings.update(zip(spellings, declared, strict=True))
        return first

    def _macro(self, name: str, start: int, head_end: int, end: int, flags: int = _MACRO) -> Declaration:
        shown = end if end - start < _LONGEST_SHOWN_MACRO else head_end
        macro = Declaration(name, Kind.MACRO, flags, -1, start, end, 0, 0, shown)
        if gone := self.undefined.get(name):
            macro.overload = f"~{gone}"
        return macro

    def _enter_macro(self, number: int, parameters: range, start: int, end: int) -> None:
        macro = self.declarations[number]
        around = self.parent, self.in_class, self.in_macro, self.block_start, self.take_template()
        self.parent, self.in_class, self.in_macro = number, False, True
        mark = len(self.hidden)
        for word in parameters:
            parameter = self.declare(word, Declaration(self.texts[word], Kind.MACRO_PARAMETER, LOCAL, number, 0))
            self.bind(self.texts[word], ~parameter)
            macro.generics += (parameter,)
        self.block_start = len(self.declarations)
        macro.type = self._macro_body(start, end)
        self.unbind_to(mark)
        self.parent, self.in_class, self.in_macro, self.block_start, (self.generics, self.template_head) = around

    def _macro_body(self, start: int, end: int) -> int:
        """Returns its value."""
        words, text = self.words_in(start, end), self.written[start:end].replace(b"\\\n", b"  ")
        pastes = _PASTED.finditer(text) if b"##" in text else ()
        pasted = {word for paste in pastes for word in self.words_in(start + paste.start(), start + paste.end())}
        value, starts = 0, self.words.starts.data
        if len(words) > 1 and text.count(b"{") == text.count(b"}") and text.count(b"(") == text.count(b")"):
            value = self._parse_body(text, {starts[word] - start: word for word in words if word not in pasted})
        for word in pasted:
            name = self.texts[word]
            # Part of a name is no name.
            self.uses[word] = self.bindings[name] if self.is_macro_parameter(name) else self.nowhere()
        self.link_words(start, end, sure=True)
        is_one_word = len(words) == 1 and text.strip(b" \t()") == self.texts[words[0]].encode()
        return self.uses[words[0]] if is_one_word else value

    def _parse_body(self, text: bytes, word_at: dict[int, int]) -> int:
        if b"#" in text:
            text = _PASTED.sub(lambda match: b"_" * len(match[0]), text).replace(b"#", b" ")
        lists = (ARGUMENTS.match(text, call.end() - 1) for call in _CALL.finditer(text))
        types = sorted({extent for listed in lists if listed for extent in type_arguments(text, *listed.span())})
        for first, last in reversed(types[:_MOST_TYPE_ARGUMENTS]):
            text = b"%b(%b)0%b" % (text[:first], text[first:last], text[last:])
            word_at = {at + (at >= first) + 2 * (at >= last): word for at, word in word_at.items()}
        return self.bind_aside(text.rstrip(b", \t"), word_at)
