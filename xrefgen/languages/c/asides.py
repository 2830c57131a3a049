"""Parses a piece of code on its own, as the body of a function."""

import re
from functools import lru_cache

from tree_sitter import Node

from xrefgen.languages.binder import parse_tree
from xrefgen.languages.c.neighbours import NeighbourBinder
from xrefgen.languages.c.state import NEVER
from xrefgen.languages.words import find_words

_FUNCTION_HEAD = b"void _(){"
# A macro's body that starts otherwise, and has errors, may be a declaration or a part of anything.
_SURELY_CODE = re.compile(rb"\s*(?:do|if|[({])")
_parse = lru_cache(maxsize=256)(parse_tree)  # Many macros have the same body, such as `BIT(3)`.


class AsideBinder(NeighbourBinder):
    def bind_aside(self, text: bytes, word_at: dict[int, int]) -> int:
        """Returns its value if it is one expression. `word_at` gives the words by where they start in the text."""
        code = _FUNCTION_HEAD + text.lstrip() + b";}"
        shift = len(code) - len(b";}") - len(text)
        root = _parse(self.grammar, code)
        body = root.named_children[0].child_by_field_name("body") if root.named_child_count else None
        if body is None or (root.has_error and self.in_macro and not _SURELY_CODE.match(text)):
            return 0
        next_event, self.next_event = self.next_event, NEVER
        mark, outer = len(self.hidden), self.enter_body(0)
        with self.aside(code, (start + shift for start in word_at), word_at.values()):
            values = [self.visit(statement) for statement in body.named_children]
        self.leave_body(outer)
        self.unbind_to(mark)
        self.next_event = next_event
        return values[0] if len(values) == 1 else 0

    def bind_as_call(self, arguments: Node) -> None:
        """For what the parser took to be parameters."""
        text = self.text(arguments)
        starts, _ = find_words(text)
        self.bind_aside(b"_" + text, {start + 1: self.word_at[arguments.start_byte + start] for start in starts})
