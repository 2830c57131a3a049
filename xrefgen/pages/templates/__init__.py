"""Markdown templates with `$slots`. A heading whose slots are all empty is left out, with what stands under it.

Slots hold HTML, which Markdown passes through. So where HTML is wanted, the template is converted, and no page is.
"""

import re
from dataclasses import dataclass
from functools import cache, reduce
from itertools import zip_longest
from operator import or_
from pathlib import Path
from string import Template
from typing import NamedTuple

import numpy as np
import pyromark

from xrefgen.errors import XrefgenError
from xrefgen.model import Table
from xrefgen.pages.markup import CONTROLS, code_span, escape, unescape
from xrefgen.pages.page import RECORD_END, Page
from xrefgen.pages.pool import Column, Pool

PAGE_MARK = '<div class="xr-page"'  # Starts every generated page.

_BUILT_IN = Path(__file__).parent
_HEADING = re.compile(r"^##+ ", re.MULTILINE)
_HEADED = "\x1e"  # Starts the text of such a heading, so that it is found in either form.
_BEFORE_HEADING = re.compile(rf"^(?=(?:#+ |<h\d>){_HEADED})", re.MULTILINE)
_MARKER = PAGE_MARK + ' data-page="{}" data-address="$address"></div>\n\n'
_EDGE = "\x1f"  # On each side of a slot's name.
_INLINE_SLOTS = ("address", "title")
_BLOCK_START, _BLOCK_END = f'<div slot="{_EDGE}', f'{_EDGE}" slot>'  # Markdown reads this as it would the slot's HTML.


class _Part(NamedTuple):
    """Some text and the slot after it. They are left out if all the slots that they need are empty."""

    text: str
    slot: str
    needs: frozenset[str]


def read_templates(overrides: Path | None = None) -> dict[str, str]:
    texts = {file.stem: file.read_text("utf-8") for file in sorted(_BUILT_IN.glob("*.md"))}
    if overrides is None:
        return texts
    if not overrides.is_dir():
        raise XrefgenError(f"the templates folder {overrides} does not exist")
    return texts | {file.stem: _read_override(file, texts) for file in sorted(overrides.glob("*.md"))}


def _read_override(file: Path, built_in: dict[str, str]) -> str:
    if file.stem not in built_in:
        raise XrefgenError(f"{file} replaces no template; there are {', '.join(f'{n}.md' for n in built_in)}")
    template = Template(file.read_text("utf-8-sig", errors="replace"))
    if not template.is_valid():
        raise XrefgenError(f"{file} has a $ that starts no slot; write $$ for a dollar sign")
    slots = Template(built_in[file.stem]).get_identifiers()
    for slot in template.get_identifiers():
        if slot not in slots:
            raise XrefgenError(f"{file} has the unknown slot ${slot}; its slots are {', '.join(slots)}")
    return template.template.translate(dict.fromkeys(map(ord, CONTROLS)))  # They would be read as signs.


@dataclass(frozen=True)
class Templates:
    texts: dict[str, str]
    markdown: bool = False  # Whether pages are wanted as Markdown or as HTML.

    def code(self, text: str) -> str:
        """Text as inline code, for a title."""
        return code_span(text) if self.markdown else f"<code>{escape(text)}</code>"

    def codes(self, pool: Pool, escaped: Table) -> Table:
        if self.markdown:
            return pool.each([code_span(unescape(html)) for html in pool.short_strings(escaped)])
        return pool.join("<code>", escaped, "</code>")

    def fill(self, kind: str, address: str, title: str, slots: dict[str, str]) -> Page:
        """`slots` holds only those that are not empty."""
        slots = slots | {"address": address}
        parts = (part for part in _parts(kind, self.texts[kind], self.markdown) if not part.needs.isdisjoint(slots))
        return Page(address, title, "".join([part.text + slots.get(part.slot, "") for part in parts]))

    def fill_all(self, kind: str, pool: Pool, addresses: Table, titles: Table, slots: dict[str, Column]) -> Table:
        """The records of many pages."""
        given = {slot: pool.piece(each) if isinstance(each, str) else each for slot, each in slots.items()}
        given["address"] = addresses
        columns: list[Column] = []
        for text, slot, needs in _parts(kind, self.texts[kind], self.markdown):
            shown = reduce(or_, [given.get(name, 0) != 0 for name in needs])
            if np.any(shown):
                pieces = pool.piece(text) * shown, given.get(slot, 0)
                columns += (np.broadcast_to(each, addresses.shape) for each in pieces if np.any(each))
        return pool.join(addresses, RECORD_END, titles, RECORD_END, *columns, RECORD_END)


@cache
def _parts(kind: str, template: str, markdown: bool) -> list[_Part]:
    whole = _marked(_MARKER.format(kind) + template.strip() + "\n", markdown)
    parts, between = [], "\n\n" if markdown else "\n"
    for position, block in enumerate(_BEFORE_HEADING.split(whole)):
        marked = block.replace(_HEADED, "").split(_EDGE)
        texts, slots = marked[0::2], marked[1::2]
        needs = frozenset(slots if position and slots else ["address"])
        for text, slot, after in zip_longest(texts, slots, texts[1:], fillvalue=""):
            # A slot that is a paragraph by itself takes the line ends before it along.
            is_paragraph = slot and text == between and after.startswith(between)
            parts.append(_Part(text, slot, frozenset([slot]) if is_paragraph else needs))
    return parts


def _marked(template: str, markdown: bool) -> str:
    marks = {
        slot: f"{_EDGE}{slot}{_EDGE}" if slot in _INLINE_SLOTS else f"{_BLOCK_START}{slot}{_BLOCK_END}"
        for slot in Template(template).get_identifiers()
    }
    text = _HEADING.sub(rf"\g<0>{_HEADED}", Template(template).substitute(marks))
    if not markdown:
        text = pyromark.html(text, options=pyromark.Options.ENABLE_TABLES)
    return text.replace(_BLOCK_START, _EDGE).replace(_BLOCK_END, _EDGE)
