"""A cache that is damaged, shared or old gives the same site as none, and stays small."""

import os
import pickle
import random
import shutil
import subprocess
from pathlib import Path

import msgspec
import pytest

from tests.pages.reading import all_pages
from tests.safety.samples import sample
from tests.support.commands import TIMEOUT, command_line, xrefgen
from tests.support.indexing import RecordedProgress, index_records, with_index
from tests.support.trees import read_tree, write_tree
from xrefgen.hashing import checksum
from xrefgen.pages.book import Book
from xrefgen.search.pipeline import build_search

TREE = {path: sample(path) for path in ("a.c", "a.cpp", "a.py")}


def content(root, cache_dir):
    def read(index, cache):
        search = {path: index.store.get(ref) for path, ref in build_search(index, cache).items()}
        return all_pages(Book(index, cache)), search

    return with_index(root, read, jobs=1, cache_dir=cache_dir)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    top = tmp_path_factory.mktemp("built")
    xrefgen("build", write_tree(top / "tree", TREE), "-o", top / "site", "--cache-dir", top / "cache")
    return top


@pytest.fixture(scope="module")
def expected(built):
    return content(built / "tree", built / "other-cache")


@pytest.fixture
def cache(built, tmp_path):
    return shutil.copytree(built / "cache", tmp_path / "cache")


class Trap:
    def __init__(self, file):
        self.file = file

    def __reduce__(self):
        return Path.touch, (self.file,)


def signed(data):
    return checksum(data).to_bytes(8) + data


def become_folder(file):
    file.unlink()
    write_tree(file, {"inner": ""})


def become_pipe(file):
    file.unlink()
    os.mkfifo(file)


HARMS = {
    "deleted": Path.unlink,
    "emptied": lambda file: file.write_bytes(b""),
    "cut short": lambda file: file.write_bytes(file.read_bytes()[: file.stat().st_size // 2]),
    "zeroed": lambda file: file.write_bytes(bytes(file.stat().st_size)),
    "now a folder": become_folder,
    "now a pipe": become_pipe,
    "of another format": lambda file: file.write_bytes(signed(msgspec.msgpack.encode({"Parsing": [1]}))),
    "a pickle": lambda file: file.write_bytes(signed(pickle.dumps(Trap(file.parents[2] / "ran")))),
}


@pytest.mark.parametrize("harm", HARMS)
@pytest.mark.parametrize("files", ["*/*/*.blobs", "*/*/entries", "*/*/paths"])
def test_damaged_files_are_rebuilt(built, expected, cache, files, harm):
    found = list(cache.glob(files))
    assert found
    for file in found:
        HARMS[harm](file)
    assert content(built / "tree", cache) == expected
    assert not (cache / "ran").exists()


@pytest.mark.parametrize("seed", range(4))
def test_a_flipped_bit_never_reaches_the_site(built, cache, tmp_path, seed):
    chance = random.Random(seed)
    for file in sorted(cache.glob("*/*/*.blobs")):
        data = bytearray(file.read_bytes())
        for _ in range(1 + 2 * seed):
            data[chance.randrange(len(data))] ^= 1
        file.write_bytes(data)
    xrefgen("build", built / "tree", "-o", tmp_path / "site", "--cache-dir", cache)
    assert read_tree(tmp_path / "site") == read_tree(built / "site")


def test_a_damaged_cache_does_not_repeat_what_was_printed(built, cache):
    whole = xrefgen("export", built / "tree", "--cache-dir", cache).stdout
    for file in cache.glob("*/*/*.blobs"):
        file.write_bytes(file.read_bytes().replace(b"import os.path", b"import os.p4th"))
    assert xrefgen("export", built / "tree", "--cache-dir", cache).stdout == whole


def test_builds_share_a_cache_at_once(built, cache, tmp_path):
    sites = [tmp_path / name for name in "abc"]
    commands = [command_line("xrefgen", "build", built / "tree", "-o", site, "--cache-dir", cache) for site in sites]
    assert [build.wait(TIMEOUT) for build in list(map(subprocess.Popen, commands))] == [0, 0, 0]
    assert [read_tree(site) for site in sites] == [read_tree(built / "site")] * 3


def test_edits_do_not_make_the_cache_grow(tmp_path):
    sizes = []
    for edit in range(12):
        path = list(TREE)[edit % len(TREE)]
        content(write_tree(tmp_path / "tree", TREE | {path: sample(path, f"name{edit}")}), tmp_path / "cache")
        sizes.append(sum(map(len, read_tree(tmp_path / "cache").values())))
    assert max(sizes) < 3 * sizes[0]


def test_an_unchanged_tree_keeps_its_index_when_tidying_moves_it(tmp_path):
    def build(name):
        progress = RecordedProgress()
        root = write_tree(tmp_path / "tree", {"a.c": "int kept;", "b.py": sample("a.py", name) * 20})
        return index_records(root, progress=progress, jobs=1, cache_dir=tmp_path / "cache"), progress.totals

    build("first")
    records, _ = build("second")
    before = set(tmp_path.rglob("*.blobs"))
    assert [build("second"), build("second")] == [(records, {})] * 2
    assert before - set(tmp_path.rglob("*.blobs"))
