"""Finds the comment that documents each declaration: the one just above it, or else the one that ends its line."""

import re
from collections.abc import Iterator

import numpy as np

from xrefgen.model import Table, Token
from xrefgen.pages.columns import firsts, member_table
from xrefgen.pages.lines import Lines

_IS_COMMENT = member_table({Token.COMMENT, Token.DOC})
_IS_QUOTE = member_table(b"\"'rRuU")  # A docstring belongs to what it stands in, not to what follows it.
_BETWEEN = b"\n\xff\n"  # No UTF-8 holds it.
_BLOCK_END = re.compile(rb"\*(?<!\*\*)\**+/[ \t]*+(?=\n)")
_MARKER = rb"[ \t]*+(?://[/!]*+<?|/\*[*!]*+<?|\*++(?![^ \t\n])|#++:?)"
_RULE = rb"[ \t]*+[-=*/#_~+@{}]*+[ \t]*+(?=\n)"
_LINE_START = re.compile(rb"\n(?:%b)?+(?:%b)?" % (_MARKER, _RULE))
_INDENT = re.compile(r"\n[ \t]*+(?!\n)")
_PREAMBLE = re.compile(rb"[ \t]*\n?[ \t]*(?:#\[|@|\[\[|template\b|__attribute__)(?:[^;\n]|\n(?![ \t]*\n))*")
_PREAMBLE_BYTES = 1000
_LETTER = re.compile(r"[^\W\d_]")


def doc_comments(
    lines: Lines, spans: tuple[Table, Table, Table], starts: Table, ends: Table, wanted: Table
) -> dict[int, str]:
    """By the number of each wanted declaration that has one, given the extents of all."""
    kept = _IS_COMMENT[spans[2]] & ~_IS_QUOTE[lines.bytes[spans[0]]]
    opens, closes = spans[0][kept], spans[1][kept]
    if not len(opens):
        return {}
    first_lines, last_lines = lines.of(opens), lines.of(closes - 1)
    alone = (opens <= lines.text_starts(first_lines)) & (closes >= lines.text_ends(last_lines))
    continues = np.zeros(len(opens), np.bool_)
    continues[1:] = alone[:-1] & (first_lines[1:] == last_lines[:-1] + 1)
    run_opens = np.maximum.accumulate(np.where(continues, 0, opens))

    order = np.lexsort((-ends, starts))
    starts, ends = starts[order], ends[order]
    line = lines.of(starts)
    leads = firsts(line)
    above = (closes.searchsorted(lines.starts[line], "right") - 1).clip(0)
    has_above = leads & alone[above] & (last_lines[above] == line - 1)
    # Attributes, decorators and a template's head may stand between.
    since, until = closes[above], lines.starts[line]
    near = leads & alone[above] & ~has_above & (np.append(0, starts[:-1]) < since) & (until - since < _PREAMBLE_BYTES)
    for at in near.nonzero()[0].tolist():
        has_above[at] = _PREAMBLE.fullmatch(lines.text, since[at], until[at]) is not None
    beside = opens.searchsorted(ends).clip(0, len(opens) - 1)
    has_beside = (
        leads & (first_lines[beside] == line) & (opens[beside] >= ends) & (closes[beside] >= lines.text_ends(line))
    )

    found = (has_above | has_beside) & wanted[order]
    extents = np.where(has_above, run_opens[above], opens[beside]), closes[np.where(has_above, above, beside)]
    texts = _texts(list(map(lines.text.__getitem__, map(slice, *(edge[found].tolist() for edge in extents)))))
    return {number: text for number, text in zip(order[found].tolist(), texts, strict=False) if text}


def _texts(comments: list[bytes]) -> Iterator[str]:
    """Without their markers, rules and common indentation. One with no letters, such as a row's number, is empty."""
    unmarked = _LINE_START.sub(b"\n", _BLOCK_END.sub(b"", b"\n%b\n" % _BETWEEN.join(comments)))
    for comment in unmarked.split(_BETWEEN[1:2]):
        text = comment.decode().strip()
        if "\n" in text:
            text = text.replace(min(_INDENT.findall(text), key=len), "\n")
        yield text if _LETTER.search(text) else ""
