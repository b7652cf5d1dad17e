"""A solver frozen for a proof: copies of its files, and a key for all that shapes its answers."""

import hashlib
import json
import os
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


def _named_by(recipe: Recipe, state: Path) -> list[Path]:
    named: list[str] = []

    def note(path: str) -> str:
        named.append(path)
        return path

    for argument in recipe.command[_is_tool(recipe.command, recipe.cwd) :]:
        map_paths(argument, lambda each: each.startswith("/") and os.path.exists(each), note)
        named += [word for word in sources.words(argument) if sources.is_plain_file(Path(word))]
    files = []
    for path in map(Path, named):
        if path.is_absolute() and path.is_dir() and path != path.parent:
            inside = [each for each in path.rglob("*") if not each.is_relative_to(state)]
            files += [each for each in inside if "/." not in f"/{each.relative_to(path)}"]
        elif path.is_absolute():
            files.append(path)
    return sorted(filter(sources.is_plain_file, files))


def frozen(recipe: Recipe, state: Path) -> Recipe:
    """The recipe with its files inside, so that an edit during the proof changes nothing."""
    if recipe.kind == "source":
        return recipe
    paths = [Path(recipe.path)] if recipe.kind == "function" else _named_by(recipe, state)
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
