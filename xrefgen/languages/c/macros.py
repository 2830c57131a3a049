"""What a macro's definition says about how to read the code that uses it."""

import re
from collections.abc import Callable, Sequence
from enum import IntEnum
from posixpath import basename
from typing import NamedTuple

from xrefgen.languages.base import Survey
from xrefgen.languages.c.lexical import bare, lex


def balanced(depth: int) -> bytes:
    """A pattern for a parenthesised text."""
    return rb"\((?:[^()]++%b)*+\)" % (b"|" + balanced(depth - 1) if depth else b"")


WORD = rb"[A-Za-z_$\x80-\xff][A-Za-z0-9_$\x80-\xff]*+"  # Spelled out, which matches faster than `\w`.
HEAD = re.compile(rb"[ \t]*+(%b)(?:\(([^()]*+)\))?" % WORD)
_DEFINE = re.compile(
    rb"#[ \t]*+(define|undef)[ \t]++(%b)(?!(?: ++|\t)[ \t]*+[-0-9(\"'~])((?:[^\n\\/]++|\\.|/\*.*?\*/|/)*+)" % WORD,
    re.DOTALL,
)
_WORDS = re.compile(WORD)
_ATTRIBUTE = re.compile(
    rb"\[\[[^\]]*+\]\]|\b(?:__attribute(?:__)?|__declspec|alignas|_Alignas|_Pragma|__pragma|noexcept|throw) ?%b|\"\""
    % balanced(6)
)
_CALL = re.compile(rb"(%b) ?(?:%b)?" % (WORD, balanced(6)))
SPECIFIERS = frozenset(
    b"extern static inline __inline __inline__ __forceinline constexpr consteval constinit const volatile restrict "
    b"__restrict __restrict__ noexcept override final virtual explicit register _Noreturn __cdecl __stdcall __fastcall "
    b"__thread _Thread_local thread_local __extension__ mutable".split()
)
_STATEMENT = re.compile(
    rb"do\b.*\bwhile ?\([^;]*\) ?;?$|(?:if|return|throw|goto|switch|while|try)\b.*[;}]$"
    rb"|\{.*\} ?;?$|(?:return|throw|goto)\b"
)
_STRUCTURE = re.compile(
    rb"(?:for|if|while|switch|else|case|default|do|try|catch|template|typedef|using|namespace|friend|public|private|protected)\b"
    rb"|(?!sizeof\b|new\b|delete\b)[\w#:<>,]++[ *&]++[\w# *&:<>]*[(=\[]|[^(\[].*[;{}]|[;{}]|.*[,:]$"
)
_TYPE_WORDS = re.compile(rb"[\w#]+(?:[ *&]+[\w#]+)+[ *&]*$|[\w#]+[ *&]+$")
_PARENTHESES = re.compile(balanced(10))
_LOOP = re.compile(rb"(?:for|while|if) ?\(\)(?:.*(?:\(\)|else))?$")
_DECLARING_LOOP = re.compile(rb"\bfor ?\( ?[\w:<>]+[ *&]+[\w *&]+ ?[=:]")
_SELECTED = re.compile(rb"(?:\.|->|::|offsetof ?\([^(),]*,) ?(\w+)")
_PASTE = re.compile(rb"\w ?## ?\w")
_DEEPEST = 5
_MOST_DEFINITIONS = 8
_LONGEST_BODY = 8000
_LONGEST_PASTING_EXPRESSION = 120
_LARGEST_TABLE = 600_000
_TABLE_ROW = re.compile(rb"^[ \t]*+[A-Z][A-Z0-9_]*+[ \t]*+\(", re.MULTILINE)
TABLE = "#"  # Before a file's name, the survey's entry for its code.


class Shape(IntEnum):
    """Of several definitions, the one with the highest shape counts."""

    ATTRIBUTE = 0  # Says nothing that matters to a link, and is in the parser's way.
    PLAIN = 1  # Reads as a name, or as a call.
    LOOP = 2  # Heads a statement, and declares nothing.
    PASTING = 3  # A short expression that makes other names of its arguments, or selects members by them.
    STRUCTURE = 4  # Declares something, or is part of a statement.


class Macro(NamedTuple):
    parameters: tuple[bytes, ...] | None  # The last is variadic where it ends in `...`.
    body: bytes
    shape: Shape = Shape.PLAIN
    consulted: frozenset[str] = frozenset()
    selected: frozenset[int] = frozenset()  # The positions of the arguments that name members.
    pieces: Sequence[tuple[bytes, int]] = ()  # Its body with offsets, where the file being read defines it.


CONSTANT = Macro(None, b"0")  # Stands for every macro whose value is one number.
Lookup = Callable[[bytes], Macro | None]


def survey_file(path: str, text: bytes) -> dict[str, list[str]]:
    """The macros that a header leaves defined, other than constants, and the code of an X-macro table."""
    found: dict[str, list[str]] = {}
    for match in _DEFINE.finditer(text):
        name = match[2].decode()
        if text[text.rfind(b"\n", 0, match.start()) + 1 : match.start()].strip():
            continue
        if match[1] == b"undef":
            found.pop(name, None)
        else:
            found.setdefault(name, []).append(_summary(match[3]).decode(errors="replace"))
    if len(text) <= _LARGEST_TABLE and _is_table(text):
        found[TABLE + basename(path)] = [bytes(lex(text).code).decode("latin-1")]
    return found


def _is_table(text: bytes) -> bool:
    has_statements = text.count(b";\n") > 2 + text.count(b"\\\n")
    return not has_statements and len(_TABLE_ROW.findall(text)) > text.count(b"{\n")


def _summary(definition: bytes) -> bytes:
    """Without a body that cannot matter, so that editing it reparses no other file."""
    text = (b"" if definition.startswith(b"(") else b" ") + bare(definition)
    macro = read_macro(text)
    unneeded = len(text) > _LONGEST_BODY or _STATEMENT.match(macro.body)
    return text[: text.find(b")") + 1 if macro.parameters is not None else 0] + b" 0" if unneeded else text


def read_macro(definition: bytes) -> Macro:
    """From the bare text after its name."""
    if not definition.startswith(b"("):
        return Macro(None, definition.strip())
    listed, _, body = definition[1:].partition(b")")
    return Macro(tuple(name.replace(b" ", b"") for name in listed.split(b",") if name.strip()), body.strip())


def classify(macro: Macro, lookup: Lookup) -> Macro:
    body, parameters = macro.body, {name.removesuffix(b"...") or b"__VA_ARGS__" for name in macro.parameters or ()}
    if len(body) > _LONGEST_BODY or body[:1].isdigit():
        return macro
    names = set(_WORDS.findall(body)) - parameters
    inner = {name: found for name in sorted(names) if (found := lookup(name))}
    consulted = frozenset(name.decode(errors="replace") for name in names)
    consulted = consulted.union(*(each.consulted for each in inner.values()))
    members = _members(body, inner)
    selected = frozenset(position for position, name in enumerate(macro.parameters or ()) if name in members)
    return macro._replace(shape=_shape(body, parameters, inner), consulted=consulted, selected=selected)


def _members(body: bytes, inner: dict[bytes, Macro]) -> set[bytes]:
    """The names that a body selects as members, or hands to a macro that does."""
    members = set(_SELECTED.findall(body))
    for name, called in inner.items():
        if called.selected:
            for listed in re.findall(rb"\b%b ?(%b)" % (re.escape(name), _PARENTHESES.pattern), body):
                passed = _PARENTHESES.sub(b"", listed[1:-1]).split(b",")
                members.update(passed[position].strip() for position in called.selected if position < len(passed))
    return members


def _shape(body: bytes, parameters: set[bytes], inner: dict[bytes, Macro]) -> Shape:
    def unless_attribute(call: re.Match[bytes]) -> bytes:
        known = inner.get(call[1])
        return b"" if call[1] in SPECIFIERS or (known and known.shape == Shape.ATTRIBUTE) else call[0]

    stripped = _ATTRIBUTE.sub(b" ", body) if body != b'""' else body
    rest = _CALL.sub(unless_attribute, stripped).strip()
    if not rest:
        return Shape.ATTRIBUTE
    if _STATEMENT.match(body):
        return Shape.PLAIN
    first = _CALL.match(rest)
    leading = inner.get(first[1]) if first else None
    outline = _PARENTHESES.sub(b"()", rest)
    if (_LOOP.match(outline) and not _DECLARING_LOOP.search(rest)) or (
        leading and leading.shape == Shape.LOOP and outline.endswith(b")")
    ):
        return Shape.LOOP
    calls_parameter = first is not None and first[1] in parameters and rest[first.end() :].lstrip()[:1].isalpha()
    if _STRUCTURE.match(outline) or calls_parameter or (leading and leading.shape == Shape.STRUCTURE):
        return Shape.STRUCTURE
    if not parameters:
        return Shape.PLAIN
    if _TYPE_WORDS.match(rest) or (rest in parameters and rest != body):
        return Shape.STRUCTURE
    makes_names = _PASTE.search(body) or not parameters.isdisjoint(_SELECTED.findall(body))
    is_short = len(body) <= _LONGEST_PASTING_EXPRESSION and b"{" not in body
    return Shape.PASTING if makes_names and is_short else Shape.PLAIN


class SurveyedMacros:
    """The macros of a whole tree's headers, classified as they are asked for."""

    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self.known: dict[tuple[bytes, int], Macro] = {}

    def get(self, name: bytes, depth: int = _DEEPEST) -> Macro | None:
        """Looks only so far into the macros that it uses, since those may use each other."""
        key = name, depth
        if key not in self.known:
            definitions = self.survey.get(name.decode(errors="replace")) if depth else None
            if not definitions:
                return None

            def lookup(inner: bytes) -> Macro | None:
                return None if inner == name else self.get(inner, depth - 1)

            read = (read_macro(each.encode()) for each in definitions[:_MOST_DEFINITIONS])
            self.known[key] = _strongest([classify(macro, lookup) for macro in read])
        return self.known[key]


def _strongest(definitions: Sequence[Macro]) -> Macro:
    chosen = max(definitions, key=lambda macro: (macro.shape, b"static" in macro.body))
    return chosen._replace(consulted=frozenset().union(*(macro.consulted for macro in definitions)))


_surveyed: list[SurveyedMacros] = []


def surveyed_macros(survey: Survey) -> SurveyedMacros:
    """Kept while a worker is given the same survey."""
    if not _surveyed or _surveyed[0].survey is not survey:
        _surveyed[:] = [SurveyedMacros(survey)]
    return _surveyed[0]
