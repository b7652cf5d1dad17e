"""A solver frozen for a proof: copies of its files, and a key for all that shapes its answers."""

import hashlib
import json
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from yutnori.programs import sources
from yutnori.programs.languages import language_of
from yutnori.programs.recipe import Recipe, map_paths


def _is_tool(command: tuple[str, ...], cwd: str) -> bool:
    """Whether a command begins with an installed interpreter, which a copy would break."""
    program = Path(command[0])
    installed = program.is_symlink() or not program.is_relative_to(cwd)
    return not program.is_absolute() or (len(command) > 1 and installed)


def _named_by(recipe: Recipe, ours: Sequence[Path]) -> list[Path]:
    """The files that a command's arguments name, and all those in the folders that they name."""
    named: list[Path] = []

    def note(path: str) -> str:
        named.append(Path(path))
        return path

    for argument in recipe.command[_is_tool(recipe.command, recipe.cwd) :]:
        map_paths(argument, lambda each: each.startswith("/") and os.path.exists(each), note)
        if not os.path.exists(argument):  # It may be a script, as after `sh -c`.
            named += sources.paths_in(argument, Path(recipe.cwd))
    for folder in [path for path in named if path.is_dir() and path != path.parent]:
        named += [each for each in folder.rglob("*") if "/." not in f"/{each.relative_to(folder)}"]
    theirs = (path for path in named if not any(map(path.is_relative_to, ours)))
    return sorted(filter(sources.is_plain_file, theirs))


def frozen(recipe: Recipe, ours: Sequence[Path]) -> Recipe:
    """The recipe with its files inside, so that an edit during the proof changes nothing.

    `ours` are the paths that the proof itself writes to, which are no part of the solver.
    """
    if recipe.kind == "source":
        return recipe
    paths = [Path(recipe.path)] if recipe.kind == "function" else _named_by(recipe, ours)
    return replace(recipe, files=sources.gather(paths, generous=True))


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def identity(recipe: Recipe) -> str:
    """What stays the same when the solver is edited."""
    return _digest([recipe.path, recipe.function, recipe.command])[:12]


def key(recipe: Recipe, toolchain: str) -> str:
    """Changing what goes into this hash would orphan every stored checkpoint."""
    files, build = dict(recipe.files), []
    if recipe.kind == "source" and (language := language_of(recipe.path)):
        build = [language.build, language.run]
        if language.name == "Python":
            # A script can reach a file that is not copied, by an absolute path.
            files = sources.gather([Path(recipe.path)], generous=True) | files
    # Paths count from the solver's folder, so that a proof survives a move.
    home = os.path.dirname(recipe.path) or recipe.cwd
    return _digest(
        {
            "files": {
                os.path.relpath(path, home): hashlib.sha256(content).hexdigest()
                for path, content in files.items()
            },
            "main": os.path.basename(recipe.path),
            "function": recipe.function,
            "command": recipe.command,
            "build": build,
            "toolchain": toolchain,
            "batch": recipe.batch,
            "limits": [recipe.limits.seconds, recipe.limits.megabytes],
        }
    )[:32]
