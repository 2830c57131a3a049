"""The files of the `pages` layout, each rendered when a preview asks for it."""

import re

from xrefgen.pages.addresses import site_path
from xrefgen.pages.book import Book
from xrefgen.pages.chunks import address_hash, pages_script
from xrefgen.site.layouts.packed import LAYOUT_SCRIPT, layout_script
from xrefgen.site.shell import Shell

_BUCKET = re.compile(r"chunks/(b(\d{1,5}))\.js")
_ALONE = re.compile(r"chunks/page/([\w.~/-]+\.html)\.js")


def serve_file(book: Book, path: str, shell: Shell) -> bytes | None:
    """`path` counts from the prefix."""
    if path == LAYOUT_SCRIPT:
        return layout_script(book.bits, 0)
    if bucket := _BUCKET.fullmatch(path):
        pages = book.pages_by_hash(int(bucket[2]), book.bits)
        return pages_script(bucket[1], (page for page in pages if address_hash(page.address)))
    if alone := _ALONE.fullmatch(path):
        return pages_script(alone[1], filter(None, [book.page(alone[1])]))
    page = book.page(path) if path.endswith(".html") else None
    return None if page is None else shell.fill(site_path(path, book.options.prefix), page.title, page.body.encode())
