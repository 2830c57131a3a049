from tests.pages.reading import render
from xrefgen.pages.addresses import PART_LINES, WHOLE_FILE_LINES


def test_reference_and_declaration_lead_to_the_definition(shop):
    use, header = shop.source("src/use.cc"), shop.source("include/store.h")
    assert use.target(use.word(5, "put")) == "source/src/shelf.cc.html#L5"
    assert header.target(header.word(12, "put")) == "source/src/shelf.cc.html#L5"
    assert not use.word(5, "put").get("class")


def test_definition_leads_to_its_page(shop):
    page = shop.source("src/shelf.cc")
    assert page.word(5, "put")["class"] == ["d"]
    assert page.follow(page.word(5, "put")).title == "shop::Shelf::put"


def test_declaration_stands_for_a_missing_definition(shop):
    page = shop.source("include/store.h")
    assert page.follow(page.word(6, "put")).title == "shop::Store::put"


def test_several_candidates_are_marked_and_listed(shop):
    page = shop.source("tools/birds.py")
    assert page.word(34, "quack")["class"] == ["p"]
    candidates = page.follow(page.word(34, "quack")).entries("symbols")
    assert candidates == ["birds.Decoy.quack", "birds.Duck.quack", "birds.Mallard.quack"]


def test_several_definitions_are_marked_and_listed(shop):
    page = shop.source("src/use.cc")
    assert page.word(20, "speed")["class"] == ["p"]
    assert page.follow(page.word(20, "speed")).places("definitions") == ["src/use.cc:16", "src/use.cc:18"]


def test_unreferenced_means_no_definite_possible_or_inherited_use(shop):
    assert shop.source("include/store.h").texts("a.u") == ["idle", "TopShelf"]
    assert shop.source("tools/birds.py").texts("a.u") == ["Decoy", "hunt"]


def test_local_leads_to_its_declaration_and_that_to_the_name(shop):
    page = shop.source("src/use.cc")
    assert page.target(page.word(8, "where")) == "source/src/use.cc.html#L6"
    assert page.follow(page.word(6, "where")).places("locals") == ["src/use.cc:6", "src/use.cc:8"]


def test_include_leads_to_the_file_and_strings_hold_no_links(shop):
    page = shop.source("src/use.cc")
    assert page.follow(page.soup.select_one("#L1 a")).title == "include/store.h"
    assert page.texts("#L7 a") == ["puts"]
    assert (page.texts("#L7 .s"), page.texts("#L7 .c")) == (['"put"'], ["// put"])


def test_page_has_legend_outline_and_says_what_resolved_it(shop):
    page = shop.source("src/shelf.cc")
    assert page.text(".xr-about") == "9 lines · C++ · resolved from its syntax"
    assert "unreferenced" in page.text(".xr-legend")
    outline = [(item.text, item["data-depth"], item.a["href"]) for item in page.soup.select(".xr-outline li")]
    assert outline == [("shop", "0", "#L2"), ("Shelf::Shelf", "1", "#L3"), ("Shelf::put", "1", "#L5")]
    assert shop.source("tools/run.sh").text(".xr-about").endswith("names matched by spelling")


def test_long_file_is_split_and_links_reach_the_right_part(tmp_path):
    text = "def first(): return last()\n" + "\n" * WHOLE_FILE_LINES + "def last(): return first()\n"
    site, line = render(tmp_path, {"big.py": text}), WHOLE_FILE_LINES + 2
    start = site.source("big.py")
    end = start.follow(start.word(1, "last"))
    assert end.address == f"source/big.py~{WHOLE_FILE_LINES // PART_LINES + 1}.html"
    assert end.target(end.word(line, "first")) == "source/big.py.html#L1"
    symbol = site.symbol("big.first")
    assert symbol.target(symbol.soup.select_one("#xr-references li a")) == f"{end.address}#L{line}"
    parts = [start, *(site.at(f"source/big.py~{part}.html") for part in (2, 3, 4))]
    assert "".join(part.text(".xr-code") for part in parts) == text


def test_row_of_a_table_is_no_possible_use_of_what_it_defines(tmp_path):
    header = '#define ROW(name, value) name = value,\nenum {\n#include "rows.def"\n};\nint use = USED;\n'
    site = render(tmp_path, {"rows.def": "ROW(USED, 1)\nROW(IDLE, 2)\n", "rows.h": header})
    assert site.source("rows.def").texts("a.u") == ["IDLE"]
    assert [address for address in site.pages if address.startswith("name/possible-")] == []
