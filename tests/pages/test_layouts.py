import json
import random
import re
from html import unescape
from zlib import crc32

import pyromark
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown import Markdown

from tests.pages.reading import Pages, all_pages
from tests.support.commands import run, xrefgen
from tests.support.indexing import with_index
from tests.support.sites import check_site
from tests.support.trees import read_tree, write_tree
from xrefgen.errors import XrefgenError
from xrefgen.pages.book import Book, Mention, PageOptions
from xrefgen.pages.lookup import find_symbols
from xrefgen.pages.scripts import script, script_data
from xrefgen.pages.sections import SLICE_ROWS
from xrefgen.site import hosts, layouts
from xrefgen.site.builder.stashing import StashingExtension
from xrefgen.site.shell import BODY, Shell

AWKWARD = {
    "aux/con.py": "def index(): ...\n",
    "templates/_private.py": "from aux.con import index\nindex()\n",
    "README/index.c": "int Value, value;\n",
    "a b/#1 100%?.c": '#include "../Case.h"\n#include "../case.h"\nint naïve = ONE + TWO;\n',
    "Case.h": "#define ONE 1\n",
    "case.h": f"#define TWO 2\nint {'long' * 250};\n",
    "語/.c.c/x.c": "int hidden;\n",
    "語/busy.py": "def busy(x):\n" + "    busy(x.busy)\n" * (SLICE_ROWS + 1) + "\n" * 6000,
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return write_tree(tmp_path_factory.mktemp("awkward"), AWKWARD)


def with_book(root, use, **options):
    return with_index(root, lambda index, cache: use(Book(index, cache, PageOptions(**options))), jobs=1)


def test_awkward_names_make_a_sound_site(root, tmp_path):
    result = xrefgen("build", root, "-o", tmp_path / "site")
    assert "Layout: pages" in result.stderr
    check_site(tmp_path / "site")


def test_preview_renders_on_request_what_a_build_writes(root, tmp_path):
    def compare(book):
        shell = Shell(f"<body>{BODY}</body>")
        layouts.write_pages(book, tmp_path, shell)
        layouts.write_chunks(book, tmp_path)
        written = {path: data for path, data in read_tree(tmp_path).items() if not re.match("chunks/[pl]", path)}
        fresh = Book(book.index, book.cache)
        assert {path: layouts.serve_file(fresh, path, shell) for path in written} == written
        missing = ["symbol/x-000000000000.html", "source/none.html", "source/Case.h~9.html", "list/x.html", "x.css"]
        assert [layouts.serve_file(fresh, path, shell) for path in missing] == [None] * len(missing)
        return written

    assert any("~references-2" in path for path in with_book(root, compare))


def test_each_long_page_is_in_the_shard_that_its_address_names(root, tmp_path):
    pages = with_book(root, lambda book: layouts.write_chunks(book, tmp_path) or all_pages(book))
    shards = json.loads(re.search("{.*}", (tmp_path / "chunks/layout.js").read_text())[0])["shards"]
    for address in pages:
        if "~" in address or not address.startswith(("symbol/", "name/")):
            assert (
                f'"{address}"'.encode("utf-16-le")
                in (tmp_path / f"chunks/p{crc32(address.encode()) % shards}.js").read_bytes()
            )


@pytest.mark.parametrize(
    "limit", [hosts.Size(20, 1e9, 1e9), hosts.Size(1e9, 200_000, 1e9), hosts.Size(1e9, 1e9, 50_000)]
)
def test_auto_packs_a_site_that_any_host_would_refuse(root, monkeypatch, limit):
    monkeypatch.setitem(hosts.HOSTS, "small", hosts.Host("Small", ".invalid", limit))
    assert with_book(root, lambda book: layouts.choose_layout(book, 10_000)) == "packed"


def test_changed_mentions_reach_cached_pages(root):
    def mentioning(*titles):
        def read(book):
            (symbol,) = find_symbols(book.index, "ONE")
            book.mention({symbol.key: [Mention(title, "guide/") for title in titles]})
            return Pages(all_pages(book)).symbol("ONE").entries("mentions")

        return with_book(root, read)

    assert [mentioning("<First>"), mentioning("Second"), mentioning()] == [["<First>"], ["Second"], []]


def test_changed_template_applies_to_cached_pages(root, tmp_path):
    with_book(root, all_pages)
    write_tree(tmp_path, {"symbol.md": "# $title\n\n*100% $$ours*\n\n## Uses\n\n$references\n"})
    pages = {title: body for title, body in with_book(root, all_pages, templates=tmp_path).values() if "ours" in body}
    assert "<em>100% $ours</em>" in pages["ONE"]
    assert "<h2>Uses</h2>" in pages["ONE"]
    assert "Uses" not in pages["Value"]


_ODD_TEMPLATE = """**$title** $about *as it stands*

> ## Quoted
>
> [A link](../index.html)

Underlined
---

### Uses of $title

$references

## Members

| Table |
|---|
| *cell* |

$members
"""


@pytest.mark.parametrize("overrides", [{}, {"symbol.md": _ODD_TEMPLATE}])
def test_html_is_what_the_markdown_converts_to(root, tmp_path, overrides):
    def both(book):
        return all_pages(book), all_pages(book, markdown=True)

    html, markdown = with_book(root, both, templates=write_tree(tmp_path, overrides))
    for address, (title, body) in markdown.items():
        converted = pyromark.html(body, options=pyromark.Options.ENABLE_TABLES)
        assert (html[address][0], unescape(html[address][1]).split()) == (title, unescape(converted).split())


_CROWDED_TEMPLATE = """$signature
*between*
$definitions

<div class="xr-own" markdown>

*inside*

</div>

<details>

$references

</details>

    $members
"""


@pytest.mark.parametrize("overrides", [{}, {"symbol.md": _ODD_TEMPLATE}, {"symbol.md": _CROWDED_TEMPLATE}])
def test_stashing_changes_nothing_that_python_markdown_makes(root, tmp_path, overrides):
    plain, stashing = (Markdown(extensions=["extra", *more]) for more in ([], [StashingExtension()]))
    pages = with_book(root, lambda book: all_pages(book, markdown=True), templates=write_tree(tmp_path, overrides))
    for address, (_, body) in pages.items():
        assert stashing.reset().convert(body) == plain.reset().convert(body), address
    assert stashing.htmlStash.html_counter > plain.htmlStash.html_counter


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("other.md", "", "replaces no template"),
        ("name.md", "$doc", r"unknown slot \$doc"),
        ("name.md", "5 $", "dollar"),
    ],
)
def test_faulty_template_is_named(root, tmp_path, name, text, cause):
    with pytest.raises(XrefgenError, match=f"{name}.*{cause}"):
        with_book(root, all_pages, templates=write_tree(tmp_path, {name: text}))


def test_scripts_are_the_same_in_every_process():
    """The compressor can vary, about once in 8,000 times, where some of the first bytes recur."""
    program = """
import random, zlib
from xrefgen.pages.scripts import script
chance, checksum = random.Random(1), 0
for _ in range(30_000):
    head = chance.randbytes(28)
    data = b"-".join([head, *(head[start : start + 4] for start in range(24)), b"." * 400])
    checksum = zlib.crc32(script("", data), checksum)
print(checksum)
"""
    assert len({run("python", "-c", program).stdout for _ in range(2)}) == 1


@given(st.binary(max_size=3000) | st.integers().map(lambda seed: random.Random(seed).randbytes(200_000)))
def test_any_data_makes_one_well_formed_string(data):
    assert re.fullmatch(r'xrefgenChunk\("key",\d+(,"[^"\\\r\n]*"){2}\);\n', script("key", data).decode("utf-16"))
    assert script_data(script("key", data)) == data
