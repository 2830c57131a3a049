"""The page of a source file, in parts where it is long."""

from collections.abc import Iterator, Sequence
from functools import cache

from pygments.lexers import get_all_lexers

from xrefgen.index.reader import IndexedFile
from xrefgen.pages.addresses import part_address, part_lines, way_up
from xrefgen.pages.atlas import atlas_of
from xrefgen.pages.chunks import pack_each
from xrefgen.pages.code import linked_code
from xrefgen.pages.context import Context
from xrefgen.pages.lines import Lines
from xrefgen.pages.markup import about, counted, escape, pager
from xrefgen.pages.outlines import file_outlines
from xrefgen.pages.page import Page
from xrefgen.pages.sheaf import Sheaf
from xrefgen.pages.shorthand import NEXT_LINE

RESOLVERS = {
    "syntax": "resolved from its syntax",
    "spelling": "names matched by spelling",
    "compiler": "resolved by the compiler",
    "SCIP": "resolved from a SCIP index",
}

_LEGEND = """<details class="xr-legend"><summary>Legend</summary><ul>
<li><span class="r">reference</span> or declaration &#8594; its definition</li>
<li><span class="d">definition</span> &#8594; its references, declarations, derived classes and overrides</li>
<li><span class="p">several candidates</span> or definitions &#8594; the list of them</li>
<li><span class="d u">unreferenced</span> definition</li>
<li><span class="x">outside name</span>, or a local where it is declared &#8594; everything of that name</li>
</ul></details>"""


def pack_sources(context: Context, numbers: Sequence[int]) -> Iterator[list[bytes]]:
    return map(pack_each, source_pages(context, numbers))


def source_pages(context: Context, numbers: Sequence[int]) -> Iterator[Iterator[Page]]:
    """Those of each file."""
    sheaf = Sheaf(context.index, numbers)
    html = linked_code(sheaf, context.usage)
    for at, outlines in enumerate(file_outlines(sheaf)):
        yield _parts(context, sheaf, at, html, outlines)


def _parts(context: Context, sheaf: Sheaf, at: int, html: Lines, outlines: list[str]) -> Iterator[Page]:
    atlas, file, number = atlas_of(context.index), sheaf.files[at], sheaf.numbers[at]
    address, size, count = atlas.sources[number], part_lines(file.lines), max(file.lines, 1)
    up, starts, first = way_up(address), range(0, count, size), int(sheaf.first_lines[at])
    ends_line = sheaf.texts[at].endswith(b"\n")
    hrefs = [up + part_address(address, part + 1) for part in range(len(starts))]
    ranges = [f"{start + 1:,}-{min(start + size, count):,}" for start in starts]
    name = file.path.rpartition("/")[2]
    shared = {
        "crumbs": atlas.crumbs(file.path, up),
        "title": context.templates.code(name),
        "about": _about(file),
        "legend": _LEGEND,
    }
    whole = f'data-path="{escape(file.path)}" data-lines="{file.lines}" data-part-lines="{size}"'
    for part, start in enumerate(starts):
        lines = html.between(first + start, first + min(start + size, count) - 1)
        code = code_block(lines, start + 1, ends_line or part + 1 < len(starts))
        place = f'{whole} data-first="{start + 1}"'
        slots = shared | {"code": f'<div class="xr-source" {place}>\n{outlines[part]}{code}</div>'}
        if len(starts) > 1:
            slots["parts"] = pager("Parts of this file", hrefs, part, ranges)
            slots["more"] = pager("More of this file", hrefs, part, ranges)
        title = f"{file.path}, lines {ranges[part]}" if part else file.path
        yield context.templates.fill("source", part_address(address, part + 1), title, slots)


def code_block(html: bytes, first: int, ends_line: bool = True, *, anchors: bool = True) -> str:
    start, between = (f'<span id="L{first}">', NEXT_LINE) if anchors else ("<span>", "\n</span><span>")
    end = "\n</span>" if ends_line else "</span>"
    code = html.replace(b"\n", between.encode()).decode()
    numbering = f'style="counter-reset:line {first - 1}"'
    return f'<pre class="xr-code highlight nohighlight" {numbering}><code>{start}{code}{end}</code></pre>'


def _about(file: IndexedFile) -> str:
    facts = [counted(file.lines, "line"), language_title(file.language), RESOLVERS[file.resolver], file.problem]
    return about(*map(escape, filter(None, facts)))


@cache
def language_title(language: str) -> str:
    return next((title for title, aliases, *_ in get_all_lexers(plugins=False) if language in aliases), language)
