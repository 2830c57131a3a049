import re

import pytest
from sphobjinv import Inventory

from tests.site.projects import SMALL, SOURCES, links, make_project, symbol_page, text_of
from tests.support.commands import mkdocs_build, run
from tests.support.sites import check_site, link_faults
from tests.support.trees import read_tree, write_tree

ORDINARY = ["grid[row][column]", "[yes][no]", "[1][2]", "[two words][]", "[x] done", "[Gate]", "a [note][see below]"]
GUIDE = """
# Doors & <gates>

Call [`Door::Open`][], or take [the way in][house::Enter]. [`Door::Lock(int)`][] and [`Gate.swing()`][] and
[`helper@b.c`][] and [Window][]. [A defined link][Gate] and [the file](../xref/source/src/door.cc.md#L3).

[Gate]: https://example.org/

```
[`Missing`][]
@xref source Missing
```

@xref source Door::Open

@xref references Door::Open
"""
HELPERS = {
    "src/a.c": "#define HINGES 2\nstatic int helper(void) { return 1; }",
    "src/b.c": "static int helper(void) { return 2; }",
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    files = {"docs/guide/doors.md": GUIDE, "docs/plain.md": "\n\n".join(ORDINARY)}
    project = make_project(tmp_path_factory.mktemp("prose"), files, sources=SOURCES | HELPERS)
    mkdocs_build(project)
    check_site(project / "site")
    return project / "site"


@pytest.mark.parametrize(
    ("text", "shown_there"),
    [
        ("Door::Open", "house::Door::Open"),
        ("the way in", "house::Enter"),
        ("Door::Lock(int)", "Lock(int turns)"),
        ("Gate.swing()", "Opens it."),
        ("helper@b.c", "src/b.c"),
        ("Window", "house::Window"),
        ("the file", "void Enter(Door* front)"),
    ],
)
def test_a_name_links_to_its_symbol(site, text, shown_there):
    address = links(site / "guide/doors/index.html")[text].partition("#")[0]
    assert shown_there in text_of((site / "guide/doors" / address).read_text("utf-8"))


def test_markdowns_own_references_and_code_come_first(site):
    page = site / "guide/doors/index.html"
    assert links(page)["A defined link"] == "https://example.org/"
    assert "[`Missing`][]\n@xref source Missing" in page.read_text("utf-8")


def test_ordinary_brackets_are_left_alone(site):
    assert re.findall("<p>(.*)</p>", (site / "plain/index.html").read_text("utf-8")) == ORDINARY


def test_directives_embed_linked_source_and_references(site):
    page = site / "guide/doors/index.html"
    _, source, references = page.read_text("utf-8").split('class="xr-embed"')
    assert "void Door::Open() {\n  Lock(false);\n}" in text_of(source)
    assert "Enter" not in source
    assert links(page)["Lock"] == "../../xref/source/src/door.h.html#L6"
    assert "front->Open();" in text_of(references)


def test_a_symbol_lists_the_pages_that_mention_it(site):
    assert "../../guide/doors/" in links(symbol_page(site, "Enter")).values()
    assert "xr-mentions" in symbol_page(site, "Enter").read_text("utf-8")
    assert "xr-mentions" not in symbol_page(site, "visit").read_text("utf-8")


def test_stale_and_ambiguous_names_fail_a_strict_build(tmp_path):
    lines = ["[`Door::Opne`][]", "[`Open`][]", "[it][Door::Lock]", "@xref source Gone", "[file](xref/source/gone.c.md)"]
    log = mkdocs_build(make_project(tmp_path, {"docs/old.md": "\n\n".join(lines)}), succeeds=False).stderr
    assert sorted(re.findall("WARNING.*?xrefgen: (.*)", log)) == [
        "old.md: a link leads to 'xref/source/gone.c.html', which is no page",
        "old.md:1: no symbol is named 'Door::Opne'; near matches: 'house::Door::Open'",
        "old.md:3: 'Open' is ambiguous: write one of 'house::Door::Open', 'house::Window::Open'",
        "old.md:5: 'Door::Lock' is ambiguous: write one of 'house::Door::Lock(bool)', 'house::Door::Lock(int)'",
        "old.md:7: no symbol is named 'Gone'",
    ]


def test_links_lead_into_a_packed_site(tmp_path):
    mkdocs_build(make_project(tmp_path, {"docs/a.md": "[`Gate`][]"}, sources=SMALL, xrefgen={"layout": "packed"}))
    assert re.fullmatch(
        r"\.\./xref/index\.html\?p=symbol/Gate-\w+\.html", links(tmp_path / "site/a/index.html")["Gate"]
    )


def test_a_blogs_excerpts_are_linked_too(tmp_path):
    post = "---\ndate: 2020-01-01\n---\n# News\n\n[`visit`][]\n\n@xref source Gate\n"
    mkdocs_build(make_project(tmp_path, {"docs/blog/posts/a.md": post}, sources=SMALL, plugins=["blog"]))
    check_site(tmp_path / "site")
    assert {"visit", "swing"} <= links(tmp_path / "site/blog/index.html").keys()


def test_mkdocstrings_and_autorefs_keep_their_links_and_inventory(tmp_path):
    files = {
        "docs/api.md": "# Python API\n\n::: garden.Gate\n",
        "docs/a.md": "[`garden.Gate`][], [the heading][python-api], [`Door::Open`][] and [`visit`][].",
    }
    plugins = [{"mkdocstrings": {"handlers": {"python": {"paths": ["src"], "options": {"show_root_heading": True}}}}}]
    mkdocs_build(make_project(tmp_path, files, plugins=["autorefs", *plugins]))
    site = tmp_path / "site"
    assert list(link_faults(read_tree(site))) == []
    found = links(site / "a/index.html")
    assert (found["garden.Gate"], found["the heading"]) == ("../api/#garden.Gate", "../api/#python-api")
    assert found["Door::Open"].startswith("../xref/symbol/Open-")
    assert found["visit"].startswith("../xref/symbol/visit-")
    objects = [(each.name, each.uri_expanded) for each in Inventory(site / "objects.inv").objects]
    assert [uri for name, uri in objects if name == "garden.Gate"] == ["api/#garden.Gate"]
    assert dict(objects)["house::Enter"].startswith("xref/symbol/Enter-")


def test_a_stale_name_is_reported_once_beside_autorefs(tmp_path):
    make_project(tmp_path, {"docs/a.md": "[`Gone`][]"}, sources=SMALL, plugins=["autorefs"])
    assert run("mkdocs", "build", cwd=tmp_path).stderr.count("Gone") == 1


def test_the_inventory_names_existing_pages_in_sphinxs_roles(site):
    objects = Inventory(site / "objects.inv").objects
    assert all((site / each.uri_expanded).is_file() for each in objects)
    assert {
        ("house::Door", "cpp", "class"),
        ("house::Door::Open", "cpp", "function"),
        ("HINGES", "c", "macro"),
        ("garden", "py", "module"),
        ("garden.Gate.swing", "py", "method"),
    } <= {(each.name, each.domain, each.role) for each in objects}
    assert "helper" not in {each.name for each in objects}


def test_a_name_with_control_characters_reaches_its_page_and_the_inventory(tmp_path):
    code = "export class Keys { 'a\0b\x1fc\x01<d'() {} }\n" + "// Enough text to be no binary file.\n" * 100
    write_tree(tmp_path / "src", {"keys.ts": code})
    run("xrefgen", "build", tmp_path / "src", "-o", tmp_path / "site")
    (method,) = (each for each in Inventory(tmp_path / "site/objects.inv").objects if each.role == "method")
    assert "a&#0;b&#31;c&#1;&lt;d" in (tmp_path / "site" / method.uri_expanded).read_text()
