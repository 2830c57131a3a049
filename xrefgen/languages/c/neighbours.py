"""Links words that the parser did not see, or misread, by what stands next to each."""

import re
from bisect import bisect_left

from tree_sitter import Node

from xrefgen import ops
from xrefgen.languages.c.folded.binding import FoldBinder
from xrefgen.languages.words import find_words
from xrefgen.model import Role
from xrefgen.ops import Mode

_SELECTOR = re.compile(rb"(\.|->|::)\s*\Z")
_CALLED = re.compile(rb"\s*\(")


class NeighbourBinder(FoldBinder):
    def words_in(self, start: int, end: int) -> range:
        """Between offsets in the file."""
        starts = self.words.starts.data
        return range(bisect_left(starts, start), bisect_left(starts, end))

    def link_loosely(self, node: Node) -> list[str]:
        """Links the use of a macro that the parser took for something else, and returns its words."""
        starts, spellings = find_words(self.text(node))
        for position, (start, name) in enumerate(zip(starts, spellings, strict=True)):
            word = self.word_at[node.start_byte + start]
            if not position:
                self.callee(word)
                self.roles[word] = Role.CALL
            elif not name[0].isdigit() and not self.is_keyword(word):
                self.uses[word] = self.bindings.get(name) or self.expression(ops.GUESS, name)
        return spellings

    def link_words(self, start: int, end: int, *, sure: bool) -> None:
        """Those still unbound, between offsets in the file. Unless `sure`, only the first need be a use."""
        words, written, starts = self.words_in(start, end), self.written, self.words.starts.data
        for word in words:
            if self.uses[word] or self.words.tokens[word]:
                continue
            name, at = self.texts[word], starts[word]
            after = at + len(name.encode())
            called = _CALLED.match(written, after) is not None
            selector = _SELECTOR.search(written, max(at - 4, start), at)
            mode = Mode.CALLED if called else Mode.TYPE if written.startswith(b"::", after) else Mode.VALUE
            self.roles[word] = Role.CALL if called else Role.READ
            if self.is_macro_parameter(name) or (not selector and self.bindings.get(name)):
                self.uses[word] = self.bindings[name]
            elif selector:
                owner = self._owner(word - 1, selector) if word > words.start else 0
                self.uses[word] = self.expression(ops.MEMBER, owner, name, mode)
            elif name in self.macros and (called or not sure):
                self.uses[word] = self.macros[name]
            elif sure or called or word == words.start or mode == Mode.TYPE:
                self.uses[word] = self.looked_up(name, mode)

    def _owner(self, word: int, selector: re.Match[bytes]) -> int:
        """What the selector selects from, if the word comes right before it."""
        if self.written[self.words.ends[word] : selector.start()].strip():
            return 0
        owner = self.values.get(self.uses[word], self.uses[word])
        return owner and self.expression(ops.ARROW, owner) if selector[1] == b"->" else owner
