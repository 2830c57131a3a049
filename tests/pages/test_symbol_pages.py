from tests.pages.reading import Row, render
from xrefgen.pages.sections import SLICE_ROWS


def test_head_gives_kind_name_signature_and_doc(shop):
    page = shop.symbol("shop::Store")
    assert page.text("h1") == "shop::Store"
    assert page.text(".xr-about").startswith("class in shop")
    assert page.text(".xr-signature") == "class Store"
    assert page.text(".xr-doc") == "Keeps <b>goods</b> & more."


def test_doc_may_end_the_line_or_be_a_docstring(shop):
    assert shop.symbol("shop::Shelf::count").text(".xr-doc") == "How many it holds."
    assert shop.symbol("birds.Duck").text(".xr-doc") == "Swims.\n\nAnd *dives*."
    assert shop.symbol("shop::TopShelf").texts(".xr-doc") == []


def test_doc_is_the_run_of_comments_just_above(tmp_path):
    text = "// Licence.\n\n/**\n * One.\n *   Two.\n */\nint a;\n// ----\n// Three.\nint b, c;\nint d;  // 16\n"
    site = render(tmp_path, {"a.c": text})
    assert [site.symbol(name).texts(".xr-doc") for name in "abd"] == [["One.\nTwo."], ["Three."], []]


def test_doc_never_comes_from_another_file(tmp_path):
    files = {"a.cc": "// No.", "b.cc": "int b;\n// No.\n", "c.cc": "template <class T>\nclass C {};"}
    site = render(tmp_path, files)
    assert [site.symbol(name).texts(".xr-doc") for name in "bC"] == [[], []]


def test_page_shows_the_first_two_distinct_docs(tmp_path):
    docs = ["One.", "One.", "Two.", "One.", "Three."]
    site = render(tmp_path, {f"{at}.h": f"// {doc}\nint f(void);\n" for at, doc in enumerate(docs)})
    assert site.symbol("f").texts(".xr-doc") == ["One.", "Two."]


def test_long_signature_is_cut_between_characters(tmp_path):
    site = render(tmp_path, {"a.py": f"def f(a='{'é' * 300}'): ...\n"})
    assert site.symbol("a.f").text(".xr-signature") == f"def f(a='{'é' * 196}…"


def test_doc_may_stand_above_attributes_but_not_above_other_code(tmp_path):
    files = {
        "a.cc": "/// One.\ntemplate <class T,\n class U>\nclass V {};\n/// No.\ntemplate class V<int, int>;\nint w;\n",
        "b.py": "# Two.\n@cache\ndef f(): ...\ndef g(): ...\n# No.\nf()\ndef h(): ...\n",
    }
    site = render(tmp_path, files)
    docs = [site.symbol(name).texts(".xr-doc") for name in ("V", "w", "b.f", "b.g", "b.h")]
    assert docs == [["One."], [], ["Two."], [], []]


def test_definition_and_declaration_are_both_listed(shop):
    rows = shop.symbol("shop::Shelf::put").rows("definitions")
    assert {(row.path, row.line, row.tags) for row in rows} == {
        ("include/store.h", 12, "declaration"),
        ("src/shelf.cc", 5, "definition"),
    }


def test_members_and_hierarchy_go_both_ways(shop):
    shelf = shop.symbol("shop::Shelf")
    assert sorted(shelf.entries("members")) == ["shop::Shelf::Shelf", "shop::Shelf::count", "shop::Shelf::put"]
    assert (shelf.entries("bases"), shelf.entries("derived")) == (["shop::Store"], ["shop::TopShelf"])
    assert shop.symbol("shop::Store::put").entries("overriders") == ["shop::Shelf::put", "shop::TopShelf::put"]
    assert shop.symbol("shop::TopShelf::put").entries("overrides") == ["shop::Shelf::put", "shop::Store::put"]


def test_callers_and_callees(shop):
    assert shop.symbol("stock").entries("callees") == ["shop::Shelf::put", "shop::Store::put"]
    assert shop.symbol("shop::Store::put").entries("callers") == ["stock"]


def test_rows_have_line_scope_and_roles(shop):
    assert shop.symbol("shop::Shelf::count").rows("references") == [
        Row("src/shelf.cc", 4, ": count(size) {}", "in Shelf::Shelf()", "write"),
        Row("src/shelf.cc", 6, "count = count + item;", "in Shelf::put()", "read write"),
        Row("src/shelf.cc", 7, "return count;", "in Shelf::put()", "read"),
        Row("src/use.cc", 6, "int* where = &shelf->count;", "in stock()", "address"),
    ]


def test_row_is_highlighted_marks_each_hit_and_links_to_its_line_and_scope(shop):
    page = shop.symbol("shop::Shelf::put")
    (row,) = [row for row in page.soup.select("#xr-references li") if row.a.text == "5"]
    assert [mark.text for mark in row.select("mark")] == ["put", "put"]
    assert [number.text for number in row.select("span.m")] == ["2", "3"]
    assert page.target(row.a) == "source/src/use.cc.html#L5"
    assert page.follow(row.i.a).title == "stock"
    assert page.text("#xr-references .xr-count") == "5 references in 4 files"


def test_hand_written_code_comes_before_tests_and_generated_files(shop):
    groups = shop.symbol("shop::Shelf::put").soup.select("#xr-references .xr-file")
    assert [(group.h3.text, group.get("data-origin")) for group in groups] == [
        ("include/store.h", None),
        ("src/use.cc", None),
        ("a_tests/shelf_test.cc", "test"),
        ("gen/table.cc", "generated"),
    ]


def test_calls_through_an_overridden_method_are_labelled_with_it(shop):
    page = shop.symbol("shop::Shelf::put")
    assert page.places("through") == ["src/use.cc:4"]
    assert page.text("#xr-through h3 small") == "through shop::Store::put"
    assert shop.symbol("shop::Store::put").rows("through") == []


def test_call_that_names_the_base_reaches_no_override(shop):
    through = shop.symbol("shop::TopShelf::put").places("through")
    assert sorted(through) == ["a_tests/shelf_test.cc:2", "gen/table.cc:2", "src/use.cc:4", "src/use.cc:5"]
    assert shop.symbol("birds.Mallard.quack").places("through") == ["tools/birds.py:35"]


def test_reading_a_property_reaches_its_overrides(shop):
    assert shop.symbol("birds.Mallard.size").places("through") == ["tools/birds.py:36"]


def test_constructor_lists_the_constructions_of_its_class(shop):
    assert shop.symbol("shop::Shelf::Shelf").places("constructions") == ["src/use.cc:10"]
    assert shop.symbol("birds.Duck.__init__").places("constructions") == ["tools/birds.py:36"]


def test_possible_uses_are_listed_apart_from_definite_ones(shop):
    page = shop.symbol("birds.Decoy.quack")
    assert page.rows("references") == []
    assert page.places("possible") == ["tools/birds.py:34"]


def test_use_with_many_candidates_is_counted_and_linked(tmp_path):
    classes = "".join(f"class C{n}:\n    def go(self): ...\n" for n in range(4))
    page = render(tmp_path, {"m.py": f"{classes}def run(x):\n    x.go()\n    x.go()\n"}).symbol("m.C0.go")
    assert page.rows("possible") == []
    assert page.text("#xr-possible .xr-note").startswith("2 possible references")
    assert page.follow(page.soup.select_one("#xr-possible a")).places("possible") == ["m.py:10", "m.py:11"]


def test_long_lists_are_paginated_and_complete(tmp_path):
    count = 2 * SLICE_ROWS + 7
    members = "".join(f"    m{n} = target\n" for n in range(count))
    site = render(tmp_path, {"a.py": f"target = 1\nclass Big:\n{members}", "b.py": "from a import target\n"})
    slices = list(site.symbol("a.target").slices("references"))
    assert len(slices) == 3
    assert [place for page in slices for place in page.places("references")] == [
        *(f"a.py:{line}" for line in range(3, count + 3)),
        "b.py:1",
    ]
    listed = [name for page in site.symbol("a.Big").slices("members") for name in page.entries("members")]
    assert sorted(listed) == sorted(f"a.Big.m{n}" for n in range(count))


def test_long_line_is_cut_around_its_hit(tmp_path):
    line = f"x = ['{'é' * 300}', target, '{'z' * 300}']"
    page = render(tmp_path, {"m.py": f"target = 1\n{line}\n"}).symbol("m.target")
    (row,) = page.rows("references")
    assert len(row.code) == 160
    assert row.code[0] == row.code[-1] == "…"
    assert row.code[1:-1] in line
    assert page.texts("#xr-references mark") == ["target"]
    assert [span.text[-2:] for span in page.soup.select("#xr-references span.s")] == ["é'", "zz"]


def test_caller_stands_once_though_two_files_define_it(tmp_path):
    caller = "int work(void);\nint run(void) { return work(); }\n"
    site = render(tmp_path, {"posix.c": caller, "windows.c": caller, "work.c": "int work(void) { return 0; }\n"})
    assert site.symbol("work").entries("callers") == ["run"]


def test_signature_is_left_out_only_where_it_is_just_the_name(tmp_path):
    site = render(tmp_path, {"a.c": "#define ROWS MADE,\nenum { BARE,\nROWS };\nenum { GIVEN   =\t2 };\n"})
    assert [site.symbol(name).texts(".xr-signature") for name in ("BARE", "MADE", "GIVEN")] == [
        [],
        ["ROWS"],
        ["GIVEN = 2"],
    ]
