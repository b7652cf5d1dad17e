"""The sandbox on Linux: Landlock rules for files, and a seccomp filter for the rest."""

import errno
import fcntl
import os
import platform
import signal
import struct
from collections.abc import Iterator, Sequence
from functools import cache
from glob import glob
from pathlib import Path

from yutnori.sandbox.access import Access
from yutnori.sandbox.launcher import system_call

_SYSTEM = """
    /bin /sbin /lib* /usr/bin /usr/sbin /usr/lib* /usr/include /usr/share /usr/*-linux-*
    /usr/local/bin /usr/local/lib* /usr/local/include /nix/store /gnu/store /snap
    /etc/ld.so.* /etc/localtime /etc/java* /etc/python* /etc/pypy* /etc/clang* /etc/gcc*
    /etc/ssl/openssl.cnf /etc/pki/tls/openssl.cnf /etc/crypto-policies
    /dev/zero /dev/random /dev/urandom /proc/cpuinfo /proc/meminfo /proc/stat
    /sys/devices/system/cpu
"""

# Landlock's rights. Links, pipes and devices are never made: the harness reads this folder too.
EXECUTE, WRITE, READ, LIST, REMOVE_FOLDER, REMOVE_FILE = (1 << bit for bit in range(6))
MAKE_FOLDER, MAKE_FILE, MOVE, TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14
_READING = EXECUTE | READ | LIST
_WRITING = WRITE | REMOVE_FOLDER | REMOVE_FILE | MAKE_FOLDER | MAKE_FILE | MOVE | TRUNCATE
_OF_A_FILE = EXECUTE | WRITE | READ | TRUNCATE

_ARCHITECTURES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
# System calls, as NAME=NUMBER on x86-64,NUMBER on ARM64.
_DENIED = """
    socket=41,198 connect=42,203 ptrace=101,117 process_vm_readv=310,270 process_vm_writev=311,271
    kill=62,129 tkill=200,130 rt_sigqueueinfo=129,138 rt_tgsigqueueinfo=297,240 setsid=112,157
    setpgid=109,154 setpriority=141,140 ioprio_set=251,30 sched_setparam=142,118
    sched_setscheduler=144,119 sched_setattr=314,274 perf_event_open=298,241 bpf=321,280
    userfaultfd=323,282 add_key=248,217 request_key=249,218 keyctl=250,219 unshare=272,97
    setns=308,268 shmget=29,194 shmat=30,196 shmctl=31,195 semget=64,190 semop=65,193 semctl=66,191
    semtimedop=220,192 msgget=68,186 msgsnd=69,189 msgrcv=70,188 msgctl=71,187 mq_open=240,180
    mq_unlink=241,181 chmod=90, fchmod=91,52 fchmodat=268,53 chown=92, fchown=93,55 lchown=94,
    fchownat=260,54 utime=132, utimes=235, futimesat=261, utimensat=280,88 setxattr=188,5
    lsetxattr=189,6 fsetxattr=190,7 removexattr=197,14 lremovexattr=198,15 fremovexattr=199,16
    getxattr=191,8 lgetxattr=192,9 truncate=76,45 inotify_add_watch=254,27 fanotify_init=300,262
    syslog=103,116 memfd_create=319,279
"""
_OTHERS = """
    open=2, openat=257,56 fcntl=72,25 ioctl=16,29 clone=56,220 socketpair=53,199 tgkill=234,131
    prlimit64=302,261 sched_setaffinity=203,122 fallocate=285,47 prctl=157,167 capset=126,91
    seccomp=317,277 landlock_create_ruleset=444,444 landlock_add_rule=445,445
    landlock_restrict_self=446,446
"""
# From here on, calls are too new for any program to depend on. io_uring is among them.
_FIRST_UNKNOWN = 424

_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_ALLOW, _KILL, _FAIL = 0x7FFF0000, 0x80000000, 0x00050000
_ASK_THE_LAUNCHER = 0x7FC00000
_UNNAMED_FILE = 0o20000000  # The bit that O_TMPFILE adds to O_DIRECTORY.
_ALL_BITS, _NEW_NAMESPACES, _SET_OWNER_EX = 0xFFFFFFFF, 0x7E020000, 15


def _numbers(table: str) -> dict[str, int]:
    column = list(_ARCHITECTURES).index(platform.machine())
    pairs = (entry.split("=") for entry in table.split())
    return {name: int(number) for name, both in pairs if (number := both.split(",")[column])}


@cache
def landlock_version() -> int:
    """Return Landlock's version, or 0 if it is missing or we do not know the CPU's system calls."""
    try:
        return system_call(_numbers(_OTHERS)["landlock_create_ruleset"], None, 0, 1)
    except (OSError, ValueError):
        return 0


def _step(code: int, value: int, if_so: int = 0, if_not: int = 0) -> bytes:
    return struct.pack("=HBBI", code, if_so, if_not, value)


def _rule(
    number: int, cases: Sequence[tuple[int, int, int, int]] = (), otherwise: int = _ALLOW
) -> list[bytes]:
    """Return the filter's instructions for one system call.

    Each case is an argument's position, a mask, a value, and the action to take on a match.
    """
    body = []
    for place, mask, value, outcome in cases:
        body += [_step(_LOAD, 16 + 8 * place), _step(_AND, mask), _step(_IF_EQUAL, value, 0, 1)]
        body.append(_step(_RETURN, outcome))
    body.append(_step(_RETURN, otherwise))
    return [_step(_IF_EQUAL, number, 0, len(body)), *body]


@cache
def _filter() -> bytes:
    call, denied, unknown = _numbers(_OTHERS), _FAIL | errno.EPERM, _FAIL | errno.ENOSYS
    steps = [
        _step(_LOAD, 4),
        _step(_IF_EQUAL, _ARCHITECTURES[platform.machine()], 1, 0),
        _step(_RETURN, unknown),
        _step(_LOAD, 0),
        _step(_IF_AT_LEAST, _FIRST_UNKNOWN, 0, 1),
        _step(_RETURN, unknown),
    ]
    for number in _numbers(_DENIED).values():
        steps += _rule(number, otherwise=denied)
    # Before Linux 6.2, Landlock lets a file be truncated as it is opened for reading.
    truncating = [os.O_TRUNC | os.O_RDONLY, os.O_TRUNC | os.O_ACCMODE]
    for name, flags in ("open", 1), ("openat", 2):
        cases = [(flags, os.O_TRUNC | os.O_ACCMODE, value, denied) for value in truncating]
        if name == "openat":
            cases.append((flags, _UNNAMED_FILE, _UNNAMED_FILE, _ASK_THE_LAUNCHER))
        steps += _rule(call[name], cases) if name in call else []
    # A file's owner gets its signals.
    owners = [(1, _ALL_BITS, command, denied) for command in (fcntl.F_SETOWN, _SET_OWNER_EX)]
    steps += _rule(call["fcntl"], owners)
    # The terminal's requests, which pipes answer too.
    steps += _rule(call["ioctl"], [(1, 0xFFFFFF00, 0x5400, _ALLOW)], _FAIL | errno.ENOTTY)
    steps += _rule(call["clone"], [(0, _NEW_NAMESPACES, 0, _ALLOW)], denied)
    # Runtimes use connected pairs as pipes. A pair for datagrams could send elsewhere.
    connected = [(1, 0xF, kind, _ALLOW) for kind in (1, 5)]
    steps += _rule(call["socketpair"], connected, denied)
    # A filter cannot tell whom a signal is for. So `abort` ends the sender, by SIGSYS.
    steps += _rule(call["tgkill"], [(2, _ALL_BITS, signal.SIGABRT, _KILL)], denied)
    for name in "prlimit64", "sched_setaffinity":
        steps += _rule(call[name], [(0, _ALL_BITS, 0, _ALLOW)], denied)
    steps += _rule(call["fallocate"], otherwise=_FAIL | errno.EOPNOTSUPP)
    return b"".join([*steps, _step(_RETURN, _ALLOW)])


def _reading(path: Path, hidden: Sequence[Path]) -> Iterator[tuple[Path, int]]:
    """Yield the rules that allow reading `path`, except for what is hidden.

    Landlock can only allow, so a folder that holds something hidden is allowed entry by entry.
    """
    if not any(folder.is_relative_to(path) for folder in hidden):
        yield path, _READING
    elif path not in hidden:
        yield path, LIST
        for entry in path.iterdir() if os.access(path, os.R_OK) else ():
            yield from () if entry.is_symlink() else _reading(entry, hidden)


@cache
def _system() -> list[Path]:
    return [Path(path).resolve() for pattern in _SYSTEM.split() for path in glob(pattern)]


def policy(access: Access) -> tuple[dict[str, int], int, list[tuple[str, int]], bytes, str]:
    """Return the arguments for the launcher's `confine`."""
    handled = (1 << 12 + min(landlock_version(), 3)) - 1  # Versions 2 and 3 each add a right.
    rules = [(access.writable, _READING | _WRITING), (Path(os.devnull), _OF_A_FILE)]
    if access.readable is None:
        rules.append((Path("/"), _READING))
    else:
        for root in {*_system(), *(path.resolve() for path in access.readable)}:
            rules += _reading(root, access.hidden)
    granted = [
        (str(path), rights & handled & (_ALL_BITS if os.path.isdir(path) else _OF_A_FILE))
        for path, rights in rules
    ]
    return _numbers(_OTHERS), handled, granted, _filter(), str(access.writable)


def tasks() -> int:
    """Return the number of processes and threads on the whole machine."""
    return int(Path("/proc/loadavg").read_text().split()[3].partition("/")[2])
