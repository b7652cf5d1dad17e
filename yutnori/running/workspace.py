"""The temporary folder in which one solver is built and run."""

import os
import re
import site
import stat
import tempfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path, PurePath
from uuid import uuid4

import psutil

from yutnori import system
from yutnori.running import toolchains
from yutnori.sandbox.entrance import Access

MARK = "YUTNORI_WORKSPACE"
# All that a confined program learns of the user's environment. Toolchains need these.
PASSED_ON = (
    *("PATH", "LD_LIBRARY_PATH", "JAVA_HOME", "GOROOT", "SDKROOT", "DEVELOPER_DIR"),
    *("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT"),
    *("PROGRAMDATA", "PROGRAMFILES", "PROGRAMFILES(X86)"),  # Rust finds Microsoft's linker by them.
)
USER = "judge"  # The name that a confined program is told. It cannot read the list of accounts.


class Workspace:
    def __init__(self, parent: str | None = None) -> None:
        self._folder = tempfile.TemporaryDirectory(
            prefix="yutnori-", dir=parent, ignore_cleanup_errors=True
        )
        self.root = system.plainly(Path(self._folder.name).resolve())
        self.copies = self.root / "copy"

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.root))

    def environment(self, scratch: Path, access: Access | None = None) -> dict[str, str]:
        inherited = dict(os.environ)
        if access and access.readable is not None:
            inherited = {name: inherited[name] for name in PASSED_ON if name in inherited}
            inherited |= dict.fromkeys(("HOME", "LOCALAPPDATA"), str(scratch))
            inherited["PYTHONUSERBASE"] = site.getuserbase()
            inherited |= dict.fromkeys(("USER", "LOGNAME", "USERNAME"), USER)
            # Node does not start if it is denied OpenSSL's configuration, wherever that lies.
            inherited["OPENSSL_CONF"] = os.devnull
        return inherited | {
            **toolchains.variables(),
            MARK: str(self.root),
            **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(scratch)),
            "LC_ALL": "C.UTF-8",  # Java cannot open a Korean class under LC_ALL=C.
            "PYTHONUTF8": "1",
            "PYTHONDONTWRITEBYTECODE": "1",
        }

    def mirror(self, path: str) -> Path:
        """Return the path of a user's file's copy. It keeps the whole path, so `../x.h` works."""
        whole = PurePath(os.path.abspath(path))
        # Joined as it is, a drive would lead out of our folder, to the user's own file.
        return self.copies.joinpath(re.sub(r"\W", "", whole.drive), *whole.parts[1:])

    def copy_in(self, files: Mapping[str, bytes]) -> None:
        for path, content in files.items():
            copy = self.mirror(path)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(content)
            copy.chmod(0o700)

    def close(self) -> None:
        # A process that left its group and lost its parent still carries our mark.
        for pid in psutil.pids() if system.Child.can_escape else ():
            with suppress(psutil.Error, OSError):
                if (process := psutil.Process(pid)).environ().get(MARK) == str(self.root):
                    process.kill()
        with suppress(OSError):
            empty(self.root)
        self._folder.cleanup()


def empty(folder: Path) -> None:
    """Delete a folder's contents. The folder stays, because a sandbox's rule is bound to it."""
    folder.mkdir(exist_ok=True)
    waiting = _delete_files_in(folder)
    while waiting:
        inner = waiting.pop()
        with suppress(OSError):
            # Moving each folder to the top keeps paths short, however deep a program nests them.
            for nested in _delete_files_in(inner):
                waiting.append(nested.rename(folder / uuid4().hex))
            inner.rmdir()


def _delete_files_in(folder: Path) -> list[Path]:
    """Delete all in a folder but its folders, and return those. No link is followed."""
    folders = []
    for entry in folder.iterdir():
        with suppress(OSError):
            status = entry.lstat()
            is_junction = getattr(status, "st_reparse_tag", 0)  # Windows calls one a folder.
            if stat.S_ISDIR(status.st_mode) and not is_junction:
                entry.chmod(0o700)
                folders.append(entry)
            else:
                entry.unlink()
    return folders


def map_paths(argument: str, is_path: Callable[[str], bool], change: Callable[[str], str]) -> str:
    """Change the paths in one argument: all of it, or parts as in `--x=PATH` and `PATH:PATH`."""
    parts = [argument] if is_path(argument) else re.split(f"({system.PATH_SEPARATORS})", argument)
    return "".join(change(part) if is_path(part) else part for part in parts)
