"""JavaScript, on Node."""

import re
import sys

from yutnori.languages.language import OTHER, QUOTED_PATH, Language, Limits, referred_to

_BUILD = "node --check {source}"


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
    limits=Limits(8.0, 1024),
    install={
        "linux": "Node.js (apt install nodejs)",
        "macos": "Node.js (brew install node)",
        "windows": "Node.js (winget install OpenJS.NodeJS.LTS)",
    },
    version="node --version",
    build=_BUILD,
    locate=("-p", "process.execPath"),
    prepared=_as_on_linux,
    run="node --stack-size=65536 --max-old-space-size={memory} {source}",
    released=((_BUILD, "node --max-old-space-size={memory} {source}", OTHER),),
    neighbours=referred_to(
        r"""(?:\brequire\s*\(|\bimport\s*\(?|\bfrom)\s*["'`]([./][^"'`\n]*)""",
        ".js",
        ".json",
        "/index.js",
    ),
    reads_input=r"readFileSync|\bstdin\b",
    reads_a_file=rf"(readFileSync|ReadStream){QUOTED_PATH}",
    prints=r"console\.log|stdout\.write",
)
