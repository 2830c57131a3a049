"""Folded code must be linked as the parser would have it."""

import pytest

from xrefgen import ops
from xrefgen.languages import front_end, front_end_name
from xrefgen.languages.base import Source
from xrefgen.languages.c.folded.statements import readers
from xrefgen.languages.folding import Readings

CPP = r"""
namespace shop {
struct Item { int price; Item *next; int cost() const; Item operator+(const Item &) const; };
struct Cart { Item *begin() const; Item &operator[](int); template <class T> T *get(); static int count; };
template <class T> T *cast(void *);
void take(int); void take(long); void take(bool); void take(char); void take(const char *);
void take(Item &); void take(const Item &); void take(Item *); void take(unsigned long);
enum Size { SMALL, LARGE };
}
using namespace shop;
int limit;
static const int SIZES[][2] = {{SMALL, 1}, {shop::LARGE, -2}, {3, 4}};

auto total(const Cart &cart, Item *first, unsigned long at = sizeof(limit), size_t = 0) -> int {
    Item one, *two = first, many[LARGE], copy(one), sum = one + copy;
    const auto *found = cast<Item>(first->next);
    for (const auto &item : cart) take(item);
    for (int limit = 0, end = 2; limit < end && end; ++limit) { take(limit); continue; }
    if (auto *limit = cast<shop::Item>(two)) take(limit->price); else if (!limit) take(limit); else { take(limit); }
    do { long limit = 1L; take(limit); } while (limit-- > 0);
    while (first && first[0].price) first = first->next;
    switch (at) { case SMALL: take('a'); break; case Size::LARGE: ::shop::take("a" "b"); default: take(at == 1); }
    take(static_cast<Item *>(nullptr)); take((long)at); take(&one); take(*two); take(sizeof(one));
    (at ? one : copy).price += Cart::count++;
    auto each = [&](Item &item) { int limit = item.cost(); return take(limit); };
    struct Local { Local(Item item) : limit(item.price) { take(limit); } long limit; } local(one);
again:
    if (sum.cost()) goto again; else take(found->cost());
    Cart other;
    take(new Item(one)); take(new Item); take(1.5f); CHECK({ take(0.5); }); take((Item const *)two);
    return other.get<Item>()->cost() + other[0].cost() + many[1].price + limit;
}
"""
C = """
struct node { int size; struct node *next; };
typedef struct node node_t;
#define SIZE(n) ((n)->size)
int count;
static int length(const struct node *first, int flags) {
    struct node *at = (struct node *)first, spare = {0, NULL};
    node_t *last;
    unsigned long count = 0;
    for (; at != NULL; at = at->next) { last = at; count += SIZE(at) + (*last).size; }
#define TWICE(n) (2 * (n))
    if (!last) goto out;
    count = sizeof(struct node) + sizeof(int);
out:
    if (flags & count) return TWICE(spare.size);
#undef TWICE
    return length(&spare, ((node_t *)last)->next->size);
}
"""
PYTHON = '''
class Door:
    """A door."""
    size = 1
    def __init__(self, key=None):
        self.key = key
        self.next, other = Door(), Door()
        self.all = [Door(key=1), *self.all]
    def __add__(self, other): return Door()
    def __enter__(self): return self
    def open(self, wide=False): return self

class Gate(Door):
    def open(self, wide=False):
        super().open(wide=not wide).size
        type(self).size += 1
        return self.all[0].open()

@Door(key="a")
async def visit(doors, *rest):
    pair = Door(), Gate()
    pair[1].open(**rest).key
    by_name = {"a": Door(),  # A comment.
               **doors}
    by_name["a"].size = -pair[0].size ** 2
    (Door() + 1).open()
    chosen = Gate() if doors is not None and 1 in doors else doors or Door()
    chosen.open().all[1:][0].size
    text = f"{chosen.size!r:>{Door.size}} {by_name["a"].key}" "more"
    with Door().open() as door:
        door.size
    for each in [Gate(), Gate()]:
        each.open()
    text = await visit(text, (door))
    return(door.size)
'''


def meanings(path, text):
    """Each name's place, role and expression, spelled out so that the order of binding does not show."""
    facts = front_end(front_end_name(path)).parse(Source(path, text.encode()))

    def spelled(number):
        if number <= 0:
            return number
        parts = list(facts.expressions[number])
        operands = ops.OPERANDS.get(parts[0], slice(0))
        parts[operands] = map(spelled, parts[operands])
        return parts

    words = [(start, facts.names[name], role, spelled(use)) for start, _, name, use, _, role in facts.words.tolist()]
    return words, [(each.name, each.flags, each.overload, spelled(each.type)) for each in facts.declarations]


@pytest.mark.parametrize(("path", "text"), [("a.cc", CPP), ("a.c", C), ("a.py", PYTHON)], ids=["c++", "c", "python"])
def test_folding_changes_no_meaning(monkeypatch, path, text):
    read = []

    def record(readings, phrase):
        read.append(readings.__missing__(phrase))
        return read[-1]

    monkeypatch.setattr(Readings, "__getitem__", record)
    folded = meanings(path, text)
    assert sum(map(bool, read)) > len(read) / 3
    monkeypatch.setattr(Readings, "__getitem__", lambda readings, phrase: None)
    assert folded == meanings(path, text)


def test_a_loop_variable_keeps_its_const(check):
    check("""
        //- a.cc
        struct Item { void use«changing»(); void use«reading»() const; };
        void f(Item (&items)[2]) {
            for (const auto &item : items) item.use«=reading»();
            for (const auto &item : items) [&] { item.use«=reading»(); }();
        }
    """)


def test_comparisons_are_not_templates_or_declarations(check):
    check("""
        //- a.cc
        template <void (*F)()> void add«add»(int);
        void g();
        void f(int low«low», int *all«all») {
            if (low«=low read» < 0 || low > all[0] - 1) add«=add call»<&g>(1);
            if (low && all«=all read»[0]) return;
        }
    """)


def test_a_macro_that_is_defined_inside_a_table(check):
    check("""
        //- a.c
        int table[] = {
        #define ROW«row»(n) n + 1
            ROW«=row»(1), ROW«=row»(2)
        #undef ROW
        };
    """)


def test_an_export_macro_with_an_unknown_value_before_a_class_name(check):
    check("""
        //- api.h
        #define API VISIBLE
        //- a.cc
        #include "api.h"
        class API Door«door» : public Base { public: void open«open»(int wide); };
        void f(Door«=door» door) { door.open«=open»(1); }
    """)


@pytest.mark.parametrize("phrase", ["w:", "qw;", "w=w(w,(gw)0,((gw*)0)->w);"])
def test_labels_jumps_and_types_among_arguments_are_folded(phrase):
    assert readers(is_cpp=False).statements[phrase]


def test_a_method_whose_body_is_followed_by_a_semicolon_is_defined(check):
    check("""
        //- a.cc
        struct Door { int open«open»(int wide«wide») { return wide«=wide» + 1; }; };
    """)
