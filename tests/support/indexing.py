"""Indexes a tree inside the test's own process, which is much quicker than running the command."""

import io
import json
from contextlib import contextmanager

from xrefgen.export import export
from xrefgen.index.session import Session
from xrefgen.progress import Progress
from xrefgen.settings import Settings


class RecordedProgress(Progress):
    def __init__(self):
        self.warnings = []
        self.totals = {}

    @contextmanager
    def stage(self, label, total):
        self.totals[label] = self.totals.get(label, 0) + total
        yield lambda done: None

    def warn(self, message):
        self.warnings.append(message)


def with_index(root, use, progress=None, **settings):
    """The result of `use(index, cache)`. Other keywords are fields of Settings."""
    with Session(Settings(**{"root": root, "sources": (root,), **settings}), progress or Progress()) as session:
        return session.run(use)


def index_records(root, **settings):
    """The records that `xrefgen export` prints."""

    def exported(index, cache):
        out = io.BytesIO()
        export(index, out)
        return out.getvalue()

    return [json.loads(line) for line in with_index(root, exported, **settings).splitlines()]
