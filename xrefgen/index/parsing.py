"""The two stages that read source files: the survey of what they tell each other, and the parse."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import msgspec
import numpy as np

from xrefgen import limits
from xrefgen.cache.stages import Cache, Job
from xrefgen.cache.store import Ref, Store
from xrefgen.cache.version import code_stamp
from xrefgen.errors import FAULTS, LimitError, describe_fault
from xrefgen.hashing import checksum, name_key, name_keys, stamp
from xrefgen.index.naming import name_declarations
from xrefgen.index.outline import Outline
from xrefgen.index.units import Code, FileWords, Parsed, Summary, unpack_summary
from xrefgen.languages import front_end, front_end_name, front_end_stamp
from xrefgen.languages.base import ROOT_NAME, FrontEnd, Source
from xrefgen.languages.phases import Phases, in_step
from xrefgen.model import SPAN, WORD, Facts, Flag
from xrefgen.sources.discovery import SourceFile
from xrefgen.sources.text import read_text

PARSE_STAGE = "Parsing"
Surveys = dict[str, dict[str, list[str]]]  # By front end.
_WIDE_SPACE = re.compile(rb"\xc2[\x85\xa0]|\xe2\x80[\x80-\x8b\xa8\xa9\xaf]|\xe3\x80\x80|\xef\xbb\xbf")
_TASK_BYTES = 400_000  # Of neighbouring files that are read together. More would crowd the processor's caches.
_encode = msgspec.msgpack.encode


class _Request(NamedTuple):
    front_end: str
    file: SourceFile
    place: str
    store: Store
    surveys: Ref


class SurveyedTree(NamedTuple):
    files: Sequence[SourceFile]
    front_ends: list[str]
    versions: dict[str, int]  # By front end.
    surveys: Ref

    def stamp(self) -> int:
        """Covers all that parsing depends on."""
        contents = [(file.path, file.digest) for file in self.files]
        return stamp(contents, self.front_ends, self.versions, self.surveys.checksum)


class ParsedTree(NamedTuple):
    """The tree's files, followed by the prelude of each front end that has one. A prelude's path is empty."""

    paths: list[str]
    front_ends: list[str]
    parsed: list[Parsed]
    surveys: Ref


def survey_tree(files: Sequence[SourceFile], root: Path, cache: Cache) -> SurveyedTree:
    names = [front_end_name(file.path) for file in files]
    code = code_stamp("sources", "index/parsing.py", "index/naming.py", "index/units.py", "index/outline.py")
    versions = {name: stamp(code, front_end_stamp(name)) for name in sorted(set(names))}
    return SurveyedTree(files, names, versions, _survey(files, names, versions, root, cache))


def parse_tree(tree: SurveyedTree, cache: Cache) -> ParsedTree:
    files, names, versions, surveys = tree
    places: dict[str, str] = {}
    for name in versions:
        if (find_places := front_end(name).places) is not None:
            places |= find_places([file.path for file in files], load_surveys(cache.store, surveys).get(name, {}))
    preludes = {name: prelude for name in versions if (prelude := front_end(name).rules.prelude)}
    files = [*files, *(SourceFile("", prelude, 1, 0) for prelude in preludes.values())]
    names = [*names, *preludes]
    jobs = []
    for file, name in zip(files, names, strict=True):
        place = places.get(file.path, "")
        request = _Request(name, file, place, cache.store, surveys)
        jobs.append(Job(file.path or f"/{name}", stamp(file.digest, place, versions[name]), request, file.size + 2000))
    parsed = [Parsed(*refs) for refs in cache.run_jointly(PARSE_STAGE, _parse_files, jobs, _TASK_BYTES)]
    return ParsedTree([file.path for file in files], names, parsed, surveys)


@lru_cache(maxsize=2)
def load_surveys(store: Store, surveys: Ref) -> Surveys:
    return msgspec.msgpack.decode(store.get(surveys), type=Surveys)


def _survey(files: Sequence[SourceFile], names: list[str], versions: dict[str, int], root: Path, cache: Cache) -> Ref:
    paths = {file.path for file in files}
    roots = {name: root.name for name in versions if front_end(name).root_package in paths}
    surveyed = [(name, file) for name, file in zip(names, files, strict=True) if _is_surveyed(name, file.path)]
    surveyed += [(name, manifest) for name in versions for manifest in _manifests(name, surveyed, root)]
    jobs = [Job(file.path, stamp(file.digest, versions[name]), (name, file), file.size) for name, file in surveyed]
    found = [refs[0] for refs in cache.run_jointly("Surveying", partial(map, _survey_file), jobs, _TASK_BYTES)]

    def merge() -> list[bytes]:
        merged: dict[str, dict[str, dict[str, None]]] = {name: {} for name in versions}
        for (name, _), ref in zip(surveyed, found, strict=True):
            for entry, values in msgspec.msgpack.decode(cache.store.get(ref)).items():
                merged[name].setdefault(entry, {}).update(dict.fromkeys(values))
        surveys = {name: {entry: list(values) for entry, values in survey.items()} for name, survey in merged.items()}
        for name in roots:
            surveys[name][ROOT_NAME] = [root.name]
        if before := cache.entries("surveys").get(""):
            _forget_parses(cache, load_surveys(cache.store, before.refs[0]), surveys)
        return [_encode(surveys)]

    return cache.once("surveys", stamp(versions, roots, [ref.checksum for ref in found]), merge)[0]


def _is_surveyed(name: str, path: str) -> bool:
    return front_end(name).survey is not None and front_end(name).is_surveyed(path)


def _manifests(name: str, surveyed: list[tuple[str, SourceFile]], root: Path) -> Iterator[SourceFile]:
    wanted = front_end(name).manifests
    folders = {
        folder for each, file in surveyed if wanted and each == name for folder in PurePosixPath(file.path).parents
    }
    for path in sorted(folder / manifest for folder in folders for manifest in wanted):
        location = root / path
        if location.is_file() and not location.is_symlink() and location.stat().st_size <= limits.FILE_BYTES:
            data = location.read_bytes()
            yield SourceFile(str(path), str(location), len(data), checksum(data))


def _forget_parses(cache: Cache, before: Surveys, after: Surveys) -> None:
    """Forgets the parse of each file that spells or consulted a survey entry that has changed."""
    changed = set()
    for name in before.keys() | after.keys():
        old, new = before.get(name, {}), after.get(name, {})
        changed |= {entry for entry in old.keys() | new.keys() if old.get(entry) != new.get(entry)}
    if not changed:
        return
    keys = set(map(name_key, changed))

    def unaffected(parsed: Parsed) -> bool:
        spelled = np.frombuffer(cache.store.get(parsed.spelled), np.uint64).tolist()
        return keys.isdisjoint(spelled) and changed.isdisjoint(
            unpack_summary(cache.store.get(parsed.summary)).consulted
        )

    entries = cache.entries(PARSE_STAGE)
    cache.record(PARSE_STAGE, {path: entry for path, entry in entries.items() if unaffected(Parsed(*entry.refs))})


def _survey_file(request: tuple[str, SourceFile]) -> list[bytes]:
    name, file = request
    survey = front_end(name).survey
    assert survey is not None
    return [_encode(survey(file.path, _with_plain_spaces(read_text(file.location, file.digest))))]


def _with_plain_spaces(text: bytes) -> bytes:
    """Code that was pasted from a page or joined from several files has spaces that no grammar knows."""
    return text if text.isascii() else _WIDE_SPACE.sub(lambda match: b" " * len(match[0]), text)


def _facts(language: FrontEnd, source: Source) -> Phases[Facts]:
    try:
        return (yield from language.parse_in_phases(source)) if language.parse_in_phases else language.parse(source)
    except LimitError as error:
        problem = str(error)
    except RecursionError:
        problem = "its syntax nests too deeply"
    except FAULTS as error:
        problem = describe_fault(error)
    return Facts(np.empty(0, SPAN), np.empty(0, WORD), [], problem=problem)


def _parse_files(requests: list[_Request]) -> list[list[bytes]]:
    return in_step(map(_parse_file, requests))


def _parse_file(request: _Request) -> Phases[list[bytes]]:
    language, path = front_end(request.front_end), request.file.path
    text = read_text(request.file.location, request.file.digest) if path else read_text(language.rules.prelude)
    survey = load_surveys(request.store, request.surveys)[request.front_end] if path else {}
    yield
    facts = yield from _facts(language, Source(path, _with_plain_spaces(text), request.place, survey))
    if not path:
        for declaration in facts.declarations:
            declaration.flags |= Flag.OUTSIDE
    ids, rows = name_declarations(facts.declarations, path, language.rules)
    code = Code(facts.declarations, facts.scopes, facts.expressions, ids)
    outline = Outline(code, facts.imports)
    import_scopes = stamp([outline.of_scope(wanted.scope) for wanted in facts.imports if wanted.scope])
    lines = text.count(b"\n") + (not text.endswith(b"\n") and bool(text))
    summary = Summary(
        facts.language or language.language(path, text),
        lines,
        facts.problem,
        facts.imports,
        import_scopes,
        facts.consulted,
    )
    words = FileWords(memoryview(facts.words.tobytes()), facts.names, facts.docs)
    return [
        text,
        facts.spans.tobytes(),
        _encode(words),
        name_keys(facts.names).tobytes(),
        _encode(code),
        rows.tobytes(),
        _encode(summary),
    ]
