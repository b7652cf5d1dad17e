"""The sandbox on macOS: a profile for `sandbox-exec`."""

import resource
from collections.abc import Iterable
from pathlib import Path

from yutnori.sandbox.access import Access

_SYSTEM = """
    /bin /sbin /usr/bin /usr/sbin /usr/lib /usr/libexec /usr/share /usr/local/bin /usr/local/lib
    /usr/local/include /usr/local/Cellar /opt/homebrew/Cellar /opt/homebrew/lib /nix/store
    /System/Library /System/Volumes/Preboot /System/Cryptexes /Library/Apple /Library/Developer
    /Library/Frameworks /Library/Java /private/var/select
    /private/var/db/dyld /private/var/db/timezone /private/etc/ssl/openssl.cnf
    /dev/zero /dev/random /dev/urandom /dev/fd
"""
# The default covers neither other processes' details nor system calls. 82 and 147 are `setpgid` and
# `setsid`, by which a child would leave the group that is killed.
_PROFILE = """(version 1)
(deny default)
(deny process-info*)
(deny syscall-unix (syscall-number 82) (syscall-number 147))
(allow process-exec process-fork file-read-metadata)
(allow signal (target same-sandbox))
(allow process-info* (target same-sandbox))
(allow sysctl-read)
(deny sysctl-read (sysctl-name-prefix "kern.proc"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow file-read* (literal "/") {readable})
{hidden}
(allow file-read* file-write* (literal "/dev/null") {writable})
(deny file-write-create (vnode-type SYMLINK) (vnode-type FIFO))
"""


def with_stack(wanted: int) -> list[str]:
    """Return the arguments to put before a command to raise its stack, up to the hard limit.

    A shell does it, because macOS refuses the call in CPython, which is linked with a stack size.
    """
    _, hard = resource.getrlimit(resource.RLIMIT_STACK)
    size = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    return ["/bin/sh", "-c", f'ulimit -S -s {size >> 10} 2>/dev/null; exec "$@"', "sh"]


def prefix(access: Access) -> list[str]:
    """Return the `sandbox-exec` arguments to put before a command.

    Paths are passed as parameters, so that none is read as part of the profile.
    """
    defined: list[str] = []

    def beneath(paths: Iterable[Path]) -> str:
        first = len(defined)
        defined.extend(str(path.resolve()) for path in paths)
        return " ".join(f'(subpath (param "P{i}"))' for i in range(first, len(defined)))

    if access.readable is None:
        readable, hidden = beneath([Path("/")]), ""
    else:
        readable = beneath([*map(Path, _SYSTEM.split()), *access.readable])
        hidden = f"(deny file-read* {beneath(access.hidden)})"
    profile = _PROFILE.format(readable=readable, hidden=hidden, writable=beneath([access.writable]))
    parameters = [word for i, path in enumerate(defined) for word in ("-D", f"P{i}={path}")]
    return ["/usr/bin/sandbox-exec", *parameters, "-p", profile]
