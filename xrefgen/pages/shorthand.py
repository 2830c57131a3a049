"""Pages are written with one character for each piece of markup that recurs on every line.

That halves what every stage moves, and cuts the packed site by a quarter. Escaped text holds no control characters, so
they serve as the signs. `expand` spells them out, as assets/scripts/shorthand.js does in the browser.
"""

import re
from functools import cache, lru_cache
from itertools import repeat
from operator import methodcaller

from xrefgen.model import Table
from xrefgen.pages.addresses import HASH_DIGITS, name_address
from xrefgen.pages.markup import ENTITIES
from xrefgen.pages.pool import Pool

# These depend on what came before them.
FILE = "\x01"  # Before an address without `source/` and `.html`: starts the link that heads that file's rows.
ROW = "\x02"  # Before a line number, with `~PART#` before that in a later part of the file: starts a row's link.
NEXT_LINE = "\x03"  # Ends a line of code and starts the next.
SYMBOL = "\x04"  # Before an address without `symbol/` and `.html`: starts a link to it.
ECHO = "\x05"  # The path in the last FILE, or the name in the last SYMBOL.
NAME = "\x06"  # Before a class and a link's text: starts a link to the page of the name that the text spells.
SCOPE, SCOPE_END = "\x07", "\x08"  # Around what a row stands in.
SAME_SCOPE = "\x0c"  # All from the last SCOPE to its end.

SIGNS = {SCOPE: "</code> <i>in ", SCOPE_END: "</i> <em>"}
_FREE = map(chr, (*range(0x0E, 0x1F), 0x0B, 0x0D, 0x7F))


def _sign(html: str) -> str:
    SIGNS[sign := next(_FREE)] = html
    return sign


LINK = _sign('<a href="{up}')  # Before an address.
ANCHOR = _sign('<a href="#L')
LINK_END = _sign("</a>")
CLASS = _sign('" class="')
SYMBOL_ID = _sign('" data-s="')
LOCAL_ID = _sign('" data-l="')
SPAN = _sign('<span class="')
SPAN_END = _sign("</span>")
GROUP = _sign('<div class="xr-file highlight"')
HEADING_END = _sign("</h3><ul>")
GROUP_END = _sign("</ul></div>")
CODE = _sign("</a> <code>")
MARK = _sign("<mark>")
MARK_END = _sign("</mark>")
NO_SCOPE = _sign("</code> <em>")
ROW_END = _sign("</em></li>")
ENTRY = _sign('<li data-kind="')
# Source text has a sign for each of these, so that escaping it moves nothing.
ESCAPED = {character: _sign(entity) for character, entity in ENTITIES.items()}

_HASH_LENGTH = len("-") + HASH_DIGITS
_ROW = re.compile(rf"{ROW}(?:(~\d+)#)?(\d+)")
_SCOPE = re.compile(f"({SCOPE}[^{SCOPE_END}]*{SCOPE_END})")
_FIRST_LINE = re.compile(r'<span id="L(\d+)">')


def symbol_links(pool: Pool, hints: list[str], keys: Table, labels: list[str]) -> tuple[Table, Table]:
    """Given their slugs, the start tags of links to these symbols, and their labels."""
    tags = pool.join(SYMBOL, pool.each(hints), "-", pool.hexadecimals(keys, HASH_DIGITS), '">')
    return tags, pool.each(list(map(str.replace, labels, hints, repeat(ECHO))))


def file_link(address: str, label: str) -> str:
    """The start of a heading, up to the end tag of its link."""
    stem = address[len("source/") : -len(".html")]
    return f'{FILE}{stem}">{ECHO if label == stem else label}'


def expand(body: str, way_up: str) -> str:
    """`way_up` leads from the page to the prefix."""
    before, *groups = body.split(FILE)
    body = "".join([before, *[_file_rows(group, way_up) for group in groups]])
    before, *names = body.split(NAME)
    body = "".join([before, *[f"{LINK}{_name_address(rest.partition(LINK_END)[0])}{CLASS}{rest}" for rest in names]])
    before, *links = body.split(SYMBOL)
    pieces = [before]
    for stem, _, rest in map(methodcaller("partition", '"'), links):
        pieces.append(f'<a href="{way_up}symbol/{stem}.html"{rest.replace(ECHO, stem[:-_HASH_LENGTH])}')
    pieces = _SCOPE.split("".join(pieces))
    pieces[2::2] = map(str.replace, pieces[2::2], repeat(SAME_SCOPE), pieces[1::2])
    html = (_number_lines("".join(pieces)) if NEXT_LINE in body else "".join(pieces)).encode()
    for sign, markup in _signs(way_up):  # Several times quicker in bytes.
        html = html.replace(sign, markup)
    return html.decode()


@lru_cache(maxsize=10_000)
def _name_address(link: str) -> str:
    return name_address(link.partition(">")[2])


@cache
def _signs(way_up: str) -> list[tuple[bytes, bytes]]:
    return [(sign.encode(), html.format(up=way_up).encode()) for sign, html in SIGNS.items()]


def _file_rows(group: str, way_up: str) -> str:
    heading, *rows = _ROW.split(group)
    path, _, label = heading.partition('">')
    file = f"{way_up}source/{path}"
    pieces = [f'<h3><a href="{file}.html">{path + label[1:] if label.startswith(ECHO) else label}']
    for part, line, rest in zip(rows[0::3], rows[1::3], rows[2::3], strict=True):
        pieces.append(f'<li><a href="{file}{part or ""}.html#L{line}">{line}{rest}')
    return "".join(pieces)


def _number_lines(body: str) -> str:
    """A template may show the code more than once, so each first line starts the count anew."""
    before, *blocks = _FIRST_LINE.split(body)
    return before + "".join(
        "\n</span>".join(
            [f'<span id="L{number}">{line}' for number, line in enumerate(code.split(NEXT_LINE), int(first))]
        )
        for first, code in zip(blocks[0::2], blocks[1::2], strict=True)
    )
