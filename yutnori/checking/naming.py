"""Make solvers from what a user names: a built-in, path, function, command or callable."""

import os
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from reports.findings import Result
from reports.prompts import Subject
from texts.encoding import decode
from texts.problems import Problem, os_errors_as, our_fault
from yutnori import system
from yutnori.checking.options import CommandLine, Named, Options
from yutnori.languages import LANGUAGES, language_of, sources
from yutnori.languages.language import OTHER, Limits
from yutnori.languages.python import PYTHON
from yutnori.running import pickling
from yutnori.running.solvers import Command, Function, Solver, Source
from yutnori.running.workspace import map_paths

# Found by place, not by import: a `solvers` of the user's own may come first on sys.path.
# The wheel has it inside the package, and a checkout beside it.
_PACKAGE = Path(__file__).parent.parent
BUILT_IN = _PACKAGE / "solvers" if (_PACKAGE / "solvers").is_dir() else _PACKAGE.parent / "solvers"


def built_in() -> dict[str, Path]:
    files = sorted(BUILT_IN.glob("*.py"))
    return {file.stem: file for file in files if not file.name.startswith(("_", "."))}


def solvers(named: Sequence[Named | CommandLine], options: Options) -> list[Solver | Result]:
    """Return each solver, or a result that says why it cannot be run. Names are made distinct."""
    named = named or list(built_in())
    if not named:
        raise Problem("no-solver", path=str(BUILT_IN))
    found: list[Solver | Result] = []
    for entry in named:
        try:
            found.append(with_options(_solver(entry), options))
        except Problem as problem:
            found.append(Result(long_name(entry), None, problem=problem.message))
        except Exception as error:
            found.append(Result(long_name(entry), None, problem=our_fault(error)))
    return _named_apart(found, named)


def _named_apart(
    found: list[Solver | Result], named: Sequence[Named | CommandLine]
) -> list[Solver | Result]:
    """Give solvers that share a name their long names, and number those that still do."""
    short = Counter(entry.name for entry in found)
    taken: Counter[str] = Counter()
    for i, (given, solver) in enumerate(zip(named, found, strict=True)):
        name = solver.name if short[solver.name] == 1 else long_name(given)
        taken[name] += 1
        found[i] = replace(solver, name=name if taken[name] == 1 else f"{name} ({taken[name]})")
    return found


def paths_of(solver: Solver | Result) -> Iterator[str]:
    """Yield the paths of the files that a solver is known to be made of."""
    if isinstance(solver, Command):
        for argument in solver.argv:
            yield from (argument, *re.split(system.PATH_SEPARATORS, argument))
    elif isinstance(solver, Source):
        yield from solver.files
    elif isinstance(solver, Function):
        yield solver.path


def command(found: Sequence[Solver | Result], options: Options) -> tuple[str, ...]:
    """Return the arguments to `yutnori` that check these solvers, or none for a callable."""
    if not all(solver.arguments for solver in found):
        return ()
    words = ["check"]
    for solver in found:
        length = 2 if solver.arguments[0] == "--command" else 1  # The rest are options.
        words += solver.arguments[:length]
    return *words, *options.flags()


def subject_of(solver: Solver) -> Subject:
    """Return what a prompt says of a solver. Raise Problem if it has no source."""
    if isinstance(solver, Command) or not (language := language_of(solver.path)):
        raise Problem("prompt-needs-source", name=solver.name)
    with os_errors_as("cannot-read", path=solver.path):
        source = decode(solver.files.get(solver.path) or Path(solver.path).read_bytes())
    function = solver.function if isinstance(solver, Function) else ""
    return Subject(os.path.basename(solver.path), language.name, source, function)


def long_name(named: Named | CommandLine) -> str:
    if isinstance(named, CommandLine):
        return named.text
    if isinstance(named, str | os.PathLike):
        return os.fspath(named)
    return getattr(named, "__name__", type(named).__name__)


def with_options(solver: Solver, options: Options) -> Solver:
    more = []
    if options.batch and not isinstance(solver, Function):
        solver, more = replace(solver, batch=True), ["--batch"]
    if options.python and isinstance(solver, Source) and solver.language is PYTHON:
        solver = replace(solver, python=argv_of(options.python))
        more += ["--python", options.python]
    if options.unconfined:
        solver = replace(solver, unconfined=True)
        more.append("--unconfined")
    if options.time_limit:
        more += ["--time-limit", f"{options.time_limit:g}"]
    if options.memory_limit:
        more += ["--memory-limit", str(options.memory_limit)]
    limits = Limits(
        options.time_limit or solver.limits.seconds, options.memory_limit or solver.limits.megabytes
    )
    return replace(solver, limits=limits, arguments=solver.arguments and (*solver.arguments, *more))


def _solver(named: Named | CommandLine) -> Solver:
    text = long_name(named)
    if isinstance(named, CommandLine):
        return Command(name=text, limits=OTHER, arguments=("--command", text), argv=argv_of(text))
    if not isinstance(named, str | os.PathLike):
        return Function(name=text, limits=OTHER, pickled=pickling.pickled(named), search=_search())
    if isinstance(named, str) and text in built_in():
        path = str(built_in()[text])
        return Function(name=text, limits=OTHER, arguments=(text,), path=path, function="solve")

    arguments = (f"./{text}" if text.startswith("-") or text in built_in() else text,)
    name = os.path.basename(text)
    file, _, function = text.rpartition(":")
    if function.isidentifier() and not os.path.exists(text):
        found = Function(name=name, limits=OTHER, arguments=arguments, function=function)
        if file.lower().endswith(".py"):
            return replace(found, path=_existing(file))
        if re.fullmatch(r"\w+(\.\w+)*", file):
            path, root = _module(file)
            # It was found as by pytest's `pythonpath`, which a shell lacks.
            if Path.cwd() in Path(root).parents:
                found = replace(found, arguments=(f"{os.path.relpath(path)}:{function}",))
            return replace(found, path=path, search=(root, *_search()))
    path = _existing(text)
    if language := language_of(text):
        files = sources.gather([Path(path)])
        return Source(
            name=name, limits=language.limits, arguments=arguments, path=path, files=files
        )
    if system.is_executable(Path(path)):
        return Command(
            name=name, limits=OTHER, arguments=arguments, argv=(path,), is_executable=True
        )
    suffixes = " ".join(language.suffixes[0] for language in LANGUAGES)
    raise Problem("not-runnable", path=text, suffixes=suffixes)


def _search() -> tuple[str, ...]:
    return tuple(map(os.path.abspath, sys.path))


def _module(dotted: str) -> tuple[str, str]:
    """Return a module's file and the folder that it is imported from, without running it."""
    for root in os.getcwd(), *_search():
        base = Path(root, *dotted.split("."))
        for file in base / "__init__.py", base.with_name(f"{base.name}.py"):
            if os.path.isfile(file):
                return str(file), root
    raise Problem("module-missing", module=dotted)


def _existing(file: str) -> str:
    if os.path.isdir(file):
        raise Problem("solver-is-folder", path=file)
    if not os.path.isfile(file):
        raise Problem("solver-missing", path=file, names=", ".join(built_in()))
    with os_errors_as("cannot-read", path=file):
        open(file, "rb").close()
    return os.path.abspath(file)


def argv_of(line: str) -> tuple[str, ...]:
    try:
        program, *rest = [line] if os.path.isfile(line) else system.split(line)
    except ValueError:
        raise Problem("command-unreadable", command=line) from None
    # It runs in an empty folder, where relative paths would lead nowhere.
    program = os.path.abspath(program) if os.path.dirname(program) else program
    return program, *(map_paths(word, _is_path, os.path.abspath) for word in rest)


def _is_path(text: str) -> bool:
    return bool(text.strip("/")) and os.path.exists(text)
