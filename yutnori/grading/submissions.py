"""Read a student's files as the programs that they could be."""

import os
import re
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from texts.problems import Problem, os_errors_as
from yutnori.grading.archives import MOST_BYTES_A_FILE, Entry
from yutnori.languages import LANGUAGES, language_of, sources
from yutnori.running.solvers import Source

# Every submission seems to lie here, so that nothing in a result depends on whose it is.
HOME = os.path.abspath("/submission")
MOST_CANDIDATES = 50  # Each is built and run.
_HEADERS = (
    ".hh",
    ".hxx",
    ".json",
    *(suffix for language in LANGUAGES for suffix in language.headers),
)
_ARCHIVES = (".zip", ".rar", ".7z", ".egg", ".alz", ".tar", ".gz", ".tgz")
_RESERVED = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)\s*(\.|$)")


def safe_name(name: str) -> str:
    """Return a version of a file name that every system allows."""
    name = re.sub(r'[<>:"/\\|?*\x00-\x1f\ud800-\udfff]|^[. ]|[. ]$', "_", name)
    name = name.encode()[:200].decode(errors="ignore")
    return f"_{name}" if not name or _RESERVED.match(name) else name


def _needs(contents: Mapping[str, bytes]) -> dict[str, set[str]]:
    """Return, for each source file, the student's own files that it includes or imports."""
    if len(contents) == 1:
        return {name: {name} for name in contents}
    with os_errors_as("cannot-run"), tempfile.TemporaryDirectory(prefix="yutnori-") as folder:
        for name, content in contents.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(content)
        return {
            name: contents.keys()
            & {sources.relative(p, folder) for p in sources.gather([Path(folder, name)])}
            for name in contents
            if language_of(name)
        }


def _contents(entries: Sequence[Entry]) -> dict[str, bytes]:
    """Return the contents of the files that could be part of the program."""
    for entry in entries:
        if entry.problem:
            raise entry.problem
    sources = [entry for entry in entries if language_of(entry.parts[-1])]
    headers = [entry for entry in entries if entry.parts[-1].lower().endswith(_HEADERS)]
    unopened = [entry for entry in entries if entry.parts[-1].lower().endswith(_ARCHIVES)]
    if (sources and unopened) or len(sources) > MOST_CANDIDATES:
        raise Problem(
            "several-candidates", names=", ".join(map(name_of, sources[:4] + unopened[:4]))
        )
    contents = {}
    for entry in sources + headers:
        if (name := name_of(entry)) in contents:
            raise Problem("several-candidates", names=f"{name}, {name}")
        assert entry.read
        contents[name] = entry.read(MOST_BYTES_A_FILE)
    return contents


def name_of(entry: Entry) -> str:
    return os.path.join("", *map(safe_name, entry.parts))


def _source(path: str, files: Mapping[str, bytes]) -> Source:
    language, name = language_of(path), os.path.basename(path)
    assert language
    return Source(
        name=name,
        limits=language.limits,
        arguments=(f"./{name}" if name.startswith("-") else name,),
        path=os.path.join(HOME, path),
        files={os.path.join(HOME, file): content for file, content in files.items()},
    )


def candidates_in(entries: Sequence[Entry]) -> list[Source]:
    """Return each source file as a program. Raise Problem if there is none, or it is unreadable."""
    contents = _contents(entries)
    if not any(map(language_of, contents)):
        raise Problem("no-source", names=", ".join(entry.parts[-1] for entry in entries[:5]))
    needs = _needs(contents)
    not_blank = [path for path in needs if contents[path].strip()]
    return [
        _source(path, {file: contents[file] for file in sorted(needs[path])})
        for path in sorted(not_blank or needs)
    ]


def names_of(candidates: Sequence[Source]) -> str:
    return ", ".join(os.path.relpath(candidate.path, HOME) for candidate in candidates[:8])
