import io

import pytest

from tests.support.commands import xrefgen
from tests.support.indexing import with_index
from tests.support.trees import write_tree
from xrefgen.pages.listing import list_references


def listing(root, name, path_glob=None):
    out = io.StringIO()
    with_index(root, lambda index, _: list_references(index, name, path_glob, out), jobs=1)
    return out.getvalue()


@pytest.mark.usefixtures("shop")
class TestShop:
    def test_bare_name_lists_everything_so_spelled(self, shop_root):
        assert listing(shop_root, "item", "src/*") == (
            "src/shelf.cc\n"
            "  5  int Shelf::put(int item) {  in Shelf::put()  argument\n"
            "  6  count = count + item;  in Shelf::put()\n"
            "src/use.cc\n"
            "  12  for (int item : all) puts(item);  in each()  local\n"
            "  13  auto twice = [](int item) { return item * 2; };  in each()  argument\n"
        )

    def test_line_stands_once_and_strings_and_comments_never(self, shop_root):
        assert listing(shop_root, "put", "use.cc") == (
            "src/use.cc\n  4  store->put(1);  in stock()\n  5  shelf->put(2); shelf->put(3);  in stock()\n"
        )

    @pytest.mark.parametrize("name", ["Store::put", "shop::Store::put", "::shop::Store::put", "Store.put"])
    def test_qualified_name_lists_that_symbol_alone(self, shop_root, name):
        assert listing(shop_root, name) == (
            "include/store.h\n  6  virtual int put(int item) = 0;  in Store\n"
            "src/use.cc\n  4  store->put(1);  in stock()\n"
        )

    def test_qualifier_matches_whole_words(self, shop_root):
        assert listing(shop_root, "helf::put") == ""

    def test_possible_uses_are_counted_on_standard_error(self, shop_root):
        result = xrefgen("refs", "Decoy.quack", shop_root)
        assert result.stdout == "tools/birds.py\n  18  def quack(self):  in Decoy\n"
        assert "1 possible use" in result.stderr


@pytest.mark.parametrize(("before", "after"), [(0, 400), (400, 0), (400, 400), (70, 79), (70, 80)])
def test_long_line_keeps_its_hit(tmp_path, before, after):
    line = f"'{'é' * before}', hit, '{'z' * after}'"
    shown = listing(write_tree(tmp_path, {"m.py": line}), "hit").splitlines()[1].removeprefix("  1  ")
    assert " hit," in shown
    assert shown.strip("…") in line
    assert len(shown) <= 160
    assert (shown == line) == (len(line) <= 160)
    assert (shown[0] == "…", shown[-1] == "…") == (not line.startswith(shown[:-1]), not line.endswith(shown[1:]))


def test_text_cannot_steer_the_terminal(tmp_path):
    write_tree(tmp_path, {"m.py": "hit('\x1b[2J\x07\u202e')\n"})
    assert listing(tmp_path, "hit") == "m.py\n  1  hit('\\x1b[2J\\x07\\u202e')\n"


def test_name_may_hold_a_dot(tmp_path):
    write_tree(tmp_path, {"a.cc": "TEST(Suite, Case) { run(); }\n"})
    assert listing(tmp_path, "Suite.Case").startswith("a.cc\n  1  TEST(Suite, Case)")


def test_operator_and_destructor_are_found_by_their_whole_name(tmp_path):
    write_tree(tmp_path, {"a.cc": "struct A {\n~A();\nbool operator==(A);\nbool operator<(A);\n};\n"})
    assert listing(tmp_path, "operator==") == "a.cc\n  3  bool operator==(A);  in A\n"
    assert listing(tmp_path, "~A") == listing(tmp_path, "A::~A") == "a.cc\n  2  ~A();  in A\n"


def test_alias_is_a_use_of_the_symbol_but_not_of_its_spelling(tmp_path):
    write_tree(tmp_path, {"a.py": "x = 1\n", "b.py": "from a import x as y\nprint(y)\n"})
    assert "print(y)" in listing(tmp_path, "a.x")
    assert "print(y)" not in listing(tmp_path, "x")


def test_module_with_no_words_is_listed(tmp_path):
    assert listing(write_tree(tmp_path, {"blank.py": ""}), "blank") == "blank.py\n  1  \n"
