"""A page, as a record in a script and as a Markdown file."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import repeat

from msgspec import Struct

from xrefgen.pages.addresses import OVERVIEW, directory_form, way_up
from xrefgen.pages.markup import escape
from xrefgen.pages.shorthand import expand

RECORD_END = "\0"  # After each field of a record.

_LINK = re.compile(r'<a href="(?!#)([^"#]*+)(?=[^"]*+"( data-prose)?)')
_JINJA = re.compile(r"\{(?=[{%#])")
_HTML_LINE = re.compile(r"^<.*", re.MULTILINE)
_LINK_TEXT_END = re.compile(r"\](?=[(\[:])")


class Page(Struct, gc=False):
    address: str
    title: str  # Plain text.
    body: str  # In shorthand until it is `expanded`.


def as_record(page: Page) -> bytes:
    fields = page.address, page.title.replace(RECORD_END, ""), page.body, ""
    # One by one, since a single character beyond ASCII would slow the whole.
    return RECORD_END.encode().join(map(str.encode, fields))


def read_records(records: bytes) -> Iterator[Page]:
    fields = records.decode().split(RECORD_END)
    return map(Page, fields[0::3], fields[1::3], fields[2::3])


def expanded(page: Page) -> Page:
    return Page(page.address, page.title, expand(page.body, way_up(page.address)))


def as_markdown_file(page: Page, directory_urls: bool) -> str:
    """The page for another site builder, which is to keep it out of its own search."""
    body = page.body
    if directory_urls:
        body = _with_directory_urls(body, "" if page.address == OVERVIEW else "../")
    # Themes print a title as it stands.
    title = json.dumps(escape(page.title).encode("ascii", "xmlcharrefreplace").decode())
    return inert(f"---\ntitle: {title}\nsearch:\n  exclude: true\nhide:\n  - navigation\n  - toc\n---\n\n{body}")


def inert(markdown: str) -> str:
    """Python-Markdown expands tabs, template plugins run what looks like Jinja, and Zensical finds links in HTML."""
    if _LINK_TEXT_END.search(markdown):
        markdown = _HTML_LINE.sub(lambda line: _LINK_TEXT_END.sub("&#93;", line[0]), markdown)
    return _JINJA.sub("&#123;", markdown).replace("\t", "&#9;")


def _with_directory_urls(html: str, start: str) -> str:
    """Puts `start` before each link that leaves the page."""
    pieces = _LINK.split(html)
    pieces[1::3] = map(_moved_link, pieces[1::3], pieces[2::3], repeat(start))
    del pieces[2::3]
    return "".join(pieces)


@lru_cache(maxsize=50_000)
def _moved_link(path: str, to_prose: str | None, start: str) -> str:
    if ":" in path or path.startswith("/"):
        return f'<a href="{path}'
    if not to_prose and path.endswith(".html"):
        path = directory_form(path)
    return f'<a href="{start + path or "./"}'
