"""Indexes small trees with and without a compiler's answers."""

import json

from tests.support.indexing import RecordedProgress, index_records
from tests.support.trees import write_tree


class Indexed:
    """The export of a tree. A place is given as a path and some text of the file, with `|` before the name."""

    def __init__(self, root, **settings):
        self.root, progress = root, RecordedProgress()
        self.records = index_records(
            root, progress=progress, jobs=1, **{"cache_dir": root.parent / "cache", **settings}
        )
        self.warnings, self.totals = progress.warnings, progress.totals
        self.symbols = {record["id"]: record for record in self.records if record["type"] == "symbol"}
        self.occurrences = [record for record in self.records if record["type"] == "occurrence"]

    def _at(self, path, marked, implicit):
        text = (self.root / path).read_text("utf-8-sig", "replace")
        before = text[: text.index(marked.replace("|", "")) + marked.index("|")]
        place = path, before.count("\n") + 1, len(before.rpartition("\n")[2]) + 1
        here = [each for each in self.occurrences if (each["path"], each["line"], each["column"]) == place]
        return [each for each in here if each.get("implicit", False) == implicit]

    def word(self, path, marked):
        (occurrence,) = self._at(path, marked, False)
        return occurrence

    def link(self, path, marked):
        return self.word(path, marked)["symbol"]

    def implicit(self, path, marked):
        return {(each["symbol"], each["role"], each["scope"]) for each in self._at(path, marked, True)}

    def named(self, qualified_name):
        (symbol,) = (each for each in self.symbols.values() if each["qualified_name"] == qualified_name)
        return symbol


def write_database(root, commands):
    """`commands` gives the flags by path, or is a list of whole entries."""
    if isinstance(commands, dict):
        commands = [
            {"directory": str(root), "file": path, "command": f"cc {flags} -c {path}"}
            for path, flags in commands.items()
        ]
    database = root.parent / "compile_commands.json"
    database.write_text(json.dumps(commands))
    return database


def compiled(folder, files, commands=None, **settings):
    """By default, every C and C++ source file is a unit with no flags."""
    root = write_tree(folder / "tree", files)
    if commands is None:
        commands = {path: "" for path in files if path.endswith((".c", ".cc"))}
    return Indexed(root, compile_commands=write_database(root, commands), **settings)
