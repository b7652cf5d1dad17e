"""Java, as students save it: with a package line, and with any class name."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from texts.words import Message, message
from yutnori.languages.language import JVM, QUOTED_PATH, Language, Syntax, probe

# Without -UsePerfData a killed JVM leaves a file in /tmp.
RELEASED_RUN = "java -Xmx{memory}m -Xss512m -Dfile.encoding=UTF-8 -XX:+UseSerialGC -XX:-UsePerfData"
JUDGES_RUN = f"{RELEASED_RUN} -DONLINE_JUDGE=1 -DBOJ=1"
# Java ignores TMPDIR. The working directory is the scratch folder.
RUN = f"{JUDGES_RUN} -Djava.io.tmpdir=."
_JAVAC = "javac -J-XX:-UsePerfData -encoding UTF-8 -d {out} {source}"
# The compiler's own JVM lives too briefly to gain from optimising.
_QUICK_JAVAC = f"{_JAVAC} -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC"

_NOT_CODE = re.compile(
    r'//[^\n]*|/\*.*?\*/|""".*?"""|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\])*\'', re.S
)
_PUBLIC = re.compile(r"\bpublic\s+(?:\w+\s+)*?(?:class|interface|enum|record)\s+([\w$]+)")


def _for_the_system(name: str) -> str:
    """Return the file name for a class. Java uses UTF-8, whatever Python uses for file names."""
    return os.fsdecode(name.encode())


def _file_stem(source: str) -> str:
    """Return the name that javac demands of this file: that of its public top-level class."""
    code, bodies = _NOT_CODE.sub(" ", source), 1
    while bodies:
        code, bodies = re.subn(r"\{[^{}]*\}", " ", code)
    found = _PUBLIC.search(code)
    return _for_the_system(found[1]) if found else "Main"


def _class_files(classes: Path) -> Iterator[Path]:
    """Yield the class files in a folder. `rglob` would recurse as deep as a package's name."""
    waiting = [classes]
    while waiting:
        for entry in waiting.pop().iterdir():
            if entry.is_dir():
                waiting.append(entry)
            elif entry.suffix == ".class":
                yield entry


def _main_class(classes: Path, source: Path) -> str | None:
    """Return the compiled class with a `main`. Of several, prefer Main, and then the public one."""
    # JDK 25 would start any method of that name, and the judge's only this one.
    code = _NOT_CODE.sub(" ", source.read_text("utf-8"))
    modifiers = re.findall(r"([\w\s]*)\bvoid\s+main\s*\((?!\s*\))", code)
    if not any({"public", "static"} <= set(words.split()) for words in modifiers):
        return None
    names = [
        ".".join(file.relative_to(classes).with_suffix("").parts)
        for file in sorted(_class_files(classes))
        if b"\x01\x00\x04main" in file.read_bytes()  # The name, as a class file's constant.
    ]
    preferred = [
        name for last in ("Main", source.stem) for name in names if name.split(".")[-1] == last
    ]
    return next(iter(preferred + names), None)


def _notes(_: str, __: object, main: str) -> Iterator[Message]:
    if main not in ("Main", ""):
        yield message("java-not-main", name=os.fsencode(main).decode())


def _switches(source: str, size: int) -> str:
    return source.replace("yutnori_on[", "Yutnori.on[") + (
        f"\nclass Yutnori {{ static final int[] on = new int[{size}]; static {{"
        ' String set = java.lang.System.getProperty("YUTNORI_EDITS", java.lang.System.getenv('
        '"YUTNORI_EDITS")); java.util.StringTokenizer words = new java.util.StringTokenizer(set);'
        " while (words.hasMoreTokens())"
        " on[Integer.parseInt(words.nextToken())] = Integer.parseInt(words.nextToken()); } }"
    )


JAVA = Language(
    name="Java",
    suffixes=(".java",),
    limits=JVM,
    install={
        "linux": "JDK (apt install default-jdk)",
        "macos": "JDK (brew install openjdk)",
        "windows": "JDK (winget install Microsoft.OpenJDK.17)",
    },
    version="java -version",
    trivial="class Main { public static void main(String[] words) { System.out.println(0); } }\n",
    build=f"{_QUICK_JAVAC} --release 11",
    run=f"{RUN} -cp {{out}} {{main}}",
    lenient_build=(_QUICK_JAVAC, message("java-too-new")),
    stem=_file_stem,
    main=_main_class,
    released=(
        (_JAVAC, f"{RELEASED_RUN} -cp {{out}} {{main}}", JVM),
        (f"{_QUICK_JAVAC} --release 11", f"{JUDGES_RUN} -cp {{out}} {{main}}", JVM),
    ),
    warm=(RUN, "{out}"),
    notes=_notes,
    reads_a_file=rf"System\.setIn|\b(File|FileInputStream|FileReader){QUOTED_PATH}",
    writes_a_file=r"System\.setOut",
    prints=r"\bout\.print|\b\w+\.write\s*\(",
    syntax=Syntax(
        grammar="tree_sitter_java",
        with_probe=lambda source: source + probe("Probe.java"),
        see="YutnoriProbe.see",
        trap="throw new Error();",
        length="{}.length",
        switches=_switches,
        switched_build=f"{_QUICK_JAVAC} -nowarn -Xmaxerrs 9999",
    ),
)
