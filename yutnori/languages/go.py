"""Go."""

from yutnori.languages.language import NATIVE, QUOTED_PATH, Language

# From Go 1.20 on, the standard library comes as source. Building this caches the usual packages.
_TRIVIAL = """package main

import (
    _ "bufio"
    _ "container/heap"
    _ "container/list"
    "fmt"
    _ "math"
    _ "sort"
    _ "strings"
)

func main() { fmt.Println(0) }
"""

GO = Language(
    name="Go",
    suffixes=(".go",),
    limits=NATIVE,
    install={
        "linux": "Go (apt install golang-go)",
        "macos": "Go (brew install go)",
        "windows": "Go (winget install GoLang.Go)",
    },
    version="go version",
    locate=("env", "GOROOT"),
    trivial=_TRIVIAL,
    cache_variable="GOCACHE",
    build="go build -o {out}/program {source}",
    reads_a_file=rf"\b(Open|ReadFile){QUOTED_PATH}",
    prints=r"fmt\.F?[pP]rint",
)
