"""C and C++."""

import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from texts.words import Message, message
from yutnori.languages.language import (
    NATIVE,
    Language,
    Lines,
    Syntax,
    probe,
    referred_to,
    without_c_comments,
)

_JUDGE = "-lm -DONLINE_JUDGE -DBOJ"
# macOS cannot link statically.
_FLAGS = f"-O2 -Wall {_JUDGE}" + ("" if sys.platform == "darwin" else " -static")
_SANITIZED = f"-g -O0 -w -fsanitize=address,undefined {_JUDGE}"
_ONCE_WARNINGS = (
    "implicit-function-declaration",
    "implicit-int",
    "int-conversion",
    "incompatible-pointer-types",
    "return-mismatch",
)
_PAUSE = r"""(?:\bstd\s*::\s*)?\bsystem\s*\(\s*"(?i:pause|cls)(?:\s*>\s*(?i:nul+))?"\s*\)"""


def _live(source: str) -> Lines:
    """Return the lines that the judge's preprocessor keeps.

    If a condition is too hard to evaluate, both of its branches are kept.
    """
    defined, kept = {"ONLINE_JUDGE", "BOJ", "1", "__linux__", "__GNUC__"}, []
    live: list[bool | None] = [True]
    for number, line in without_c_comments(source):
        directive = re.match(r"\s*#\s*(\w+)\s*(!?)\s*(?:defined)?[\s(]*(\w*)(.*)", line)
        word, negated, name, rest = directive.groups() if directive else ("", "", "", "")
        if word in ("if", "ifdef", "ifndef"):
            holds = (name in defined) != (word == "ifndef" or bool(negated))
            live.append(None if rest.strip(" \t\r)") else holds)
        elif word == "elif":
            live[-1] = None
        elif word == "else" and live[-1] is not None:
            live[-1] = not live[-1]
        elif word == "endif" and len(live) > 1:
            live.pop()
        elif False not in live:
            defined |= {name} if word == "define" else set()
            kept.append((number, line))
    return kept


def _notes(source: str, *_: object) -> Iterator[Message]:
    lines = _live(source)
    if not any(re.search(r"#\s*define\s+scanf_s", line) for _, line in lines):
        for number in [n for n, line in lines if re.search(r"\bscanf_s\b", line)][:1]:
            yield message("uses-scanf-s", line=str(number))
    for number in [n for n, line in lines if re.search(_PAUSE, line)][:1]:
        yield message("uses-pause", line=str(number))


def _switches(source: str, size: int) -> str:
    return (
        f"#include <stdlib.h>\nstatic int yutnori_on[{size}];"
        " static int yutnori_read() {"
        ' for (char *at = getenv("YUTNORI_EDITS"); at && *at;) {'
        " long place = strtol(at, &at, 10); yutnori_on[place] = strtol(at, &at, 10); } return 0; }"
        " static int yutnori_ready = yutnori_read();\n#line 1\n" + source
    )


C = Language(
    name="C",
    suffixes=(".c",),
    limits=NATIVE,
    install={
        "linux": "GCC (apt install gcc g++)",
        "macos": "Apple's compiler (xcode-select --install)",
        "windows": "MinGW-w64 (winget install BrechtSanders.WinLibs.POSIX.UCRT)",
    },
    version="gcc --version",
    trivial='#include <stdio.h>\nint main(void) { puts("0"); return 0; }\n',
    build=f"gcc {{source}} -o {{out}}/program -std=gnu11 {_FLAGS}",
    # The judge's GCC only warns of these. GCC 14 and clang 16 refuse them.
    gcc_flags=tuple(f"-Wno-{warning}" for warning in _ONCE_WARNINGS),
    # On the judge it does nothing. On Windows it would print, and wait for a key.
    prepared=lambda source: re.sub(_PAUSE, "(0)", source),
    neighbours=referred_to(r'^[ \t]*#[ \t]*include\s*"([^"\n]+)"'),
    headers=(".h", ".hpp", ".inc"),
    code=_live,
    notes=_notes,
    reads_a_file=r"""freopen(_s)?\s*\(.*stdin|ifstream\s+\w+\s*[({]|\b(f?open|fopen_s).*"r""",
    writes_a_file=r"freopen(_s)?\s*\(.*stdout",
    prints=r"(?<!\w)printf\b|\bcout\s*<<|\bputs\b|\bputchar\b",
    sanitized_build=f"gcc {{source}} -o {{out}}/program -std=gnu11 {_SANITIZED}",
    syntax=Syntax(
        grammar="tree_sitter_c",
        with_probe=lambda source: probe("probe.h") + source,
        see_entry="yutnori_entry",
        switches=_switches,
        # As C++, because C allows no computed value in a global table.
        switched_build=f"g++ -x c++ {{source}} -o {{out}}/program -std=gnu++17 -O1 {_JUDGE}"
        " -w -fpermissive -Wno-narrowing",
        truth=("0", "1"),
    ),
)
assert C.syntax

CPP = replace(
    C,
    name="C++",
    suffixes=(".cpp", ".cc", ".cxx", ".c++"),
    version="g++ --version",
    trivial="#include <iostream>\nint main() { std::cout << 0; }\n",
    build=f"g++ {{source}} -o {{out}}/program -std=gnu++17 {_FLAGS}",
    lenient_build=(
        f"g++ {{source}} -o {{out}}/program -std=gnu++2a {_FLAGS}",
        message("cpp-too-new"),
    ),
    gcc_flags=(),
    supplied_headers=Path(__file__).with_name("include"),  # A Mac has no <bits/stdc++.h>.
    sanitized_build=f"g++ {{source}} -o {{out}}/program -std=gnu++17 {_SANITIZED}",
    syntax=replace(C.syntax, grammar="tree_sitter_cpp", truth=("false", "true")),
)
