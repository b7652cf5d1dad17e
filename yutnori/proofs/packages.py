"""The installed packages that Python code imports, so that a proof notices when one changes."""

import hashlib
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec, PathFinder
from pathlib import Path

_IMPORT = re.compile(rb"(?:^|[;:])[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w., \t]+))", re.M)


def _imported(source: bytes) -> Iterator[str]:
    """Yield the imported names. It uses a regex, because parsing a large package takes seconds."""
    for module, several in _IMPORT.findall(source):
        names = [module] if module else re.findall(rb"(?:^|,)\s*(\w+)", several)
        yield from (name.decode() for name in names)


def _spec(name: str, search: Sequence[str]) -> ModuleSpec | None:
    """Find a module without running it. An editable install may have a finder of its own."""
    others = (finder.find_spec(name, None) for finder in sys.meta_path if finder is not PathFinder)
    return PathFinder.find_spec(name, list(search)) or next(filter(None, others), None)


def _files(spec: ModuleSpec) -> Iterable[Path]:
    if spec.submodule_search_locations is None:
        return [Path(spec.origin)] if spec.has_location and spec.origin else []
    return sorted(
        file
        for folder in spec.submodule_search_locations
        for file in Path(folder).rglob("*")
        if file.name.endswith((".py", *EXTENSION_SUFFIXES))
        and "tests" not in file.relative_to(folder).parts
    )


def digests(own: Mapping[str, bytes], search: Sequence[str]) -> dict[str, str]:
    """Return a digest, by name, of each package that these files import, directly or not."""
    local = {part for path in own for part in (Path(path).stem, Path(path).parent.name)}
    waiting = [name for path in own if path.endswith(".py") for name in _imported(own[path])]
    seen, found = {*sys.stdlib_module_names, *local, "__main__"}, {}
    while waiting:
        if (name := waiting.pop()) in seen:
            continue
        seen.add(name)
        if spec := _spec(name, search):
            digest = hashlib.sha256()
            for file in _files(spec):
                content = file.read_bytes()
                digest.update(hashlib.sha256(content).digest())
                if file.suffix == ".py":
                    waiting += _imported(content)
            found[name] = digest.hexdigest()
    return found
