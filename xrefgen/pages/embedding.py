"""A symbol's source or references, as a block of HTML for a prose page. Its links count from the prefix."""

import numpy as np

from xrefgen.model import Table
from xrefgen.pages.code import linked_code
from xrefgen.pages.context import Context
from xrefgen.pages.gather import read_fragments
from xrefgen.pages.page import inert
from xrefgen.pages.pool import Pool
from xrefgen.pages.sections import Section
from xrefgen.pages.sheaf import Sheaf
from xrefgen.pages.shorthand import expand
from xrefgen.pages.source import code_block
from xrefgen.pages.symbols.blocks import in_reading_order, under_file_headings


def embed_source(context: Context, key: int) -> str:
    index = context.index
    site = index.main_sites([key])[0]
    sheaf = Sheaf(index, [site["file"]])
    symbol = sheaf.symbols[site["number"]]
    first, last = sheaf.lines.of(np.array([symbol["start"], max(symbol["start"], symbol["end"] - 1)])).tolist()
    html = linked_code(sheaf, context.usage, own_page=False).between(first, last)
    return inert(expand(code_block(html, first + 1, anchors=False), ""))


def embed_references(context: Context, placed: Table, segments: Table) -> str:
    placed = placed.compress(placed["section"] == Section.REFERENCES)
    if not len(placed):
        return "<p>No references.</p>"
    pool, placed = Pool(), in_reading_order(placed)
    pieces = read_fragments(context.handle.store, pool, placed, segments)
    groups = pool.strings(pool.join(*under_file_headings(context.index, pool, placed, pieces)))
    return inert(expand(f'<div class="xr-section">{"".join(groups)}</div>', ""))
