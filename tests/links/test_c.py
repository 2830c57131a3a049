"""C, and the preprocessor."""


def test_static_functions_of_one_name_are_apart_and_a_prototype_joins_its_definition(check):
    check("""
        //- shared.h
        int total«total»(int count«count»);
        //- north.c
        #include "shared.h"
        static int step«north»(void);
        int step«north»(void) { return total«=total call»(1); }
        int total«total»(int n«n») { return step«=north»() + n«=n read»; }
        //- south.c
        static int step«south»(void) { return 2; }
        int run(void) { return step«=south»() + malloc«-»(1); }
    """)


def test_fields_are_found_through_typedefs_casts_and_designators(check):
    check("""
        //- shelf.c
        typedef struct Shelf«Shelf» Shelf«Shelf»;
        struct Shelf«Shelf» { int size«size»; struct { int size«inner»; } box«box»; union { int count«count»; }; };
        typedef struct { int size«other»; } Crate«Crate»;
        Shelf«=Shelf type» all[] = {{.size«=size write» = 1, .box«=box» = {.size«=inner» = 2}}};
        int weigh(void *p, Crate«=Crate» crates[]) {
            ((Shelf *)p)->count«=count write»++;
            return ((Shelf *)p)->box.size«=inner» + crates[0].size«=other» + unknown()->size«?size inner other»;
        }
    """)


def test_every_arm_of_a_conditional_is_linked_and_variants_are_one_symbol(check):
    check("""
        //- clock.c
        int fine«fine»(void), coarse«coarse»(void);
        #ifdef FAST
        #define RATE«RATE» 1
        int now«now»(void) {
        #else
        #define RATE«RATE» 2
        int now(int unused) {
        #endif
        #if RATE«=RATE» > 1
            long tick«tick» = fine«=fine»();
        #else
            int tick«tick» = coarse«=coarse»();
        #endif
            return tick«=tick» * RATE«=RATE»;
        }
    """)


def test_names_in_macro_bodies_link_and_macros_have_types(check):
    check("""
        //- meter.h
        struct Meter { int level«level»; };
        struct Other { int level«other»; };
        int clamp«clamp»(int);
        #define cast(t, e) ((t)(e))
        #define METER«METER»(p«p») cast(struct Meter *, p«=p»)
        #define LEVEL«LEVEL»(m) clamp«=clamp call»(METER«=METER»(m)->level«=level»)
        //- meter.c
        #include "meter.h"
        int read(void *raw«raw») { return LEVEL«=LEVEL»(raw«=raw») + METER(raw)->level«=level»; }
    """)


def test_a_macro_applies_from_its_definition_to_its_undef(check):
    check("""
        //- order.c
        int limit«variable»;
        int before(void) { return limit«=variable»; }
        #define limit«first» 1
        int during(void) { return limit«=first»; }
        #undef limit«=first»
        int after(void) { return limit«=variable»; }
        #define limit«second» 2
        int again(void) { return limit«=second»; }
    """)


def test_x_macro_tables_declare_names_where_they_are_spelled(check):
    check("""
        //- colours.def
        #ifndef COLOUR
        #define COLOUR(name, code)
        #endif
        COLOUR(Red«Red», 1)
        COLOUR(Green«Green», 2)
        #undef COLOUR
        //- paint.h
        enum Colour {
        #define COLOUR(name, code) name = code,
        #include "colours.def"
        };
        #define SHAPES(X) X(Round«Round») X(Square)
        #define AS_CONSTANT(name) name,
        enum Shape { SHAPES(AS_CONSTANT) };
        #define COUNTER(name) static int name
        COUNTER(strokes«strokes»);
        //- paint.c
        #include "paint.h"
        int mix(void) { return Red«=Red» + Green«=Green» + Round«=Round» + strokes«=strokes»; }
    """)


def test_loop_macros_and_member_arguments_do_not_derail_the_parser(check):
    check("""
        //- list.h
        struct link { struct link *next; };
        #define owner_of(p, type, member) ({ char *at = (char *)(p); (type *)(at - offsetof(type, member)); })
        #define each_link(at, head) for (at = (head)->next; at; at = at->next)
        #define LICENSE(text) const char UNIQUE(license)[] = PREFIX "license=" text
        //- jobs.c
        #include "list.h"
        struct job { int cost«cost»; struct link queue«queue»; };
        struct crew { int cost«other»; };
        LICENSE("free");
        int sum«sum»(struct link *queue«parameter») {
            struct link *at«at»;
            int total«total» = 0;
            each_link(at«=at», queue«=parameter»)
                total«=total write» += owner_of(at, struct job, queue«=queue»)->cost«=cost»;
            return total«=total»;
        }
    """)


def test_labels_old_style_parameters_and_hiding(check):
    check("""
        //- old.c
        struct stat«tag» { int size«size»; };
        int stat«function»(path«path») char *path«path»; {
            struct stat«=tag» stat«local»;
            goto done«=done»;
        done«done»:
            return stat«=local».size«=size» + *path«=path»;
        }
    """)


def test_an_include_finds_the_nearest_header_and_no_namesake_of_a_system_one(check):
    check("""
        //- one/config.h
        #define SIZE«one» 1
        //- two/config.h
        #define SIZE«two» 2
        //- two/compat/time.h
        #define CLOCK«CLOCK» 3
        //- two/main.c
        #include <time.h>
        #include "config.h"
        int size = SIZE«=two» + CLOCK«?CLOCK»;
    """)


def test_each_of_many_files_sees_its_own_static_and_the_one_that_it_includes(check):
    own = "".join(f"//- own{n}.c\nstatic int debug«d{n}»;\nint *at{n} = &debug«=d{n}»;\n" for n in range(40))
    check(own + '//- log.h\nstatic int debug«shared»;\n//- user.c\n#include "log.h"\nint *at = &debug«=shared»;\n')


def test_runs_of_numeric_macros(check):
    checked = check(r"""
        //- a.cc
        #ifndef LOW«=low»
        #define LOW«low» 1 /* The least. */

        #  define HIGH«high»	(0xFFu)
        #define WIDE«wide» \
            -3
        #/* odd */define LAST«last» 4
        #define SUM«sum» (LOW«=low» + HIGH«=high»)
        #endif
        #undef WIDE«=wide»
        #define WIDE«again» 5
        #define NEXT«next» 6
        void take«whole»(int); void take«text»(const char *);
        void f() { take«=whole»(LOW«=low»); take(WIDE«=again» + LAST«=last» + NEXT«=next» + SUM«=sum»); }
    """)
    assert checked["again"]["id"] == "c WIDE~1! @a.cc"


def test_a_hash_inside_a_line_hides_no_macro_after_it(check):
    check("""
        //- a.c
        int stray; #define NOT 1
        #define SIZE«size» 2
        #if SIZE«=size»
        #endif
    """)
