"""What a tree holds stays text on every page, in HTML and in Markdown."""

import random

import markdown
import numpy as np
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.pages.reading import Pages, all_pages, render
from tests.support.indexing import with_index
from tests.support.trees import write_tree
from xrefgen.pages.book import Book
from xrefgen.pages.lines import Lines
from xrefgen.pages.page import Page, as_markdown_file

TRAPS = [
    "<img src=x onerror=alert(1)>",
    "</script></pre></div>",
    "{{ 7*7 }} {% raw %} {# x #} {: .x }",
    "--8<-- 'x'",
    "**a** __b__ `c` [d](e) | f |",
    "&amp; &#60; %s %(address)s $title",
    "\x01\x02\x03\x1b\x0c\t\x7f\x85",
    "é語😀",
]
TRAP = " ".join(TRAPS)
FILE_NAME = '<b>`{{x}}`*[a]*&amp;%s"#?.py'
CODE = f'# {TRAP}\n\n\ndef __bold__(a="{TRAP}"):\n    r"""{TRAP}\n\n    # Heading\n    """\n__bold__()\n'
TREE = {
    FILE_NAME: CODE.encode(),
    "<i>/ops.cc": b"template <class T> struct V {};\ntemplate <> struct V<int> { V operator|(V); V operator<(V); };\n",
    "<u>.c": b"\0" * 50,
}


def from_markdown(address, title, body):
    text = as_markdown_file(Page(address, title, body), directory_urls=False)
    assert not any(trap in text for trap in ("{{", "{%", "{#", "--8<--", "]("))
    return title, markdown.markdown(text.split("\n---\n", 1)[1], extensions=["extra", "toc", "smarty"])


@pytest.fixture(scope="module", params=["html", "markdown"])
def site(request, tmp_path_factory):
    root = write_tree(tmp_path_factory.mktemp("traps"), TREE)
    if request.param == "html":
        return Pages(with_index(root, lambda *both: all_pages(Book(*both)), jobs=1))
    pages = with_index(root, lambda *both: all_pages(Book(*both), markdown=True), jobs=1)
    return Pages({address: from_markdown(address, *page) for address, page in pages.items()})


def test_no_text_becomes_an_element(site):
    for address in site.pages:
        assert site.at(address).soup.select("img, script, strong, u, h1 b, td b, td i, h3 b") == [], address


def test_source_and_file_name(site):
    page = site.source(FILE_NAME)
    assert page.text("h1") == page.soup.select_one(".xr-source")["data-path"] == FILE_NAME
    assert page.text(".xr-code") == CODE
    assert site.at("index.html").texts(".xr-files a") == ["<i>/", FILE_NAME]


def test_names_docs_and_rows(site):
    (page,) = [site.at(address) for address in site.pages if address.startswith("symbol/bold__-")]
    assert page.text("h1") == page.title
    assert page.title.endswith("__bold__")
    assert page.text(".xr-doc").startswith(TRAPS[0])
    assert all(trap in page.text(".xr-doc") for trap in TRAPS[:6])
    (row,) = page.rows("definitions")
    assert row.path == FILE_NAME
    assert row.code.strip("…") in CODE
    for name in ("operator|", "operator<"):
        (page,) = [site.at(address) for address, (title, _) in site.pages.items() if title.endswith(f"::{name}")]
        assert page.text("h1") == page.title


PIECES = ["a", "b", "é", " ", "\n", "\n\n", "\t", "(", ")", "{", "}", ";", "=", '"', "'", "/*", "*/", "//", "#", '"""']
PIECES += ["\\\n", "def f(a): ", "int g(int b) ", "class C", '#include "x.h"\n', "#define M(a) ", "x" * 170, *TRAPS]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=25).map(lambda pieces: "// plain start\n" * 9 + "".join(pieces))


@settings(max_examples=12)
@given(st.lists(TEXTS, min_size=10, max_size=10))
def test_source_pages_and_rows_show_the_text_of_the_file(tmp_path_factory, texts):
    files = {f"f{number}{ending}": text for number, text in enumerate(texts) for ending in (".cc", ".py", ".sh")}
    site = render(tmp_path_factory.mktemp("texts"), {path: text.encode() for path, text in files.items()})
    shown = [site.at(address) for address in site.pages if address.startswith("source/")]
    assert len(shown) > len(files) // 2  # The rest have so many control characters that they count as binary.
    for page in shown:
        assert page.text(".xr-code") == files[page.title]
        assert page.texts(".xr-code > code > span") == [f"{line}\n" for line in files[page.title].split("\n")[:-1]] + [
            line for line in files[page.title].split("\n")[-1:] if line
        ]
    for _, html in site.pages.values():
        assert html.count("<span") == html.count("</span>")
        for group in BeautifulSoup(html, "html.parser").select(".xr-file") if "xr-file " in html else ():
            lines = files[group.h3.a.text].split("\n")
            for row in group.select("li"):
                assert row.code.text.strip("…") in lines[int(row.a.text) - 1]


@pytest.mark.parametrize("seed", range(3))
def test_lines_are_trimmed_as_strip_does(seed):
    chance = random.Random(seed)
    for _ in range(300):
        text = b"".join(chance.choices([b"a", b" ", b"\t", b"\n", b" " * 10, b" " * 33], k=chance.randrange(1, 12)))
        lines, numbers = Lines(text), np.arange(text.count(b"\n") + 1)
        trimmed = list(map(text.__getitem__, map(slice, lines.text_starts(numbers), lines.text_ends(numbers))))
        assert trimmed == [line.strip() for line in text.split(b"\n")]


def test_a_line_that_is_asked_for_often_is_trimmed_once():
    lines, asked = Lines(b" " * 1_000_000 + b"x" + b" " * 1_000_000), np.zeros(1_000_000, np.intp)
    assert {*lines.text_starts(asked)} == {1_000_000}
    assert {*lines.text_ends(asked)} == {1_000_001}
