"""Small pieces of HTML. No block holds a blank line, so Markdown passes each through unchanged."""

import re
from collections.abc import Iterable, Sequence

from xrefgen.pages.addresses import OVERVIEW

ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
CONTROLS = {chr(code): f"&#{code};" for code in (*range(32), 127) if chr(code) not in "\t\n"}

# As entities, since one character beyond ASCII makes every step slower for the whole page.
ELLIPSIS = "&#8230;"
DOT = " &#183; "
ABOUT = '<p class="xr-about">'

_COMMON = ENTITIES | {'"': "&quot;", "\n": "&#10;"}
_CONTROL_CODES = str.maketrans(CONTROLS)
_INLINE = _COMMON | CONTROLS
_CHARACTERS = {entity: character for character, entity in _INLINE.items()}
_ENTITY = re.compile(r"&#?\w+;")
_FITS_CODE_SPAN = re.compile(r"[\w~][\w:.~<>,*&()\[\]=+|/ -]*(?<! )")
_NOT_ALPHANUMERIC = re.compile(r"[^A-Za-z0-9\x80-\U0010ffff]")
_PAGER_REACH = 3


def escape(text: str) -> str:
    """Text as one line of HTML, for an element or an attribute."""
    if text.isidentifier():
        return text
    for character, entity in _COMMON.items():
        text = text.replace(character, entity)
    return text if text.isprintable() else text.translate(_CONTROL_CODES)


def escape_all(texts: list[str]) -> list[str]:
    """Quicker for many that seldom hold a line end."""
    whole = "\n".join(texts)
    if whole.count("\n") != len(texts) - 1:
        return list(map(escape, texts))
    return escape(whole).split(_COMMON["\n"])


def unescape(html: str) -> str:
    """Exactly undoes `escape`."""
    return _ENTITY.sub(lambda match: _CHARACTERS[match[0]], html) if "&" in html else html


def code_span(text: str) -> str:
    """Text as inline code in Markdown."""
    if text.replace("::", "_").isidentifier() or (_FITS_CODE_SPAN.fullmatch(text) and "8<" not in text):
        return f"`{text}`"
    return f"<code>{_NOT_ALPHANUMERIC.sub(lambda match: f'&#{ord(match[0])};', text)}</code>"


def link(href: str, text: str) -> str:
    """`href` always comes first in a tag, which is how links are found again to be rewritten."""
    return f'<a href="{href}">{escape(text)}</a>'


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def about(*facts: str) -> str:
    """The line of HTML under a page's title."""
    return f"{ABOUT}{DOT.join(facts)}</p>"


def crumbs(way_up: str, links: Iterable[str] = ()) -> str:
    trail = " / ".join([f'<a href="{way_up}{OVERVIEW}">Overview</a>', *links])
    return f'<nav class="xr-crumbs" aria-label="Breadcrumbs">{trail}</nav>'


def choices(label: str, items: Iterable[str]) -> str:
    return f'<nav class="xr-pager" aria-label="{label}">{" ".join(items)}</nav>'


def choice(href: str, text: str, chosen: bool) -> str:
    return f'<b aria-current="page">{text}</b>' if chosen else link(href, text)


def pager(label: str, hrefs: Sequence[str], current: int, texts: Sequence[str] = ()) -> str:
    """Links to the first page, the last, and those near `current`, which counts from 0."""
    near = range(max(current - _PAGER_REACH, 0), min(current + _PAGER_REACH + 1, len(hrefs)))
    items, previous = [], -1
    for number in sorted({0, *near, len(hrefs) - 1}):
        if number > previous + 1:
            items.append(ELLIPSIS)
        items.append(choice(hrefs[number], texts[number] if texts else str(number + 1), number == current))
        previous = number
    if current + 1 < len(hrefs):
        items.append(f'<a href="{hrefs[current + 1]}" rel="next">Next</a>')
    return choices(label, items)


def table(css_class: str, headings: Sequence[str], rows: Iterable[str]) -> str:
    head = "".join(f"<th>{heading}</th>" for heading in headings)
    return "\n".join([f'<table class="{css_class}"><thead><tr>{head}</tr></thead><tbody>', *rows, "</tbody></table>"])
