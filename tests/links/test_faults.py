"""A fault in the resolver costs the names that meet it, and is reported."""

from tests.support.indexing import with_index
from tests.support.trees import write_tree
from xrefgen import ops
from xrefgen.index.records import unpack_links
from xrefgen.index.resolver import core
from xrefgen.model import Link
from xrefgen.workers import Workers


def test_the_build_goes_on_and_names_the_file(tmp_path, monkeypatch):
    def fail(*given):
        raise KeyError

    monkeypatch.setattr(Workers, "map", lambda self, label, work, tasks: [work(task.argument) for task in tasks])
    monkeypatch.setitem(core._INFERENCES, ops.ARROW, fail)
    files = {"a.c": "struct s { int x; }; int f(struct s *p) { return p->x; }", "b.c": "int y, *z = &y;"}

    def outcome(index, cache):
        return [
            (file.problem, unpack_links(index.store.get(file.links)).occurrences["link"][-1]) for file in index.files
        ]

    assert with_index(write_tree(tmp_path / "tree", files), outcome, jobs=1) == [
        ("xrefgen failed on it with KeyError; please report this", Link.POSSIBLE),
        ("", Link.SYMBOL),
    ]


def test_what_a_table_at_the_end_of_a_file_declares_is_inside_the_file(tmp_path):
    files = {
        "hooks.def": "HOOK(first)\nHOOK(second)\n",
        "hooks.c": '// Hooks.\n#define HOOK(name) int name(void) { return 0; }\n#include "hooks.def"\n',
    }

    def places(index, cache):
        file = index.numbers["hooks.c"]
        return [(each.name, each.line, each.end <= index.files[file].text.size) for each in index.symbols(file)]

    assert with_index(write_tree(tmp_path / "tree", files), places)[1:] == [("first", 3, True), ("second", 3, True)]
