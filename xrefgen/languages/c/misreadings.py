"""Valid code that the grammars misread, and what to give them instead."""

import re
from collections.abc import Container

from xrefgen.languages.c.macros import balanced

# A word that the file must have, a text that is quick to look for, a pattern, and what replaces its group.
_REWRITES = [
    (word, hint, re.compile(pattern), replacement)
    for word, hint, pattern, replacement in (
        (b"", b"[[", rb"(\[\[ ?[a-zA-Z_][^\[\];{}]*+\]\])", b" "),
        (b"new", b"", rb"new [\w:<> ]{1,200}(\*+) ?[\[)]", b" "),
        (b"new", b"new const ", rb"new (const )", b" "),
        (b"", b"::*", rb"\b((?:\w++::)++)\*", b""),
        (b"", b"->*", rb"->(\*)", b" "),
        (b"", b"= {}", rb"= (\{\})[,)]", b"0"),
        (b"", b"* = ", rb"\*( )= (?=nullptr|0)", b"_"),
        (b"enum", b"enum :", rb"enum (: ?[\w: ]{1,200})\{", b""),
        (b"__builtin_offsetof", b"", rb"(__builtin_offsetof)\(", b"offsetof"),
        (b"unsigned", b"unsigned(", rb"(unsigned)\(", b"int"),
        (b"extern", b"extern template", rb"(extern template [^;{}]{1,2000};)", b""),
        (b"template", b"template class ", rb"(template class [^;{}]{1,2000};)", b""),
        (b"template", b"template struct ", rb"(template struct [^;{}]{1,2000};)", b""),
        # A declaration as a loop's condition.
        (b"for", b"", rb"for ?\((?:[^;{}()]++|%b)*+(;) ?(?:const )?[\w:]++ [*&]?\w++ = " % balanced(4), b";;) if ("),
    )
]


def misread(code: bytearray, words: Container[bytes]) -> list[tuple[int, int, bytes]]:
    """Extents and their replacements. Where that is empty, the extent has names that are still to be linked."""
    return [
        (*match.span(1), replacement)
        for word, hint, pattern, replacement in _REWRITES
        if (not word or word in words) and hint in code
        for match in pattern.finditer(code)
    ]
