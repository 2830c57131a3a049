"""Comments, strings and preprocessor lines."""

import re
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from xrefgen.languages.words import blank_spans, join_spans, match_spans, spans_at
from xrefgen.model import Table, Token

COMMENT_OR_STRING = re.compile(
    rb"""/(?:/(?:[^\n]*+(?:(?<=\\)\n)?)(?:(?<=\\\n)[^\n]*+(?:(?<=\\)\n)?)*+ | \*(?:[^*]++|\*(?!/))*+(?:\*/)?)
    | "(?:(?<=R")([^\s()\\"]{0,16})\(.*?(?:\)\1"|\Z) | (?:[^"\\\n]++|\\.)*+")
    | '(?:(?<![0-9A-Fa-f]')|(?<=u8')|(?<=case'))(?:[^'\\\n]|\\.){1,12}+'""",
    re.VERBOSE | re.DOTALL,
)
_TOKENS = {b"/": Token.COMMENT, b'"': Token.STRING, b"'": Token.STRING}
# What follows `#define` where the value is one number. Headers that describe hardware have millions of these.
_CONSTANT = rb"[ \t]++[A-Za-z_][A-Za-z0-9_]*+(?:[ ]++|\t|\\\n)[-+~( \t]*+(?:\\\n[-+~( \t]*+)?\d\w*+[) \t]*+(?=\n|\Z)"
_DEFINE = re.compile(rb"\#[ ]{0,3}+define")  # With no room for a comment.
_DEFINED_NAME = re.compile(rb"define[ \t]++(\w++)")
_DIRECTIVE = re.compile(
    rb"""\#[ \t]*+(?P<name>\w*+)
    (?: (?<=[\# \t]define)(?P<constants>%b(?:\s++%b%b)*+)
    | (?:[ \t]*+(?P<header><[^>\n]*+>))?(?:[^\n\\]++|\\[ \t]*+\n|\\)*+ )"""
    % (_CONSTANT, _DEFINE.pattern, _CONSTANT),
    re.VERBOSE,
)
CONSTANTS = b"#constants"  # Names a run of such definitions, which is dealt with as one Directive.
DEFINES = frozenset({b"define", CONSTANTS})
INCLUDES = frozenset({b"include", b"include_next", b"import"})
INCLUDED = re.compile(rb'[ \t]*+(?:/\*.*?\*/[ \t]*+)?(<[^>\n]*+|"[^"\n]*+)')
_PREFIX = re.compile(rb"(?<![\w\x80-\xff])(?:u8|[uUL])?R?\Z")
_ENDS_PREFIX = np.array([byte in b"8uULR" for byte in range(256)])
_QUOTED = re.compile(rb"[\"']")
_QUOTE, _APOSTROPHE = b"\"'"


class Directive(Struct, gc=False):
    name: bytes
    start: int
    rest: int  # Just past the name.
    end: int
    lines: Sequence[int] = ()  # For CONSTANTS, where each definition starts.


class Lexed(NamedTuple):
    spans: Table
    code: bytearray  # No comments, and strings are empty.
    directives: list[Directive]


def lex(text: bytes) -> Lexed:
    spans = match_spans(COMMENT_OR_STRING, text, _TOKENS)
    data = np.frombuffer(text, np.uint8)
    strings = (spans["token"] == Token.STRING).nonzero()[0]
    quotes = spans["start"][strings].astype(np.int64)
    for at in strings[_ENDS_PREFIX[data[quotes - 1]]].tolist():
        start = int(spans["start"][at])
        if prefix := _PREFIX.search(text, max(start - 3, 0), start):
            spans["start"][at] = prefix.start()
    blanked = blank_spans(text, spans)
    blanked[quotes] = data[quotes]
    blanked[quotes + 1 + (data[quotes] == _APOSTROPHE)] = data[quotes]
    code = bytearray(blanked)
    directives, coloured = _find_directives(code, text)
    if directives:
        spans = join_spans(spans, coloured)
        spans = spans.take(spans["start"].argsort(kind="stable"))
    return Lexed(spans, code, directives)


def _find_directives(code: bytearray, text: bytes) -> tuple[list[Directive], Table]:
    """Also gives the spans of their names, and of headers in angle brackets."""
    directives = []
    edges: list[int] = []  # The starts and ends of spans, in turn.
    tokens = bytearray()
    end = 0
    while match := _DIRECTIVE.search(code, end):
        start, end = match.span()
        if start and code[start - 1] != ord("\n") and code[code.rfind(b"\n", 0, start) + 1 : start].strip():
            end = match.end("name") if match.lastgroup == "constants" else end  # The next lines may be directives.
            continue
        name, rest = bytes(match["name"]), match.end("name")
        edges += start if b"/" not in text[start:rest] else rest - len(name), rest
        tokens.append(Token.DIRECTIVE)
        if match.lastgroup == "constants":
            further = list(chain.from_iterable(map(re.Match.span, _DEFINE.finditer(code, rest, end))))
            directives.append(Directive(CONSTANTS, start, rest, end, [start, *further[::2]]))
            edges += further
            tokens += bytes([Token.DIRECTIVE]) * (len(further) // 2)
            continue
        directives.append(Directive(name, start, rest, end))
        header = match["header"] if name in INCLUDES else None
        if header and text.startswith(header, match.start("header")) and not _QUOTED.search(header):
            edges += match.span("header")
            tokens.append(Token.STRING)
    extents = np.fromiter(edges, np.uint32, len(edges))
    return directives, spans_at(extents[0::2], extents[1::2], np.frombuffer(tokens, np.uint8))


def constant_names(code: bytes, run: Directive) -> list[bytes]:
    return _DEFINED_NAME.findall(code, run.start, run.end)


def bare(text: bytes) -> bytes:
    """A short text on one line, without comments and with empty strings."""
    text = COMMENT_OR_STRING.sub(lambda match: {_QUOTE: b'""', _APOSTROPHE: b"' '"}.get(match[0][0], b" "), text)
    return b" ".join(text.replace(b"\\\n", b" ").split())
