"""Where a compiler or an interpreter lives, so that a confined one can read its own files."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from yutnori import system

ASKING_SECONDS = 30  # A version manager may be slow, but must not hang the check.
_SHIMS = Path("/usr/bin")
_PARTS = "bin", "lib", "lib64", "libexec", "include", "pyvenv.cfg"


class Tool(NamedTuple):
    program: str  # Past any version manager's shim, which needs the user's settings.
    folders: tuple[Path, ...]


def _is_lived_in(folder: Path) -> bool:
    return any(
        Path(place).is_relative_to(folder) for place in (os.path.expanduser("~"), os.getcwd())
    )


def _installed_with(program: Path) -> Iterator[Path]:
    """Yield the program and its install prefix.

    If the user's own files may lie in the prefix too, yield only its standard subfolders.
    """
    yield program
    if program.parent.name not in ("bin", "shims"):
        return
    prefix, home = program.parent.parent, Path(os.path.expanduser("~"))
    general = prefix in (Path("/usr"), Path("/usr/local"), home / ".local")
    if general or _is_lived_in(prefix) or (prefix / "pyvenv.cfg").exists():
        yield from filter(os.path.exists, (prefix / name for name in _PARTS))
    else:
        yield prefix


@cache
def _told(argv: tuple[str, ...], cwd: str) -> list[Path]:
    """Return the existing paths that a command prints.

    `cwd` is in the cache key, because a version manager may choose by the working directory.
    """
    with suppress(OSError, subprocess.SubprocessError, UnicodeDecodeError):
        done = subprocess.run(
            argv, input=b"", capture_output=True, check=True, timeout=ASKING_SECONDS
        )
        lines = os.fsdecode(done.stdout).splitlines()
        return [Path(line) for line in lines if os.path.isabs(line) and os.path.exists(line)]
    return []


class _Apple(NamedTuple):
    """The tools behind macOS's shims in /usr/bin, which cannot find them from the sandbox."""

    programs: dict[Path, Path]  # By shim.
    folders: list[Path]
    variables: dict[str, str]


def _behind_apples_shims() -> _Apple:
    apple = _Apple({}, [], {})
    if system.NAME != "macos":
        return apple

    def ask(*argv: str) -> list[Path]:
        return _told(argv, os.getcwd())

    chosen_java = Path(os.getenv("JAVA_HOME", ""))
    for home in [chosen_java] if chosen_java.is_absolute() else ask("/usr/libexec/java_home"):
        apple.programs.update({_SHIMS / name: home / "bin" / name for name in ("java", "javac")})
        apple.folders.append(home)
        apple.variables["JAVA_HOME"] = str(home)
    # Where no developer tools are installed, `xcrun` would open a dialog.
    for developer in ask("/usr/bin/xcode-select", "--print-path"):
        apple.folders.append(developer.parent if developer.parent.name == "Contents" else developer)
        for clang in ask("/usr/bin/xcrun", "--find", "clang"):
            apple.programs[_SHIMS / "gcc"] = clang
            apple.programs[_SHIMS / "g++"] = clang.with_name("clang++")
            # Rust and Go look for `cc` and `clang` themselves.
            apple.variables["PATH"] = os.pathsep.join([str(clang.parent), *os.get_exec_path()])
        for sdk in ask("/usr/bin/xcrun", "--show-sdk-path"):
            apple.folders.append(sdk)
            apple.variables["SDKROOT"] = str(sdk)
    return apple


def variables() -> dict[str, str]:
    """Return the environment variables that a tool needs when no shim starts it."""
    return _behind_apples_shims().variables


def located(name: str, question: tuple[str, ...] = ()) -> Tool | None:
    """Return a tool's program and folders, or None if it is not installed.

    Given the arguments in `question`, the tool prints its program or its prefix, and then any
    further folders that it reads.
    """
    if not (found := shutil.which(name)):
        return None
    apple, program = _behind_apples_shims(), Path(os.path.abspath(found))
    program, folders = apple.programs.get(program, program), []
    if question and (told := _told((str(program), *question), os.getcwd())):
        first, *folders = told
        program = first if first.is_file() else first / "bin" / (program.stem + system.EXE)
        programs = [program]
    else:  # A wrapper, such as ccache, runs the next of its name on the PATH.
        namesakes = (shutil.which(name, path=folder) for folder in os.get_exec_path())
        programs = [program, *(Path(os.path.abspath(path)) for path in namesakes if path)]
    for candidate in {*programs, *map(Path.resolve, programs)}:
        folders += _installed_with(candidate)
    for variable in "JAVA_HOME", "LD_LIBRARY_PATH":
        named = (Path(entry) for entry in os.getenv(variable, "").split(os.pathsep))
        folders += [path for path in named if path.is_absolute() and not _is_lived_in(path)]
    return Tool(str(program), (*folders, *apple.folders))


def interpreter_of(script: bytes) -> Tool | None:
    """Return the interpreter that a first line such as `#!/usr/bin/env python3` names."""
    words = os.fsdecode(script[2:256]).partition("\n")[0].split() if script[:2] == b"#!" else []
    named = (word for word in words if Path(word).name != "env" and not word.startswith("-"))
    return located(next(named, "")) if sys.platform != "win32" else None
