"""The findings as the Python API returns them: the facts, which can print and save themselves."""

import os
from pathlib import Path

from reports import files, text
from reports.findings import Facts
from reports.outline import outline
from texts.problems import Problem
from texts.words import LANGUAGES, Words


class Findings(Facts):
    def __str__(self) -> str:
        return text.render(outline(self, Words("en"), detailed=False))

    def __repr__(self) -> str:
        return (
            f"<Findings: {', '.join(f'{result.name} {result.verdict}' for result in self.solvers)}>"
        )

    def save(self, path: str | os.PathLike[str], *, lang: str = "en") -> None:
        """Write the report as .json, .md or .html. Raises ValueError if it cannot be written."""
        if lang not in LANGUAGES:
            raise Problem("usage-choice", what="lang", value=repr(lang), all=", ".join(LANGUAGES))
        files.ensure_writable([Path(path)], [])
        files.write(self, Path(path), Words(lang))
