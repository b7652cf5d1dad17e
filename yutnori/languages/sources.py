"""The local files that a solver is made of.

They are found by reading, not by running. A proof runs on copies of exactly these files, so a
neighbour that is missed here fails to load instead of going unnoticed.
"""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from texts.encoding import decode
from texts.problems import Problem, os_errors_as
from yutnori.languages import LANGUAGES, python
from yutnori.languages.language import Language

SIZE_LIMIT = 64 << 20  # For all of a solver's files, which are held in memory and copied.
_BY_SUFFIX = {suffix: known for known in LANGUAGES for suffix in known.suffixes + known.headers}


def paths_in(text: str, folder: Path) -> list[Path]:
    """Return the existing paths that a script or a command line could mean, even after a `cd`."""
    text = os.path.expandvars(re.sub(r"(?<![\w/])~/", "$HOME/", text))
    quoted = re.findall(r'"([^"\n]+)"', text) + re.findall(r"'([^'\n]+)'", text)
    words = {word for word in (*quoted, *re.findall(r"[\w./-]+", text)) if word.strip("/.")}
    folders = {folder, *(folder / word for word in words if os.path.isdir(folder / word))}
    # "$HERE/a.py" leaves the word "/a.py".
    paths = {
        base / spelling
        for base in folders
        for word in words
        for spelling in (word, word.lstrip("/"))
    }
    return sorted(filter(os.path.exists, paths))


def _named(
    file: Path, text: str, includer: Language | None, roots: list[Path], generous: bool
) -> Iterator[tuple[Path, Language | None]]:
    """Yield each file that this one may need, with the language that it is included as."""
    language = _BY_SUFFIX.get(file.suffix.lower(), includer)
    if language is python.PYTHON or re.match(r"#!.*(python|pypy)", text):
        yield from ((path, None) for path in python.named_files(file, text, roots, generous))
        return
    if language and language.neighbours:
        yield from ((path, language) for path in language.neighbours(file, text))
    if generous:
        yield from ((path, None) for path in paths_in(re.sub(r"\A#!.*", "", text), file.parent))


def gather(
    paths: Iterable[Path], *, generous: bool = False, roots: Iterable[str] = ()
) -> dict[str, bytes]:
    """Return the contents of these files and those that they import or include, by absolute path.

    `generous` adds every file that their text names, such as data or a script's helper.
    """
    waiting: list[tuple[Path, Language | None]] = [(path, None) for path in paths]
    size = 0
    files: dict[str, bytes] = {}
    bases = [Path(root) for root in roots]
    if generous:
        bases += [Path(entry) for entry in os.getenv("PYTHONPATH", "").split(os.pathsep) if entry]
    while waiting:
        path, includer = waiting.pop(0)
        file = Path(os.path.abspath(path))
        if str(file) in files:
            continue
        folders = file.parent, python.package_root(file.parent)
        bases += [folder for folder in folders if folder not in bases]
        with os_errors_as("cannot-read", path=str(file)):
            size += file.stat().st_size
            if size > SIZE_LIMIT:
                raise Problem("sources-too-large", path=str(file), limit=SIZE_LIMIT >> 20)
            files[str(file)] = content = file.read_bytes()
        text = decode(content)
        if "\0" not in text:
            named = dict(reversed(list(_named(file, text, includer, bases, generous))))
            waiting += [(path, named[path]) for path in sorted(named) if is_plain_file(path)]
    return files


def is_plain_file(path: Path) -> bool:
    special = ("/dev/std", "/dev/fd/", "/proc/", "/sys/")
    return os.path.isfile(path) and not str(path).startswith(special)


def relative(path: str, folder: str) -> str:
    try:
        return os.path.relpath(path, folder)
    except ValueError:  # It is on another drive.
        return path
