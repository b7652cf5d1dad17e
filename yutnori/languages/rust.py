"""Rust."""

from yutnori.languages.language import NATIVE, QUOTED_PATH, Language, referred_to

RUST = Language(
    name="Rust",
    suffixes=(".rs",),
    limits=NATIVE,
    install={
        "linux": "Rust (apt install rustc)",
        "macos": "Rust (brew install rust)",
        "windows": "Rust (winget install Rustlang.Rustup)",
    },
    version="rustc --version",
    locate=("--print", "sysroot"),
    trivial='fn main() { println!("0"); }\n',
    build="rustc --edition 2021 -O -o {out}/program {source}",
    neighbours=referred_to(
        r'\bmod\s+(\w+)\s*;|(?:\binclude\w*!\s*\(|\bpath\s*=)\s*"([^"\n]+)"', ".rs", "/mod.rs"
    ),
    reads_a_file=rf"\b(open|read_to_string){QUOTED_PATH}",
    prints=r"\bprint(ln)?!",
)
