"""The stages from a tree of files to an index."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import msgspec
import numpy as np

from xrefgen.cache.stages import Cache, Entry, Job
from xrefgen.cache.store import Ref
from xrefgen.cache.version import code_stamp
from xrefgen.hashing import checksum, stamp
from xrefgen.index.changes import Changes
from xrefgen.index.graph import Graph, build_graph
from xrefgen.index.linking import Linked, link_file
from xrefgen.index.parsing import ParsedTree, parse_tree, survey_tree
from xrefgen.index.reader import SITE, Index, IndexedFile, IndexHandle, Manifest
from xrefgen.index.records import CANDIDATE, DECLARED, RELATION
from xrefgen.index.resolver.names import FILE_ROW, sort_rows
from xrefgen.index.resolver.program import ProgramFiles, ProgramHandle
from xrefgen.index.tables import as_blob, read_rows, stable_order, with_files
from xrefgen.index.units import ROW, Parsed, Summary, unpack_summary
from xrefgen.languages import front_end, front_end_stamp
from xrefgen.model import Flag, Table
from xrefgen.settings import Settings
from xrefgen.sources.discovery import Tree

_LINK_STAGE = "Linking"
_MANIFEST_STAGE = "manifest"
_encode = msgspec.msgpack.encode
_unpack_graph = msgspec.msgpack.Decoder(Graph).decode


def build_index(tree: Tree, settings: Settings, cache: Cache) -> Index:
    """Where nothing has changed, it is the last one, and no stage checks its jobs."""
    surveyed = survey_tree(tree.files, settings.root, cache)
    inputs = stamp(code_stamp("index"), surveyed.stamp(), tree.skipped, settings.is_precise)
    last = cache.entries(_MANIFEST_STAGE).get("")
    # What a compiler says depends on files outside the tree, which only its own stage knows.
    if last and last.stamp == inputs and not settings.is_precise:
        index = Index(IndexHandle(cache.store, last.refs[0]))
        if index.manifest.segments() <= cache.store.segments().keys():  # Tidying has moved none of its blobs.
            return index
    manifest = _make_manifest(tree, parse_tree(surveyed, cache), settings, cache)
    ref = last.refs[0] if last and last.refs[0].checksum == checksum(manifest) else cache.store.put(manifest)
    cache.record(_MANIFEST_STAGE, {"": Entry(inputs, (ref,))})
    return Index(IndexHandle(cache.store, ref))


def _make_manifest(tree: Tree, parsed: ParsedTree, settings: Settings, cache: Cache) -> bytes:
    store = cache.store
    summaries = list(map(unpack_summary, store.get_all([file.summary for file in parsed.parsed])))
    linked = _link(parsed, summaries, cache)
    resolvers: dict[str, str] = {}
    if settings.is_precise:
        from xrefgen.index.precision.stage import refine

        linked, resolvers = refine(tree.files, parsed, linked, settings, cache)
    files = []
    for path, name, file, summary, links in zip(*parsed[:3], summaries, linked, strict=False):
        rules = front_end(name).rules
        resolver = resolvers.get(path, "syntax" if rules.family else "spelling")
        blobs = file.text, file.spans, links.links, links.symbols, links.uses
        problem = store.get(links.fault).decode() if links.fault else summary.problem
        files.append(IndexedFile(path, summary.language, rules.separator, resolver, problem, summary.lines, *blobs))
    return _encode(Manifest(files, tree.skipped, *_join_tables(linked, cache)))


def _link(tree: ParsedTree, summaries: list[Summary], cache: Cache) -> list[Linked]:
    store = cache.store
    version = stamp(code_stamp("index"), [front_end_stamp(name) for name in sorted(set(tree.front_ends))])
    imports = [(summary.import_scopes, [(each.spec, each.scope) for each in summary.imports]) for summary in summaries]
    graph_stamp = stamp(version, tree.paths, imports, tree.surveys.checksum)
    (graph,) = cache.once("graph", graph_stamp, lambda: [_encode(build_graph(tree, summaries, store))])
    rows = _sort_rows(tree, cache)
    _forget_stale_links(tree, graph, rows, version, cache)
    files = _encode(ProgramFiles(tree.front_ends, [file.code for file in tree.parsed], graph, rows, tree.surveys))
    program = ProgramHandle(store, cache.once("program", stamp(files), lambda: [files])[0])
    jobs = [
        Job(path, stamp(version, [ref.checksum for ref in file]), (program, number, file), file.code.size + 2000)
        for number, (path, file) in enumerate(zip(tree.paths, tree.parsed, strict=True))
        if path
    ]
    return [Linked(*refs) for refs in cache.run(_LINK_STAGE, link_file, jobs)]


def _sort_rows(tree: ParsedTree, cache: Cache) -> dict[str, Ref]:
    """The table for lookup of each front end."""
    parts: dict[str, dict[int, Ref]] = defaultdict(dict)
    for number, (name, file) in enumerate(zip(tree.front_ends, tree.parsed, strict=True)):
        parts[name][number] = file.rows

    def join() -> list[bytes]:
        return [as_blob(sort_rows(with_files(cache.store, each, ROW, FILE_ROW))) for each in parts.values()]

    inputs = stamp(code_stamp("index"), tree.front_ends, [file.rows.checksum for file in tree.parsed])
    return dict(zip(parts, cache.once("rows", inputs, join), strict=True))


def _forget_stale_links(tree: ParsedTree, graph: Ref, rows: dict[str, Ref], version: int, cache: Cache) -> None:
    """The baseline is what the cached links were made from. As a stage, it keeps those blobs in the cache."""
    store = cache.store
    before = dict(cache.entries("baseline"))
    baseline = {path: Entry(0, tuple(file)) for path, file in zip(tree.paths, tree.parsed, strict=True) if path}
    baseline[""] = Entry(version, (graph,))
    links = cache.entries(_LINK_STAGE)
    if links and before != baseline and (head := before.pop("", None)) and head.stamp == version:
        new_graph = _unpack_graph(store.get(graph))
        old_graph = new_graph if head.refs[0].checksum == graph.checksum else _unpack_graph(store.get(head.refs[0]))
        changes = Changes(store, tree, new_graph, read_rows(store, list(rows.values()), FILE_ROW))
        stale = changes.stale_files({path: Parsed(*entry.refs) for path, entry in before.items()}, old_graph)
        paths = {tree.paths[file] for file in stale}
        cache.record(_LINK_STAGE, {path: entry for path, entry in links.items() if path not in paths})
    cache.record("baseline", baseline)


def _table_stage(cache: Cache, stage: str, parts: Sequence[Ref], join: Callable[[], Table]) -> tuple[Ref, ...]:
    inputs = stamp(code_stamp("index"), [ref.checksum for ref in parts])
    return cache.once(stage, inputs, lambda: [as_blob(join())])


def _join_tables(linked: list[Linked], cache: Cache) -> list[Ref]:
    store = cache.store
    declared = [file.declared for file in linked]
    relations = [file.relations for file in linked]
    candidates = [file.candidates for file in linked]

    def join_sites() -> Table:
        sites = with_files(store, dict(enumerate(declared)), DECLARED, SITE)
        return sites.take(stable_order(sites["key"], sites["flags"] & Flag.DEFINITION == 0))

    def join_candidates() -> Table:
        sets: dict[int, bytes] = {}
        for ref in candidates:
            sets |= msgspec.msgpack.decode(store.get(ref))
        keys = sorted(sets)
        table = np.empty(sum(map(len, sets.values())) // 8, CANDIDATE)
        table["set"] = np.array(keys, np.uint64).repeat([len(sets[key]) // 8 for key in keys])
        table["key"] = np.frombuffer(b"".join(map(sets.__getitem__, keys)), np.uint64)
        return table

    return [
        *_table_stage(cache, "sites", declared, join_sites),
        *_table_stage(cache, "relations", relations, lambda: np.unique(read_rows(store, relations, RELATION))),
        *_table_stage(cache, "candidates", candidates, join_candidates),
    ]
