"""JavaScript, on Node."""

import re
import sys

from yutnori.languages.language import OTHER, QUOTED_PATH, Language, Limits, referred_to

_LIMITS = Limits(8.0, 1024)
# Each of V8's threads reserves a stack as large as the program's. Under `ulimit -v`, Node waits
# for ever for those that could not start.
_NODE = "node --v8-pool-size=1"
_CHECK = "--check {source}"
_RUN = "--stack-size=65536 --max-old-space-size={memory} {source}"


def _as_on_linux(source: str) -> str:
    """Rewrite the source so that it runs as on Linux, the judge's system.

    Windows has no /dev/stdin, but `readFileSync` also accepts its file descriptor.
    """
    source = re.sub(r"\bprocess\.platform\b", '"linux"', source)
    if sys.platform == "win32" and "readFileSync" in source:
        return re.sub(r"""(["'`])/dev/stdin\1""", "0", source)
    return source


JAVASCRIPT = Language(
    name="JavaScript",
    suffixes=(".js", ".cjs", ".mjs"),
    limits=_LIMITS,
    install={
        "linux": "Node.js (apt install nodejs)",
        "macos": "Node.js (brew install node)",
        "windows": "Node.js (winget install OpenJS.NodeJS.LTS)",
    },
    version="node --version",
    build=f"{_NODE} {_CHECK}",
    trivial='process.stdin.on("end", () => console.log(0)).resume();\n',
    locate=("-p", "process.execPath"),
    prepared=_as_on_linux,
    run=f"{_NODE} {_RUN}",
    released=(
        (f"node {_CHECK}", "node --max-old-space-size={memory} {source}", OTHER),
        (f"node {_CHECK}", f"node {_RUN}", _LIMITS),
    ),
    neighbours=referred_to(
        r"""(?:\brequire\s*\(|\bimport\s*\(?|\bfrom)\s*["'`]([./][^"'`\n]*)""",
        ".js",
        ".json",
        "/index.js",
    ),
    reads_a_file=rf"(readFileSync|ReadStream){QUOTED_PATH}",
    prints=r"console\.log|stdout\.write",
)
