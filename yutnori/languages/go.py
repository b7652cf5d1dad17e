"""Go."""

from yutnori.languages.language import NATIVE, QUOTED_PATH, Language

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
    trivial="package main\n\nfunc main() {}\n",
    build="go build -o {out}/program {source}",
    reads_input=r"fmt\.F?[sS]can",
    reads_a_file=rf"\b(Open|ReadFile){QUOTED_PATH}",
    prints=r"fmt\.F?[pP]rint",
)
