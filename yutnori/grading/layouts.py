"""How the names in a class map to students. A guess must never merge two people."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from texts.problems import Problem
from texts.words import Message, message

LAYOUTS = ("plain", "sections", "versions", "canvas", "moodle", "blackboard", "forms")

_SUFFIX = r"(?P<suffix>\.\w+)"
_ATTEMPT = r"(?P<student>.+_.+)_{word}_(?P<version>\d{{4}}(-\d\d){{5}})(_(?P<stem>.+?))?"
# How each system names a file in an export with no folders. A later `version` replaces others.
_PATTERNS = {
    "moodle": r"(?P<student>.+_\d+)_assignsubmission_[a-z]+_(?P<stem>.+?)" + _SUFFIX,
    "blackboard": _ATTEMPT.format(word="[^_]+") + _SUFFIX,
    # Canvas keeps a name's underscores, except those on both sides of a number.
    "canvas": r"((?i:late)_)?(?P<student>(?:(?!_\d+_).)+?(_\d+(?=(?i:_late_)))?)(?i:_late)?"
    r"(?P<id>_\d+|(?<=^anon)_[^\W_]+|(?<=^(?i:late)_anon)_[^\W_]+)"
    r"_(\d+_|(?=(text|link)\.html$))(?P<stem>.+?)" + _SUFFIX,
    "forms": r"(?P<stem>.+) - (?P<student>.+?)" + _SUFFIX,
    # As a browser names a second download.
    "versions": r"(?P<student>.+?) ?\((?P<version>\d{1,2})\)(?P<suffix>\.\w+)?",
}
# No one types these by hand. Blackboard's word is in the teacher's language.
_CERTAIN = {
    "moodle": _PATTERNS["moodle"],
    "blackboard": _ATTEMPT.format(word="(attempt|시도)") + _SUFFIX,
}
SYSTEMS = {
    "moodle": "Moodle",
    "blackboard": "Blackboard",
    "canvas": "Canvas",
    "forms": "Google Forms",
}


class Name(NamedTuple):
    student: str
    file: str  # As the student named it.
    version: str = ""


def read(names: Sequence[str], layout: str) -> dict[str, Name]:
    """Parse the names that fit the layout, and leave out the others."""
    found = {}
    for name in names if layout in _PATTERNS else ():
        if match := re.fullmatch(_PATTERNS[layout], name):
            part = match.groupdict("")
            file = (part["stem"] or "receipt") + part["suffix"] if "stem" in part else name
            found[name] = Name(part["student"] + part.get("id", ""), file, part.get("version", ""))
    if layout != "blackboard":
        return found
    # The assignment's name comes first, and both it and a user name may hold underscores.
    words = zip(*(named.student.split("_")[:-1] for named in found.values()), strict=False)
    shared = sum(
        len(same[0]) + 1 for same in takewhile(lambda column: len(set(column)) == 1, words)
    )
    return {name: named._replace(student=named.student[shared:]) for name, named in found.items()}


def resembled(names: Sequence[str]) -> str | None:
    """Return the export layout whose pattern most of these names fit, or None."""
    return next((system for system in SYSTEMS if len(read(names, system)) > len(names) / 2), None)


def chosen(names: Sequence[str], said: list[Message]) -> str:
    """Return a layout that cannot merge two people. Raise Problem if none is safe."""
    if not (layout := resembled(names)):
        if any(
            versioned.student in map(stem, names) for versioned in read(names, "versions").values()
        ):
            said.append(message("perhaps-versions"))
        return "plain"
    fitting, system = read(names, layout), SYSTEMS[layout]
    files = Counter(named.student for named in fitting.values())
    certain = layout in _CERTAIN and all(re.fullmatch(_CERTAIN[layout], name) for name in fitting)
    one_file_each = len({re.split(r"_\d+_", name)[0] for name in fitting}) == len(fitting)
    anonymous = all(re.match(r"(?i)(late_)?anon_", name) for name in fitting)
    if certain or (layout == "canvas" and (one_file_each or anonymous)):
        said.append(message("taken-for-an-export", system=system))
        return layout
    if 1 < len(files) < len(fitting):
        student = files.most_common(1)[0][0]
        first, second, *_ = (name for name in fitting if fitting[name].student == student)
        raise Problem("layout-unclear", first=first, second=second, system=system, layout=layout)
    said.append(message("perhaps-an-export", system=system, layout=layout))
    return "plain"


def stem(name: str) -> str:
    return os.path.splitext(name)[0]
