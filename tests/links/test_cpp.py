"""C++."""

from tests.links.marks import check_links


def test_namespaces_using_and_aliases(check):
    check("""
        //- units.h
        namespace metric«metric» { inline namespace v2 { int scale«scale»(); } enum { Base«Base» }; }
        namespace imperial«imperial» { int scale«other»(); }
        //- main.cpp
        #include "units.h"
        namespace old«old» = imperial«=imperial»;
        namespace { int hidden«hidden»; }
        int a() { using namespace metric«=metric import»; return scale«=scale»() + hidden«=hidden»; }
        int b() { using imperial::scale«=other»; return scale«=other»() + old«=old»::scale«=other»(); }
        int c() { return ::metric::Base«=Base»; }
    """)


def test_constructors_initialisers_and_out_of_line_members(check):
    found = check("""
        //- tank.h
        struct Vessel«Vessel» { Vessel(int); };
        struct Tank«Tank» : Vessel«=Vessel inherit» {
            using Vessel::Vessel;
            Tank«make»(int level);
            int level«level»;
            void fill«fill»(const Tank &other);
        };
        //- tank.cpp
        #include "tank.h"
        Tank«=Tank»::Tank«make»(int level«argument») : Vessel«=Vessel call»(1), level«=level write»(level«=argument») {}
        void Tank::fill«fill»(Tank const &from) { level«=level write» = from.level«=level read»; }
        void use(int a«a», int b) { Tank«=Tank call» tank«tank»(a«=a», b);
            tank«=tank».fill«=fill»(*new Tank«=Tank call»(1)); }
    """)
    assert found["fill"]["qualified_name"] == "Tank::fill"
    assert found.related("Tank", "bases") == ["Vessel"]


def test_overloads_by_arity_type_and_constness(check):
    check("""
        //- paint.cpp
        struct Base {}; struct Derived : Base {}; enum Mode { Wet };
        struct Text { Text(const char *); };
        void paint«none»(); void paint«whole»(int, int = 0); void paint«real»(double);
        void paint«base»(Base *); void paint«text»(const Text &);
        struct Pot { int get«mutable»(); int get«constant»() const; };
        void use(Derived *derived, Pot pot, const Pot &fixed) {
            paint«=none»(); paint«=whole»(1); paint«=whole»(Wet); paint«=real»(1.5f);
            paint«=base»(derived); paint«=text»("red");
            paint«?whole real base text»(unknown());
            pot.get«=mutable»(); fixed.get«=constant»();
        }
    """)


def test_overloads_that_differ_only_by_a_namespace_are_apart(check):
    check("""
        //- hash.cpp
        namespace a { struct Key {}; }
        namespace b { struct Key {}; }
        int hash«first»(a::Key);
        int hash«second»(b::Key);
        int use(b::Key key) { return hash«=second»(key); }
    """)


def test_types_flow_through_templates_and_the_standard_library(check):
    check("""
        //- door.cc
        #include <map>
        struct Door { void open«open»(); };
        struct Gate { void open«other»(); };
        template <class T«T»> struct Box { T«=T» *operator->(); T &peek«peek»(); };
        template <class T> T &Box<T>::peek«peek»() {}
        template <class To, class From> decltype(auto) checked_cast(From *from);
        template <class T> T same(T value);
        using Doors = std::map<int, std::unique_ptr<Door>>;
        void enter(Box<Door> box, Doors &doors, std::vector<Door *> list, Gate *gate) {
            box->open«=open»(); box.peek«=peek»().open«=open»();
            for (auto &[key, door«door»] : doors) door«=door»->open«=open»();
            doors.find(1)->second->open«=open»();
            for (auto *each : list) each->open«=open»();
            checked_cast<Door>(gate)->open«=open»();
            same(gate)->open«=other»();
            list.size«-»();
        }
    """)


def test_specialisations_are_chosen_and_do_not_hide_their_template(check):
    check("""
        //- info.cc
        struct Id {};
        template <class T> struct Info { static int empty«general»(); };
        template <class T> struct Info<T *> { static int empty«pointer»(); };
        template <> struct Info<Id> {
            static int empty«id»() { return Info<Id *>::empty«=pointer»() + Info<int>::empty«=general»(); }
        };
        int use() { return Info<Id>::empty«=id»(); }
    """)


def test_argument_lookup_finds_functions_and_operators(check):
    check("""
        //- text.cc
        namespace text {
        struct Piece { int size«piece»(); };
        struct Rope { Rope(Piece); Rope(const char *); int size«rope»(); };
        Rope operator+(const Rope &, const Rope &);
        void print«print»(Piece);
        }
        void use(text::Piece piece) { print«=print»(piece); (piece + "!").size«=rope»(); }
    """)


def test_lambdas_hide_and_capture(check):
    check("""
        //- score.cpp
        int total(int points«outer») {
            auto twice«twice» = [bonus«bonus» = points«=outer»](int points«inner») {
                return points«=inner» + bonus«=bonus»; };
            for (int *at = 0; int next«next» = *at; ++at) points«=outer write» += next«=next»;
            return twice«=twice call»(points«=outer»);
        }
    """)


def test_attribute_macros_are_read_past_whether_or_not_the_tree_defines_them(check):
    check("""
        //- api.h
        #define KILN_API«API» __attribute__((visibility("default")))
        #define GUARDED_BY«GUARDED»(x)
        #define TRACE«TRACE»(x) do { x; } while (0)
        //- kiln.h
        #include "api.h"
        class KILN_API«=API» Kiln«Kiln» {
            WIDGET_OBJECT«-»
          public:
            OUTSIDE_EXPORT«-» int heat«heat»() const NO_THROW«-»;
            int lock«lock»;
            Kiln *const next«next» GUARDED_BY«=GUARDED»(lock«=lock»);
        };
        struct OTHER_API Glaze«Glaze» { int shine«shine»; };
        //- main.cpp
        #include "kiln.h"
        void fire(Kiln«=Kiln» kiln, Glaze glaze) {
            TRACE«=TRACE»(int hot«hot» = kiln.next«=next»->heat«=heat»(); glaze.shine«=shine» = hot«=hot»);
        }
    """)


def test_a_specifier_macro_may_have_a_definition_that_is_not_understood(check):
    check("""
        //- api.h
        #ifdef OLD
        #define NO_FAIL _NOEXCEPT
        #else
        #define NO_FAIL noexcept
        #endif
        //- list.cc
        #include "api.h"
        struct List { void clear«clear»() NO_FAIL { size«=size» = 0; } int size«size»;
            void reset() { clear«=clear»(); } };
    """)


def test_a_declaration_after_a_range_loop_is_no_condition(check):
    check("""
        //- sum.cc
        int sum(int (&all)[2]) {
            for (int each : all) use(each);
            int total«total» = 0;
            return total«=total»;
        }
    """)


def test_code_around_an_unreadable_function_stays_in_its_namespace(check):
    found = check("""
        //- broken.cc
        namespace outer { namespace inner {
        int before«before»;
        void broken() { if (for (;; return ) { { (
        int after() { return before«=before»; }
    """)
    assert found["before"]["qualified_name"] == "outer::inner::before"


def test_raw_strings_and_digit_separators_hide_no_code(check):
    found = check("""
        //- ledger.cpp
        int balance«balance» = 1'000'000;
        const char *note = R"x(balance )" balance)x", mark = '"';
        int twice = balance«=balance» * 2; // balance
    """)
    assert [each["line"] for each in found.occurrences if each["name"] == "balance"] == [1, 3]


def test_only_virtual_methods_with_the_same_parameters_are_overridden(check):
    found = check("""
        //- cursor.cc
        typedef int Steps;
        struct Cursor { virtual void next«base»(Steps) = 0; void reset«plain»(); };
        struct Middle : Cursor {};
        struct Leaf : Middle { void next«leaf»(int); void next«other»(char *); void reset«hiding»(); };
    """)
    assert [found.related(label, "overrides") for label in ("leaf", "other", "hiding")] == [["base"], [], []]


def test_a_class_that_is_only_announced_is_not_a_sure_link(check):
    check("""
        //- use.h
        namespace lib { class Widget«Widget»; }
        class Owner { struct Impl«Impl»; Impl«=Impl» *impl; lib::Widget«?Widget» *widget; int size(); };
        //- use.cc
        #include "use.h"
        struct Owner::Impl«Impl» { int size«size»; };
        int Owner::size() { return impl->size«=size»; }
    """)


def test_a_nested_class_may_be_defined_in_another_header(check):
    check("""
        //- outer.h
        namespace app { struct Outer { struct Inner«Inner»; }; }
        //- inner.h
        #include "outer.h"
        namespace app { struct Outer::Inner«Inner» { int size«size»; int get(); }; }
        //- inner.cc
        #include "inner.h"
        int app::Outer::Inner«=Inner»::get() { return size«=size»; }
    """)


def test_a_test_body_sees_its_fixture(check):
    found = check("""
        //- oven_test.cc
        struct OvenTest { int heat«heat»; };
        TEST_F(OvenTest, Warms) {
            int target«target» = heat«=heat»;
        }
    """)
    assert {each["scope"] for each in found.occurrences if each["line"] == 3} == {"OvenTest.Warms"}


def test_ids_survive_moves_and_renamed_parameters(tmp_path):
    before = check_links(tmp_path / "a", "//- a.cc\nnamespace n { int f«f»(const char *text, int count); }\n")
    after = check_links(
        tmp_path / "b", "//- b.cc\n\nnamespace n {\nint g(); int f«f»(char const* s, const int n) {} }\n"
    )
    assert (before["f"]["id"], before["f"]["url"]) == (after["f"]["id"], after["f"]["url"])


def test_a_const_parameter_is_the_same_with_or_without_its_namespace(check):
    checked = check("""
        //- a.h
        namespace n { struct Key {}; }
        void f«f»(const n::Key &key, const n::Key copy);
        //- a.cc
        #include "a.h"
        using n::Key;
        void f«=f»(const Key &key, Key copy) {}
    """)
    assert checked["f"]["id"] == "c f(const Key&,Key)"
