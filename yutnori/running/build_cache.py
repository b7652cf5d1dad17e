"""A compiler's cache of its standard library, kept from one check to the next.

Only a build of our own trivial program fills it. Every other build gets a copy, which is thrown
away, and the sandbox keeps that build from the original. So no submission can change it.
"""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Lock

from platformdirs import user_cache_path

_filling = Lock()


def _folder_for(compiler: str) -> Path:
    identity = os.fsencode(f"{compiler} {os.stat(compiler).st_mtime_ns}")
    return user_cache_path("yutnori", appauthor=False) / hashlib.sha256(identity).hexdigest()[:16]


def _copy(source: Path, target: Path) -> None:
    shutil.copytree(source, target, copy_function=shutil.copyfile, dirs_exist_ok=True)


def seed(private: Path, compiler: str, fill: Callable[[], bool]) -> None:
    """Put the standard library in the cache `private`, as a copy of the kept one if there is one.

    Otherwise `fill` builds it there, and returns whether that worked.
    """
    kept = _folder_for(compiler)
    with _filling:
        if not os.path.isdir(kept):
            if fill():
                _keep(private, kept)
            return
    _copy(kept, private)


def _keep(private: Path, kept: Path) -> None:
    # Without a place for it, the next build is only slower.
    with suppress(OSError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=kept.parent) as staging:
            _copy(private, Path(staging, "whole"))
            Path(staging, "whole").rename(kept)
