"""One module per language: its build, files, hints and syntax. `language_of` is the entrance."""

from pathlib import PurePath

from yutnori.languages import c, go, java, javascript, kotlin, python, rust
from yutnori.languages.language import Language

LANGUAGES = (
    c.C,
    c.CPP,
    python.PYTHON,
    java.JAVA,
    javascript.JAVASCRIPT,
    rust.RUST,
    go.GO,
    kotlin.KOTLIN,
)


def language_of(path: str) -> Language | None:
    suffix = PurePath(path).suffix.lower()
    return next((language for language in LANGUAGES if suffix in language.suffixes), None)
