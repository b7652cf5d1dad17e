"""Which of a student's files is the program."""

import os
import re
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePath

from reports.encoding import decode
from reports.words import Problem, os_errors_as
from yutnori.grading.archives import MOST_BYTES_A_FILE, Entry
from yutnori.languages import LANGUAGES, language_of, sources
from yutnori.running.solvers import Source

# Every submission seems to lie here, so that nothing in a result depends on whose it is.
HOME = os.path.abspath("/submission")
_HEADERS = (".hh", ".hxx", ".json", *(each for language in LANGUAGES for each in language.headers))
_ARCHIVES = (".zip", ".rar", ".7z", ".egg", ".alz", ".tar", ".gz", ".tgz")
_TEST = re.compile(r"(?i:tests?|tests?_.*|.*_tests?|conftest)|.+Tests?")
_RESERVED = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)\s*(\.|$)")


def safe_name(name: str) -> str:
    """Return a version of a file name that every system allows."""
    name = re.sub(r'[<>:"/\\|?*\x00-\x1f\ud800-\udfff]|^[. ]|[. ]$', "_", name)
    name = name.encode()[:200].decode(errors="ignore")
    return f"_{name}" if not name or _RESERVED.match(name) else name


def _could_start(name: str, content: bytes) -> bool:
    language, text = language_of(name), decode(content)
    is_script = language and "{source}" in language.run
    return bool(text.strip() if is_script else re.search(r"main\s*\(", text))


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
    """Return the contents of the files that could be part of the program, leaving out tests."""
    for entry in entries:
        if entry.problem:
            raise entry.problem
    sources = [each for each in entries if language_of(each.parts[-1])]
    untested = [each for each in sources if not _TEST.fullmatch(PurePath(each.parts[-1]).stem)]
    headers = [each for each in entries if each.parts[-1].lower().endswith(_HEADERS)]
    unopened = [each for each in entries if each.parts[-1].lower().endswith(_ARCHIVES)]
    if sources and unopened:
        raise Problem(
            "several-candidates", names=", ".join(map(name_of, sources[:4] + unopened[:4]))
        )
    contents = {}
    for entry in (untested or sources) + headers:
        if (name := name_of(entry)) in contents:
            raise Problem("several-candidates", names=f"{name}, {name}")
        assert entry.read
        contents[name] = entry.read(MOST_BYTES_A_FILE)
    return contents


def name_of(entry: Entry) -> str:
    return os.path.join("", *map(safe_name, entry.parts))


def solver_in(entries: Sequence[Entry]) -> Source:
    """Return the student's program. Raise Problem if it is ambiguous or cannot be read."""
    contents = _contents(entries)
    needs = _needs(contents) if any(map(language_of, contents)) else {}
    helpers = {each for name in needs for each in needs[name] if name not in needs.get(each, ())}
    roots = [name for name in needs if name not in helpers]
    whole = {name: b"\n".join(contents[each] for each in needs[name]) for name in roots}
    programs = [name for name in roots if _could_start(name, whole[name])] or roots
    if not programs:
        raise Problem("no-source", names=", ".join(entry.parts[-1] for entry in entries[:5]))
    if len(programs) > 1:
        raise Problem("several-candidates", names=", ".join(sorted(programs)[:8]))
    language, name = language_of(programs[0]), os.path.basename(programs[0])
    assert language
    return Source(
        name=name,
        limits=language.limits,
        arguments=(f"./{name}" if name.startswith("-") else name,),
        path=os.path.join(HOME, programs[0]),
        files={os.path.join(HOME, each): contents[each] for each in sorted(needs[programs[0]])},
    )
