"""Freeze a solver for a proof: copy its files, and hash everything that affects its answers."""

import hashlib
import json
import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from yutnori.languages import sources
from yutnori.languages.language import Limits
from yutnori.languages.python import PYTHON
from yutnori.proofs import packages
from yutnori.running import compiling
from yutnori.running.solvers import Command, Function, Solver, Source
from yutnori.running.workspace import map_paths


def _is_tool(solver: Command) -> bool:
    """Return whether a command begins with an installed interpreter, which copying would break."""
    program = Path(solver.argv[0])
    installed = program.is_symlink() or not program.is_relative_to(solver.cwd)
    return not program.is_absolute() or (len(solver.argv) > 1 and installed)


def _named_by(solver: Command, ours: Sequence[Path]) -> list[Path]:
    """Return the files that a command's arguments name, and all those in folders that they name."""
    named: list[Path] = []

    def note(path: str) -> str:
        named.append(Path(path))
        return path

    for argument in solver.argv[_is_tool(solver) :]:
        map_paths(argument, lambda text: os.path.isabs(text) and os.path.exists(text), note)
        if not os.path.exists(argument):  # It may be a script, as after `sh -c`.
            named += sources.paths_in(argument, Path(solver.cwd))
    for folder in [path for path in named if path.is_dir() and path != path.parent]:
        inside = folder.rglob("*")
        named += [
            inner for inner in inside if "/." not in f"/{inner.relative_to(folder).as_posix()}"
        ]
    theirs = (path for path in named if not any(map(path.is_relative_to, ours)))
    return sorted(filter(sources.is_plain_file, theirs))


def frozen(solver: Solver, ours: Sequence[Path]) -> Solver:
    """Return the solver with copies of its files, so that an edit during the proof has no effect.

    `ours` are the paths that the proof itself writes to, which are no part of the solver.
    """
    if isinstance(solver, Source):
        return solver
    if isinstance(solver, Function):
        files = sources.gather([Path(solver.path)], generous=True, roots=solver.search[:1])
        return replace(solver, files=files)
    return replace(solver, files=sources.gather(_named_by(solver, ours), generous=True))


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def _parts(solver: Solver) -> tuple[str, str, tuple[str, ...]]:
    if isinstance(solver, Command):
        return "", "", solver.argv
    return solver.path, solver.function if isinstance(solver, Function) else "", ()


def identity(solver: Solver) -> str:
    """Return an id for the solver that stays the same when it is edited."""
    return _digest(_parts(solver))[:12]


def _packages(solver: Solver) -> dict[str, str]:
    if isinstance(solver, Function):
        return packages.digests(solver.files, [*solver.search, *sys.path])
    if isinstance(solver, Source) and solver.language is PYTHON:
        return packages.digests(solver.files, list(map(str, compiling.installed(solver))))
    return {}


def keys(solver: Solver, toolchain: str) -> list[str]:
    """Return the proof's current key, and then the keys that earlier releases gave it.

    Changing what goes into this hash would orphan every stored checkpoint.
    """
    files, (path, function, command) = dict(solver.files), _parts(solver)
    ways: list[tuple[list[str], Limits]] = [([], solver.limits)]
    if isinstance(solver, Source):
        language = solver.language
        ways = [([language.build, language.run], solver.limits)]
        for build, run, limits in language.released:
            ways.append(([build, run], solver.limits))
            if solver.limits.megabytes == language.limits.megabytes != limits.megabytes:
                ways.append(([build, run], replace(solver.limits, megabytes=limits.megabytes)))
        if language is PYTHON:
            # A script can reach a file that is not copied, by an absolute path.
            files = sources.gather([Path(path)], generous=True) | files
    # Paths count from the solver's folder, so that a proof survives a move.
    home = os.path.dirname(path) or solver.cwd
    same = {
        "files": {
            sources.relative(file, home): hashlib.sha256(content).hexdigest()
            for file, content in files.items()
        },
        "main": os.path.basename(path),
        "function": function,
        "command": command,
        "toolchain": toolchain,
        "batch": not isinstance(solver, Function) and solver.batch,
    }
    if imported := _packages(solver):
        same["packages"] = imported
    return [
        _digest(same | {"build": build, "limits": [limits.seconds, limits.megabytes]})[:32]
        for build, limits in ways
    ]
