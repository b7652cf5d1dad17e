"""The sandbox on macOS: a profile for `sandbox-exec`."""

from collections.abc import Iterable
from pathlib import Path

from yutnori.running.access import Access

_SYSTEM = """
    /bin /sbin /usr/bin /usr/sbin /usr/lib /usr/libexec /usr/share /usr/local/bin /usr/local/lib
    /usr/local/include /usr/local/Cellar /opt/homebrew/Cellar /opt/homebrew/lib /nix/store
    /System/Library /System/Volumes/Preboot /System/Cryptexes /Library/Apple /Library/Developer
    /Library/Frameworks /Library/Java /Applications/Xcode.app /private/var/select
    /private/var/db/dyld /private/var/db/timezone /private/etc/ssl/openssl.cnf
    /Library/Preferences/com.apple.dt.Xcode.plist /dev/zero /dev/random /dev/urandom /dev/fd
"""
_PROFILE = """(version 1)
(deny default)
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


def prefix(access: Access) -> list[str]:
    """Return the `sandbox-exec` arguments to put before a command.

    Paths are passed as parameters, so that none is read as part of the profile.
    """
    defined: list[str] = []

    def beneath(paths: Iterable[Path]) -> str:
        first = len(defined)
        defined.extend(str(each.resolve()) for each in paths)
        return " ".join(f'(subpath (param "P{i}"))' for i in range(first, len(defined)))

    if access.readable is None:
        readable, hidden = beneath([Path("/")]), ""
    else:
        readable = beneath([*map(Path, _SYSTEM.split()), *access.readable])
        hidden = f"(deny file-read* {beneath(access.hidden)})"
    profile = _PROFILE.format(readable=readable, hidden=hidden, writable=beneath([access.writable]))
    parameters = [word for i, path in enumerate(defined) for word in ("-D", f"P{i}={path}")]
    return ["/usr/bin/sandbox-exec", *parameters, "-p", profile]
