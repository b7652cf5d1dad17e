"""Who handed in what."""

import os
import re
import tempfile
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePath

from reports.encoding import decode
from reports.words import Problem, os_errors_as
from yutnori.grading.archives import Entry
from yutnori.languages import LANGUAGES, language_of, sources
from yutnori.running.solvers import Source

# Every submission seems to lie here, so that nothing in a result depends on whose it is.
HOME = os.path.abspath("/submission")
_HEADERS = (".hh", ".hxx", ".json", *(each for language in LANGUAGES for each in language.headers))
_RESERVED = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)\s*(\.|$)")


def safe_name(name: str) -> str:
    """A file's name that every system allows."""
    name = re.sub(r'[<>:"/\\|?*\x00-\x1f\ud800-\udfff]|^[. ]|[. ]$', "_", name)
    name = name.encode()[:200].decode(errors="ignore")
    return f"_{name}" if not name or _RESERVED.match(name) else name


def _is_source(entry: Entry) -> bool:
    return bool(entry.read and language_of(entry.parts[-1]))


def _tops(entries: Sequence[Entry]) -> set[str]:
    return {
        each.parts[0] for each in entries if each.parts[1:] or not each.read or _is_source(each)
    }


def _less_the_top_folder(entries: Sequence[Entry]) -> Sequence[Entry]:
    """A lone folder is the class's if it holds several folders or programs, or one folder alone."""
    within = [each._replace(parts=each.parts[1:]) for each in entries if each.parts[1:]]
    names = {each.parts[0] for each in within}
    only_a_folder = len(names) == 1 and names != {"src"} and any(each.parts[1:] for each in within)
    if len(_tops(entries)) == 1 and (len(_tops(within)) > 1 or only_a_folder):
        return _less_the_top_folder(within)
    return entries


def _could_start(name: str, content: bytes) -> bool:
    language, text = language_of(name), decode(content)
    is_script = language and "{source}" in language.run
    return bool(text.strip() if is_script else re.search(r"main\s*\(", text))


def by_student(entries: Sequence[Entry]) -> dict[str, list[Entry]]:
    found: dict[str, list[Entry]] = defaultdict(list)
    for entry in _less_the_top_folder(entries):
        first, *rest = entry.parts
        if entry.read and not rest:
            found[PurePath(first).stem].append(entry)
        else:
            # Moodle gives a student a folder for each kind of submission.
            found[re.sub(r"_assignsubmission_\w*$", "", first)] += (
                [entry._replace(parts=tuple(rest))] if entry.read else []
            )
    return dict(sorted(found.items()))


def _needs(contents: Mapping[str, bytes]) -> dict[str, set[str]]:
    """For each source file, those of the student's own files that it includes or imports."""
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


def solver_in(entries: Sequence[Entry]) -> Source:
    """Raises Problem where it is not clear which file is the program, or it cannot be read."""
    contents = {}
    for entry in entries:
        wanted = _is_source(entry) or entry.parts[-1].lower().endswith((*_HEADERS, "?"))
        if wanted and entry.read:
            name = os.path.join(*map(safe_name, entry.parts))
            if name in contents:
                raise Problem("several-candidates", names=f"{name}, {name}")
            contents[name] = entry.read()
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
