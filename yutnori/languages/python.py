"""Python."""

import ast
import os
import re
import shutil
import sys
import warnings
from collections.abc import Collection, Iterator
from pathlib import Path

from texts.words import Message, message
from yutnori.languages.language import OTHER, QUOTED_PATH, Language, Syntax, probe, without

_COMMENTS = r"""(""\"(?s:.*?)""\"|'''(?s:.*?)'''|#.*)|"[^"\n]*"|'[^'\n]*'"""
_WHERE = (
    "import site, sys; print(sys.executable, *site.getsitepackages(), site.getusersitepackages(),"
    " sys.base_prefix + '/lib', sep=chr(10))"
)
_READS = r"\binput\b|stdin|open\(0"


def _parse(text: str) -> ast.Module:
    """Parse the text, or return an empty module if that fails. The build reports the error."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    # The parser raises MemoryError when a source is nested too deeply for its own stack.
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Module([], [])


def package_root(folder: Path) -> Path:
    """Return the folder from which the package in `folder`, if it is one, is imported."""
    while os.path.isfile(folder / "__init__.py") and folder != folder.parent:
        folder = folder.parent
    return folder


def _module_files(root: Path, dotted: str) -> Iterator[Path]:
    for part in filter(None, dotted.split(".")):
        yield from (root / f"{part}.py", root / part / "__init__.py")
        root /= part


def _imports(tree: ast.Module) -> Iterator[tuple[int, str]]:
    """Yield each imported name, with its number of leading dots."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((0, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ((node.level, f"{node.module or ''}.{alias.name}") for alias in node.names)


def named_files(file: Path, text: str, roots: list[Path], generous: bool) -> Iterator[Path]:
    """Yield the files that it may import from `roots`.

    With `generous`, also yield the files that its strings may name.
    """
    tree, modules = _parse(text), []
    for level, name in _imports(tree):
        if not level:
            modules.append(name)
        elif level <= len(file.parents):
            yield file.parents[level - 1] / "__init__.py"
            yield from _module_files(file.parents[level - 1], name)
    constants = [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    strings = sorted({constant for constant in constants if generous and isinstance(constant, str)})
    # A string may name a module, a data file, or a folder that holds either.
    modules += [string for string in strings if re.fullmatch(r"\w[\w.]*", string)]
    bases = [*roots, Path.cwd()]
    for base in bases:
        for path in (base / string for string in strings):
            yield path
            if os.path.isdir(path) and (folder := Path(os.path.abspath(path))) not in bases:
                bases.append(folder)
                roots.append(folder)
    for name in modules:
        # On a judge, a neighbour called queue.py does not hide the standard library's.
        if generous or name.split(".")[0] not in sys.stdlib_module_names:
            yield from (module for root in roots for module in _module_files(root, name))


def _notes(source: str, files: Collection[str], _: str) -> Iterator[Message]:
    local = {part for file in files for part in Path(file).with_suffix("").parts}
    imported = {name.split(".")[0] for level, name in _imports(_parse(source)) if not level}
    if foreign := sorted(imported - local - sys.stdlib_module_names):
        yield message("not-standard", names=", ".join(foreign))


def _only_function(source: str) -> str | None:
    """Return a function that could take the dice, preferably `solve`, if no input is read."""
    names = [
        node.name
        for node in _parse(source).body
        if isinstance(node, ast.FunctionDef) and len(node.args.args) == 1
    ]
    if re.search(_READS, source):
        return None
    return "solve" if "solve" in names else next(reversed(names), None)


def _with_probe(source: str) -> str:
    """Insert the probe after any import from `__future__`, which must come first."""
    start = max(
        (found.end() for found in re.finditer(r"(?m)^from __future__ .*\n", source)), default=0
    )
    return source[:start] + probe("probe.py.txt") + source[start:]


PYTHON = Language(
    name="Python",
    suffixes=(".py",),
    limits=OTHER,
    install=dict.fromkeys(("linux", "macos", "windows"), "Python"),
    version="{python} --version",
    build="{python} -I -m py_compile {source}",
    run="{python} {source}",
    trivial="print(0)\n",
    locate=("-I", "-X", "utf8", "-c", _WHERE),
    # The copy is in UTF-8, whatever encoding the file declares.
    prepared=lambda text: re.sub(
        r"\A((?:.*\n)?[ \t]*#.*?coding[:=][ \t]*)[-\w.]+", r"\1utf-8", text
    ),
    code=lambda source: without(_COMMENTS, source),
    notes=_notes,
    when_slow=lambda: message("try-pypy" if shutil.which("pypy3") else "get-pypy"),
    only_function=_only_function,
    reads_a_file=rf"sys\.stdin\s*=\s*open|(?<!stdout = )\bopen{QUOTED_PATH}(?!.*,\s*.[wa])",
    writes_a_file=r"sys\.stdout\s*=\s*open",
    prints=r"\bp?print\s*\(|stdout\.write",
    loops_for_ever=r"\bwhile (?:1|True):\s*(?:pass|continue)\b",
    trace_ends_innermost=True,
    syntax=Syntax(
        grammar="tree_sitter_python",
        with_probe=_with_probe,
        guard="if {condition}: {action}",
        end="",
        both="and",
        either="or",
        trap="raise SystemExit(1)",
        length="len({})",
        negated="not {}",
        truth=("False", "True"),
    ),
)
