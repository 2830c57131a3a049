"""Tells from the text around a macro's use what it can be. The text has no two spaces in a row."""

import re

from xrefgen.languages.c.macros import WORD, balanced
from xrefgen.languages.words import WORD_BYTES

ARGUMENTS = re.compile(rb" *+" + balanced(12))
MACRO_LIKE = re.compile(r"_*[A-Z][A-Z0-9_]{2,}|__[a-z]\w*|_(?:In|Out|Inout|Ret)_\w*")
_NEXT = re.compile(rb" *+(%b|::|.|)" % WORD, re.DOTALL)
_PRIMITIVES = frozenset(b"void char short int long float double signed unsigned bool".split())
_TAGS = frozenset(b"class struct union enum".split())
_BEGIN_A_DECLARATION = (
    _PRIMITIVES
    | _TAGS
    | frozenset(
        b"static extern inline virtual explicit constexpr template typedef typename namespace using friend auto public "
        b"private protected ~".split()
    )
)
_END_A_SIGNATURE = frozenset(b"const override final noexcept".split())
_OTHER_KEYWORDS = frozenset(
    b"return case else do goto new delete throw sizeof if while for switch operator volatile restrict register mutable "
    b"and or not xor co_return co_await co_yield requires __restrict __restrict__".split()
)
_KEYWORDS = _BEGIN_A_DECLARATION | _END_A_SIGNATURE | _OTHER_KEYWORDS
_CLASS_HEAD = re.compile(rb" *+(?:%b *+)+?(?:\{|:[^:])" % WORD)
_TYPE_AND_NAME = re.compile(
    rb" *+(?:const )?(%b)(?:::%b)*+(?:<[^;{}()]*>)?(?: const\b)?[ *&]++(%b)" % (WORD, WORD, WORD)
)
_ARGUMENT = re.compile(rb"[(,] *+((?:[^(),]++|%b)*+)" % balanced(10))
_TYPE_KEYWORD = (
    rb"(?:const|struct|union|enum|unsigned|signed|void|char|short|int|long|float|double|bool|s?size_t|u?int\d+_t)\b"
)
_TYPE_ARGUMENT = re.compile(
    rb"(?:%b *)+$|(?:const )?(?:struct|union|enum|const) \w+ *$|[\w:<> ]+[*&][ *]*$" % _TYPE_KEYWORD
)
_MAY_HOLD_TYPE = re.compile(rb"[*&] ?[,)]|[(,] *+" + _TYPE_KEYWORD)
_POINTER_TO_FUNCTION = re.compile(rb" ?\* ?\w+ ?\) ?\(")
_BEFORE_STRING = re.compile(rb' \w+ ?"')
_LOOK_BACK = 2000
_LONGEST_NAME = 200
_WORD_CHARACTERS = bytes(sorted(WORD_BYTES))


def following(code: bytearray, position: int) -> bytes:
    """The next word or sign."""
    match = _NEXT.match(code, position)
    return bytes(match[1]) if match else b""


def preceding(code: bytearray, position: int) -> tuple[bytes, int]:
    """The word or sign before, and where it starts."""
    while position and code[position - 1] == 32:
        position -= 1
    start = position - 1
    if position and code[start] in WORD_BYTES:
        first = max(position - _LONGEST_NAME, 0)
        start = first + len(code[first:position].rstrip(_WORD_CHARACTERS))
    elif code.endswith(b"::", 0, position):
        start -= 1
    return bytes(code[max(start, 0) : position]), max(start, 0)


def is_word(text: bytes) -> bool:
    return bool(text) and text[0] in WORD_BYTES and not text[:1].isdigit()


def is_name(text: bytes) -> bool:
    return is_word(text) and text not in _KEYWORDS


def starts_statement(before: bytes) -> bool:
    return before in (b";", b"{", b"}", b":", b"")


def ends_declarator(code: bytearray, position: int) -> bool:
    """Whether a declared name or a parameter list comes just before, so that only attributes can follow."""
    before, start = preceding(code, position)
    while before in _END_A_SIGNATURE:
        before, start = preceding(code, start)
        if before != b")" and before not in _END_A_SIGNATURE:
            return False
    if before == b")":
        opening = _opening(code, start)
        callee, start = preceding(code, opening)
        return is_name(callee) or b"operator" in code[max(opening - 12, 0) : opening]
    if before == b"]":
        return True
    if not is_name(before):
        return False
    type_, start = preceding(code, start)
    if type_ in (b"const", b"volatile"):
        type_ = preceding(code, start)[0]
    return is_name(type_) or type_ in _PRIMITIVES or type_ in (b"*", b"&", b">")


def _opening(code: bytearray, closing: int) -> int:
    first = max(closing - _LOOK_BACK, 0)
    opening = code.rfind(b"(", first, closing)
    while opening > 0 and code.count(b")", opening, closing) >= code.count(b"(", opening, closing):
        opening = code.rfind(b"(", first, opening)
    return max(opening, 0)


def is_attribute(code: bytearray, start: int, end: int, before: bytes, after: bytes, *, known: bool) -> bool:
    """Whether the code reads better without it. One that is not `known` to be an attribute may be a type or a value."""
    has_arguments = code[end - 1] == ord(")")
    if before in _TAGS:
        return is_name(after) and (known or has_arguments or bool(_CLASS_HEAD.match(code, end))) and after != b"final"
    if before in (b".", b"::", b"case", b"return") or code.endswith(b"->", 0, start):
        return False
    if after in _BEGIN_A_DECLARATION and (after != b"~" or starts_statement(before)):
        return True
    may_trail = not starts_statement(before) and (after in (b";", b"{", b"=", b",", b")", b":") or is_word(after))
    if may_trail and ends_declarator(code, start):
        return True
    if before == b"(" and (_POINTER_TO_FUNCTION.match(code, end) or _BEFORE_STRING.match(code, end)):
        return True
    if known:
        if after == b"&" and is_name(before):
            return True
        if has_arguments:
            return is_word(after) and after not in _END_A_SIGNATURE
        return (
            is_word(after)
            or after in (b"*", b"::")
            or (after == b"(" and before not in b"=(,")
            or (starts_statement(before) and after in b";}")
        )
    if has_arguments or not is_word(after):
        return False
    if (declared := _TYPE_AND_NAME.match(code, end)) and is_name(bytes(declared[1])) and is_name(bytes(declared[2])):
        # Of two such names in a row, one with no underscore is the likelier type.
        return b"_" in code[start:end] or not MACRO_LIKE.fullmatch(declared[1].decode(errors="replace"))
    follows_type = is_name(before) or before in _PRIMITIVES or before == b"*"
    return follows_type and is_name(after) and not MACRO_LIKE.fullmatch(after.decode(errors="replace"))


def type_arguments(code: bytes | bytearray, start: int, end: int) -> list[tuple[int, int]]:
    """The extents of those arguments in a parenthesised list that can only be types."""
    if not _MAY_HOLD_TYPE.search(code, start, end):
        return []
    return [extent for extent in arguments(code, start, end) if _TYPE_ARGUMENT.match(code, *extent)]


def arguments(code: bytes | bytearray, start: int, end: int) -> list[tuple[int, int]]:
    return [each.span(1) for each in _ARGUMENT.finditer(code, start, end)]
