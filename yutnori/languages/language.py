"""What the harness knows of a language. Each has a module that fills this in."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from texts.words import Message

Lines = list[tuple[int, str]]
NOTHING = r"(?!)"
QUOTED_PATH = r"""\s*\(\s*r?["'](?!/dev/std)"""


@dataclass(frozen=True)
class Limits:
    seconds: float
    megabytes: int

    @property
    def clock(self) -> float:
        return 2 * self.seconds + 1


NATIVE, JVM, OTHER = Limits(2.0, 512), Limits(5.0, 1040), Limits(8.0, 1056)


def without(comments: str, source: str) -> Lines:
    """Return the numbered lines, without what the pattern's first group matches."""
    code = re.sub(
        comments, lambda found: "\n" * found[1].count("\n") if found[1] else found[0], source
    )
    return list(enumerate(code.split("\n"), 1))


def without_c_comments(source: str) -> Lines:
    return without(r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|(//.*|/\*(?s:.*?)\*/)""", source)


def probe(name: str) -> str:
    return Path(__file__).with_name("probes").joinpath(name).read_text("utf-8")


def referred_to(pattern: str, *endings: str) -> Callable[[Path, str], Iterator[Path]]:
    """Return a function that finds the files that a source names, trying each optional ending."""

    def find(file: Path, text: str) -> Iterator[Path]:
        for found in re.finditer(pattern, text, re.M):
            yield from (file.parent / (found[found.lastindex or 0] + end) for end in ("", *endings))

    return find


@dataclass(frozen=True, kw_only=True)
class Syntax:
    """What is needed to trace a language and to edit it."""

    grammar: str  # The module of its tree-sitter grammar.
    with_probe: Callable[[str], str]  # Adds the function that logs a value, which is called `see`.
    see: str = "yutnori_see"
    see_entry: str = ""  # Another for a table's entry, which must stay a reference.
    # Declares `yutnori_on[SIZE]` and fills it from YUTNORI_EDITS, so that one build holds many
    # edits. A language that needs no build has none.
    switches: Callable[[str, int], str] | None = None
    switched_build: str = ""
    # How statements and conditions are written.
    guard: str = "if ({condition}) {action}"
    end: str = ";"
    both: str = "&&"
    either: str = "||"
    trap: str = "__builtin_trap();"  # It ends a run that reaches it.
    length: str = "{}.size()"
    negated: str = "!{}"
    truth: tuple[str, str] = "false", "true"


@dataclass(frozen=True, kw_only=True)
class Language:
    """How to build, run and diagnose programs in one language.

    Commands are split at spaces, and then {source}, {out}, {main}, {memory} and {python} are filled
    in.
    """

    name: str  # Pygments must know the language by it.
    suffixes: tuple[str, ...]
    limits: Limits
    install: Mapping[str, str]  # By system.

    # Building
    version: str  # The command that prints the toolchain's version.
    build: str  # It must fail on a source that does not compile.
    trivial: str  # A program that prints 0 wherever the compiler and the runtime work.
    cache_variable: str = ""  # Names the compiler's cache: see running/build_cache.py.
    run: str = "{out}/program"
    gcc_flags: tuple[str, ...] | None = None  # For a build by GCC, those that change no answer.
    supplied_headers: Path | None = None  # For a compiler that lacks them.
    # Arguments that make the tool print where it is installed: see running/toolchains.py.
    locate: tuple[str, ...] = ()
    lenient_build: tuple[str, Message] | None = None  # For what the judge would refuse.
    prepared: Callable[[str], str] = str  # Changes the source before it is built.
    stem: Callable[[str], str] = lambda _: "submitted"  # Compilers refuse some file names.
    # From the build's folder and the source, the class to start. None if there is no main.
    main: Callable[[Path, Path], str | None] = lambda _, __: ""
    # A checkpoint's key hashes `build`, `run` and the limits. After changing one, list it here.
    released: tuple[tuple[str, str, Limits], ...] = ()
    warm: tuple[str, str] | None = None  # A JVM's command, and the class path to give its host.

    # Local files
    neighbours: Callable[[Path, str], Iterator[Path]] | None = None
    headers: tuple[str, ...] = ()

    # Hints
    code: Callable[[str], Lines] = without_c_comments  # The lines, less their comments.
    # From the source, the names of its local files, and its main class.
    notes: Callable[[str, Collection[str], str], Iterable[Message]] = lambda *_: ()
    when_slow: Callable[[], Message] | None = None
    only_function: Callable[[str], str | None] = lambda _: None
    reads_a_file: str = NOTHING
    writes_a_file: str = NOTHING  # In place of standard output.
    prints: str = NOTHING
    loops_for_ever: str = (
        r"(?<!\} )(?<!\})\b(?:while\s*\(\s*(?:1|true)\s*\)|for\s*\(\s*;\s*;\s*\))\s*(?:;|\{\s*\})"
    )
    sanitized_build: str = ""
    trace_ends_innermost: bool = False

    syntax: Syntax | None = None
