"""The local files that a solver is made of.

They are found by reading, not by running. A proof runs on copies of exactly these files, so a
neighbour that is missed here fails to load instead of going unnoticed.
"""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from reports.encoding import decode
from reports.words import Problem, os_errors_as
from yutnori.languages import LANGUAGES, python
from yutnori.languages.language import Language

SIZE_LIMIT = 64 << 20
_BY_SUFFIX = {suffix: each for each in LANGUAGES for suffix in each.suffixes + each.headers}


def paths_in(text: str, folder: Path) -> list[Path]:
    """Return the existing paths that a script or a command line could mean, even after a `cd`."""
    text = os.path.expandvars(re.sub(r"(?<![\w/])~/", "$HOME/", text))
    quoted = re.findall(r'"([^"\n]+)"', text) + re.findall(r"'([^'\n]+)'", text)
    words = {word for word in (*quoted, *re.findall(r"[\w./-]+", text)) if word.strip("/.")}
    folders = {folder, *(folder / word for word in words if os.path.isdir(folder / word))}
    # "$HERE/a.py" leaves the word "/a.py".
    paths = {base / each for base in folders for word in words for each in (word, word.lstrip("/"))}
    return sorted(filter(os.path.exists, paths))


def _named(
    file: Path, text: str, includer: Language | None, roots: list[Path], generous: bool
) -> Iterator[tuple[Path, Language | None]]:
    """Yield each file that this one may need, with the language that it is included as."""
    language = _BY_SUFFIX.get(file.suffix.lower(), includer)
    if language is python.PYTHON or re.match(r"#!.*(python|pypy)", text):
        yield from ((each, None) for each in python.named_files(file, text, roots, generous))
        return
    if language and language.neighbours:
        yield from ((each, language) for each in language.neighbours(file, text))
    if generous:
        yield from ((each, None) for each in paths_in(re.sub(r"\A#!.*", "", text), file.parent))


def gather(
    paths: Iterable[Path], *, generous: bool = False, roots: Iterable[str] = ()
) -> dict[str, bytes]:
    """Return the contents of these files and those that they import or include, by absolute path.

    `generous` adds every file that their text names, such as data or a script's helper.
    """
    waiting: list[tuple[Path, Language | None]] = [(path, None) for path in paths]
    size = 0
    files: dict[str, bytes] = {}
    bases = [Path(each) for each in roots]
    if generous:
        bases += [Path(each) for each in os.getenv("PYTHONPATH", "").split(os.pathsep) if each]
    while waiting:
        path, includer = waiting.pop(0)
        file = Path(os.path.abspath(path))
        if str(file) in files:
            continue
        folders = file.parent, python.package_root(file.parent)
        bases += [each for each in folders if each not in bases]
        with os_errors_as("cannot-read", path=str(file)):
            size += file.stat().st_size
            if size > SIZE_LIMIT:
                raise Problem("sources-too-large", path=str(file), limit=SIZE_LIMIT >> 20)
            files[str(file)] = content = file.read_bytes()
        text = decode(content)
        if "\0" not in text:
            named = dict(reversed(list(_named(file, text, includer, bases, generous))))
            waiting += [(each, named[each]) for each in sorted(named) if is_plain_file(each)]
    return files


def is_plain_file(path: Path) -> bool:
    special = ("/dev/std", "/dev/fd/", "/proc/", "/sys/")
    return os.path.isfile(path) and not str(path).startswith(special)


def relative(path: str, folder: str) -> str:
    try:
        return os.path.relpath(path, folder)
    except ValueError:  # It is on another drive.
        return path
