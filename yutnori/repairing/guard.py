"""Whether a program is safe to edit. An edit could turn a risky line on something of the user's."""

import re
from contextlib import closing
from os.path import basename

from reports.encoding import decode
from reports.words import Message, message
from yutnori.languages.language import Language, Lines
from yutnori.running import building
from yutnori.running.process import Stop
from yutnori.running.solvers import Editable, Source
from yutnori.running.workspace import Workspace


def _preprocessed(solver: Source, command: str, stop: Stop) -> dict[str, Lines]:
    """By file, the lines that the compiler keeps, with their macros spelled out."""
    with closing(Workspace()) as workspace:
        made = building.compiled(solver, command, workspace, stop)
        output = made.restore((made.folder / "lines").read_bytes())
    found: dict[str, Lines] = {path: [] for path in solver.files}
    lines: Lines = []
    number = 0
    for line in output.split("\n"):
        if marker := re.match(r'# (\d+) "(.*)"(.*)', line):
            own = [path for path in found if re.split(r"[/\\]", marker[2])[-1] == basename(path)]
            # A 3 marks a system's header.
            number, lines = int(marker[1]), found[own[0]] if own and "3" not in marker[3] else []
        else:
            lines.append((number, line))
            number += 1
    return found


def risk_in(solver: Editable, language: Language, stop: Stop) -> Message | None:
    assert language.syntax
    if language.syntax.preprocess and isinstance(solver, Source):
        files = _preprocessed(solver, language.syntax.preprocess, stop)
    else:
        files = {path: language.code(decode(data)) for path, data in solver.files.items()}
    for path, lines in files.items():
        # A function of the program's own may have any name.
        whole = "\n".join(code for _, code in lines)
        own = re.findall(r"\b(?:void|int|bool)\s+(\w+)\s*\([^;()]*\)\s*\{", whole)
        for number, code in lines:
            if re.search(
                language.syntax.risky, re.sub(rf"(?<![\w:.])({'|'.join(own)})\b", "", code)
            ):
                line = "".join(decode(solver.files[path]).split("\n")[number - 1 : number])
                about = {"file": basename(path), "line": str(number), "text": line.strip()[:200]}
                return message("too-risky", **about)
    return None
