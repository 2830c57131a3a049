"""After any edits, a build from the cache equals a cold one."""

import posixpath
import random
import shutil

import pytest

from tests.pages.samples import SHOP
from tests.support.indexing import RecordedProgress, with_index
from tests.support.trees import read_tree, write_tree
from xrefgen.pages.book import Book
from xrefgen.pages.sections import SLICE_ROWS
from xrefgen.search.pipeline import build_search
from xrefgen.site.layouts import write_chunks

TREE = SHOP | {
    "src/macro.h": "#define API\n#define STEP(x) first(x)\nint first(int);\nint second(int);\n",
    "src/step.c": '#include "macro.h"\nAPI int step(int n) { return STEP(n); }\nstatic int first(int n) {}\n',
    "pkg/__init__.py": "from .one import Base\n",
    "pkg/one.py": "class Base:\n    def go(self): ...\n",
    "pkg/two.py": "class Base:\n    def go(self): ...\n    def stop(self): ...\n",
    "pkg/app.py": "from pkg import Base\nclass App(Base):\n    def go(self): self.stop()\n"
    "def run(b: Base, x): b.go(), x.go()\n",
    "pkg/busy.py": "from .one import Base\n" + "Base\n" * (2 * SLICE_ROWS + 50),
    "pkg/idle.py": "from .one import Base\n" + "Base\n" * 20,
}
OTHER_LANGUAGES = {
    "pkg/Base.java": "package pkg;\npublic class Base { public void go() {} public Base next() { return this; } }\n",
    "pkg/Other.java": "package pkg;\npublic class Other { public void go() {} }\n",
    "src/App.java": "package src;\nimport pkg.*;\nclass App extends Base { public void go() { next().go(); } }\n",
    "go.mod": "module example.invalid/m\n",
    "pkg/a.go": "package pkg\ntype Goer interface{ Go() }\ntype One struct{}\ntype Two struct{ One }\n",
    "pkg/b.go": "package pkg\nfunc (One) Go() {}\nfunc New() Two { return Two{} }\n",
    "src/main.go": 'package main\nimport "example.invalid/m/pkg"\nfunc run(g pkg.Goer) { pkg.New().Go(); g.Go() }\n',
    "Cargo.toml": '[package]\nname = "m"\n',
    "src/lib.rs": "mod one;\nmod two;\nuse one::*;\npub fn run(t: Thing) { t.go() }\n",
    "src/one.rs": "pub struct Thing;\npub trait Go { fn go(&self); }\n",
    "src/two.rs": "pub struct Thing;\nimpl crate::one::Go for crate::one::Thing { fn go(&self) {} }\n",
    "tools/one.ts": "export class Base { go() {} }\n",
    "tools/two.ts": "export class Base { go() {} stop() {} }\n",
    "tools/index.ts": 'export * from "./one";\n',
    "src/app.ts": 'import { Base } from "../tools";\nclass App extends Base { go() { this.stop(); super.go(); } }\n',
}
# Each is made in whichever direction applies.
SWAPS = [
    ("TopShelf : public Shelf", "TopShelf : public Store"),
    ("Mallard(Duck)", "Mallard(Decoy)"),
    ("App(Base)", "App(object)"),
    ("STEP(x) first(x)", "STEP(x) second(x)"),
    ("#define API\n", "#define API static\n"),
    ("from .one import", "from .two import"),
    ('#include "../include/store.h"', '#include "macro.h"'),
    ("virtual int put", "int /* plain */ put"),
    ("using namespace shop;", "using namespace other;"),
    ("class Base:", "class Base:  # Explained."),
    ("def quack", "def honk"),
    ("int count;", "long total;"),
    ("extends Base { public", "extends Other { public"),
    ("import pkg.*;", "import pkg.Other;"),
    ("func (One) Go", "func (Two) Go"),
    ("invalid/m\n", "invalid/n\n"),
    ("use one::*", "use two::*"),
    ("mod two;", "mod three;"),
    ('from "./one"', 'from "./two"'),
]
ADDITIONS = {
    ".py": ["def go(): ...\n", "import pkg.one\npkg.one.Base().go()\n", "from birds import *\nhunt(Decoy())\n"],
    ".cc": ['#include "../include/store.h"\nvoid shop::Store::idle() {}\n', "int speed() { return race(); }\n"],
    ".h": ["int second(int n) { return n; }\n", "#define first other\n"],
}
FOLDERS = ["src", "Src", "include", "pkg", "tools", "tests", "pkg/sub"]


def edit(files, chance):
    path = chance.choice(sorted(files))
    folder, _, name = path.rpartition("/")
    match chance.choice(["swap"] * 5 + ["add", "delete", "rename", "move", "shift", "cut", "lengthen"]):
        case "swap":
            swaps = [(old.encode(), new.encode()) for pair in SWAPS for old, new in (pair, pair[::-1])]
            path, swap = chance.choice([(at, swap) for at in sorted(files) for swap in swaps if swap[0] in files[at]])
            files[path] = files[path].replace(*swap)
        case "add":
            ending = chance.choice(sorted(ADDITIONS))
            files[f"{chance.choice(FOLDERS)}/new{chance.randrange(3)}{ending}"] = chance.choice(
                ADDITIONS[ending]
            ).encode()
        case "delete":
            del files[path]
        case "rename":
            files[posixpath.join(folder, chance.choice([name.capitalize(), f"x{name}"]))] = files.pop(path)
        case "move":
            files[f"{chance.choice(FOLDERS)}/{name}"] = files.pop(path)
        case "shift":
            files[path] = b"\n" + files[path]
        case "lengthen":
            files[path] += b"\n" * 6000
        case "cut":
            lines = files[path].split(b"\n")
            del lines[chance.randrange(len(lines))]
            files[path] = b"\n".join(lines)


def build(files, folder, cache_dir, progress=None, jobs=1):
    """Every script of the site, from a fresh checkout."""

    def scripts(index, cache):
        write_chunks(Book(index, cache), folder / "out")
        return read_tree(folder / "out") | {
            path: cache.store.get(ref) for path, ref in build_search(index, cache).items()
        }

    try:
        return with_index(write_tree(folder / "tree", files), scripts, progress, cache_dir=cache_dir, jobs=jobs)
    finally:
        shutil.rmtree(folder)


@pytest.mark.parametrize("seed", range(4))
def test_random_edits(tmp_path, seed):
    chance, files = random.Random(seed), read_tree(write_tree(tmp_path / "start", (TREE, OTHER_LANGUAGES)[seed % 2]))
    build(files, tmp_path / "first", tmp_path / "warm")
    for step in range(8):
        for _ in range(chance.randint(1, 3)):
            edit(files, chance)
        warm = build(files, tmp_path / f"checkout{step}", tmp_path / "warm")
        cold = build(files, tmp_path / "other", tmp_path / f"cold{step}", jobs=2)
        assert [path for path in warm.keys() | cold.keys() if warm.get(path) != cold.get(path)] == [], step


def test_only_what_an_edit_affects_is_rendered_again(tmp_path):
    files = read_tree(write_tree(tmp_path / "start", TREE))

    def rendered():
        workload = RecordedProgress()
        build(files, tmp_path / "checkout", tmp_path / "cache", workload)
        return workload.totals.get("Source pages", 0), workload.totals.get("References", 0)

    rendered()
    assert rendered() == (0, 0)
    files["src/shelf.cc"] = files["src/shelf.cc"].replace(b"+ item", b"- item")
    assert rendered() == (1, 1)
    # The files that link to the definitions that moved: the header, and the three that call them.
    files["src/shelf.cc"] = b"\n" + files["src/shelf.cc"]
    assert rendered() == (5, 1)
    files["tools/_new.sh"] = b"true\n"
    assert rendered() == (1, 1)


def test_edit_renders_only_the_slices_of_a_long_list_that_it_touches(tmp_path):
    def fresh_slices(index, cache):
        sizes = cache.store.segments()
        return [
            key.partition("~")[2]
            for pack in Book(index, cache).packs()
            for key, script in zip(pack.summary.keys, pack.scripts, strict=True)
            if "~references" in key and script.offset >= sizes.get(script.segment, 0)
        ]

    uses = "from a import x\n" + "x\n" * (SLICE_ROWS - 1)
    write_tree(tmp_path, {"a.py": "x = 1\n", "b.py": uses, "c.py": uses, "d.py": uses, "e.py": uses[:20]})
    assert len(with_index(tmp_path, fresh_slices)) == 3
    write_tree(tmp_path, {"e.py": uses[:22]})
    assert with_index(tmp_path, fresh_slices) == ["references-4.html"]
