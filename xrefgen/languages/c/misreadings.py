"""Valid code that the grammars misread, and what to give them instead."""

import re
from collections.abc import Container

from xrefgen.languages.c.macros import balanced
from xrefgen.languages.words import WORD_BYTES

# A word or sign that the file must have, a pattern, and what replaces the pattern's group.
# Patterns start with their rarest character where they can, since the search skips to that.
_REWRITES = [
    (hint, re.compile(pattern), replacement)
    for hint, pattern, replacement in (
        (b"[", rb"(\[\[ ?[a-zA-Z_][^\[\];{}]*+\]\])", b" "),
        (b"new", rb"new [\w:<> ]{1,200}(\*+) ?[\[)]", b" "),
        (b"new", rb"new (const )", b" "),
        (b"::*", rb"\b((?:\w++::)++)\*", b""),
        (b"*", rb"(\*)(?<=->\*)", b" "),
        (b"{", rb"(\{\})(?<== \{\})[,)]", b"0"),
        (b"*", rb"\*( )= (?=nullptr|0)", b"_"),
        (b"enum", rb"enum (: ?[\w: ]{1,200})\{", b""),
        (b"__builtin_offsetof", rb"(__builtin_offsetof)\(", b"offsetof"),
        (b"unsigned", rb"(unsigned)\(", b"int"),
        (b"extern", rb"(extern template [^;{}]{1,2000};)", b""),
        (b"template", rb"(template (?:class|struct) [^;{}]{1,2000};)", b""),
        # A declaration as a loop's condition.
        (b"for", rb"for ?\((?:[^;{}()]++|%b)*+(;) ?(?:const )?[\w:]++ [*&]?\w++ = " % balanced(4), b";;) if ("),
    )
]


def misread(code: bytearray, words: Container[bytes]) -> list[tuple[int, int, bytes]]:
    """Extents and their replacements. Where that is empty, the extent has names that are still to be linked."""
    return [
        (*match.span(1), replacement)
        for hint, pattern, replacement in _REWRITES
        if hint in (words if hint[0] in WORD_BYTES else code)
        for match in pattern.finditer(code)
    ]
