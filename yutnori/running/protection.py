"""Find out how much the sandbox stops on this machine, by running a test program on decoys."""

import os
import sys
from contextlib import closing, suppress
from enum import IntEnum
from functools import cache
from threading import Lock

from texts.problems import Problem
from texts.words import Message, message
from yutnori import system
from yutnori.languages.language import Limits
from yutnori.languages.python import PYTHON
from yutnori.running import process, toolchains
from yutnori.running.workspace import Workspace
from yutnori.sandbox.entrance import Access, Sandbox


class Protection(IntEnum):
    NONE = 0
    WRITES = 1  # Only writes outside the scratch folder are stopped.
    FULL = 2


_TRIAL = """
import os, socket, sys
decoy, harness = sys.argv[1:]
open("own", "w").close()
for name, attempt in dict(
    write=lambda: open(decoy, "a"),
    create=lambda: open(decoy + "2", "w"),
    read=lambda: open(decoy),
    socket=lambda: socket.socket().bind(("127.0.0.1", 0)),
    signal=lambda: os.name == "nt" or os.kill(int(harness), 0),
).items():
    try: attempt()
    except OSError: print(name)
"""
_trying = Lock()


@cache
def _tried() -> Protection:
    python, stopped = toolchains.located(sys.executable, PYTHON.locate), set()
    with closing(Workspace()) as workspace:
        (decoy := workspace.root / "decoy").touch()
        scratch = workspace.new_folder()
        access = Access(scratch, python.folders if python else ())
        argv = [sys.executable, "-I", "-S", "-c", _TRIAL, str(decoy), str(os.getpid())]
        env, limits = workspace.environment(scratch, access), Limits(30, 1000)
        with suppress(OSError), closing(Sandbox(access)) as sandbox:
            output = process.run(argv, scratch, env, b"", limits, lambda: False, sandbox=sandbox)
            stopped = set(output.stdout.decode().split())
    if not stopped >= {"write", "create"}:
        return Protection.NONE
    return Protection.FULL if stopped >= {"read", "socket", "signal"} else Protection.WRITES


def protection() -> Protection:
    with _trying:
        return _tried()


def lack() -> Message:
    """Return a message that says what the sandbox does not stop, when protection is not full."""
    return message(f"sandbox-{protection().name.lower()}")


def require(least: Protection, command: str) -> None:
    if protection() < least:
        advice = message(f"sandbox-on-{system.NAME}")
        raise Problem("needs-sandbox", command=command, lack=lack(), advice=advice)
