"""Kotlin, on the JVM."""

from yutnori.languages.java import JAVA, JUDGES_RUN, RELEASED_RUN, RUN
from yutnori.languages.language import JVM, Language

_BUILD = "kotlinc {source} -include-runtime -d {out}/program.jar"

KOTLIN = Language(
    name="Kotlin",
    suffixes=(".kt",),
    limits=JVM,
    install={
        "linux": "Kotlin (apt install kotlin)",
        "macos": "Kotlin (brew install kotlin)",
        "windows": "Kotlin (scoop install kotlin)",
    },
    version="kotlinc -version",
    trivial="fun main() { println(0) }\n",
    build=_BUILD,
    run=f"{RUN} -jar {{out}}/program.jar",
    released=(
        (_BUILD, f"{RELEASED_RUN} -jar {{out}}/program.jar", JVM),
        (_BUILD, f"{JUDGES_RUN} -jar {{out}}/program.jar", JVM),
    ),
    warm=(RUN, "{out}/program.jar"),
    reads_a_file=JAVA.reads_a_file,
    writes_a_file=JAVA.writes_a_file,
    prints=r"\bprint(ln)?\s*\(",
)
