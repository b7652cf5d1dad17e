"""Whose each file is. Every entry goes to a student, and every guess is said aloud."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import NamedTuple

from reports.words import Message, message
from yutnori.grading.archives import Entry
from yutnori.languages import language_of

# How each system names a file in an export with no folders. A later `version` replaces others.
EXPORTS = {
    "Moodle": r"(?P<student>.+_\d+)_assignsubmission_[a-z]+_(?P<stem>.+?)",
    "Blackboard": r".*_(?P<student>[^_]+)_[^_]+_(?P<version>\d{4}(-\d\d){5})(_(?P<stem>.+?))?",
    # A file that was handed in again has a number after its name.
    "Canvas": r"(?P<student>[^_]+)(?i:_late)?(?P<id>_\d+)_\d+_(?P<stem>.+?)(-\d+)?",
    "Google Classroom": r"(?P<stem>.+) - (?P<student>.+?)",
}
_SUFFIX = r"(?P<suffix>\.\w+)"
_COPY = re.compile(r"(.+?) ?\((\d+)\)")  # As a browser names a second download.


@dataclass
class Submission:
    entries: list[Entry] = field(default_factory=list)  # By their paths within it.
    notes: list[Message] = field(default_factory=list)
    superseded: list[Entry] = field(default_factory=list)


class Owned(NamedTuple):
    student: str
    version: tuple[int, str]
    entry: Entry


def _tops(entries: Sequence[Entry]) -> set[str]:
    """The names that could be students' by themselves: folders, zips and source files."""
    return {e.parts[0] for e in entries if e.parts[1:] or not e.read or language_of(e.parts[0])}


def _less_the_top_folder(entries: Sequence[Entry], said: list[Message]) -> Sequence[Entry]:
    """A lone folder is the class's if it holds several folders or programs, or one folder alone."""
    while len(tops := _tops(entries)) == 1:
        (top,) = tops
        inside = [each for each in entries if each.parts[0] == top]
        within = [each._replace(parts=each.parts[1:]) for each in inside if each.parts[1:]]
        names = {each.parts[0] for each in within}
        only_a_folder = len(names) == 1 and names != {"src"} and any(e.parts[1:] for e in within)
        if not (len(_tops(within)) > 1 or only_a_folder or _export_of(sorted(names))):
            said += [message("taken-for-a-student", name=top)] if within else []
            break
        said.append(message("taken-for-the-class", name=top))
        entries = within + [each for each in entries if each.parts[0] != top]
    return entries


def _export_of(names: Sequence[str]) -> str | None:
    for system, pattern in EXPORTS.items():
        found = [each for name in names if (each := re.fullmatch(pattern + _SUFFIX, name))]
        students, stems = ({each[group] for each in found} for group in ("student", "stem"))
        # "kim - hw1.py" and "lee - hw1.py" are not two files of a student called hw1.
        plausible = system != "Google Classroom" or (students and len(stems) < 2 * len(students))
        if len(found) > len(names) / 2 and plausible:
            return system
    return None


def _owned(entry: Entry, system: str | None) -> Owned:
    first, *rest = entry.parts
    if system and (found := re.fullmatch(EXPORTS[system] + _SUFFIX, first)):
        named = found.groupdict("")
        restored = (named["stem"] or "receipt") + named["suffix"]
        version = 0, named.get("version", "")
        student = named["student"] + named.get("id", "")
        return Owned(student, version, entry._replace(parts=(restored, *rest)))
    if (entry.read and not rest) or first.lower().endswith(".zip"):
        return Owned(PurePath(first).stem, (0, ""), entry)
    # Moodle gives a student a folder for each kind of submission.
    student = re.sub(r"_assignsubmission_\w*$", "", first)
    return Owned(student, (0, ""), entry._replace(parts=tuple(rest)))


def by_student(entries: Sequence[Entry], said: list[Message]) -> dict[str, Submission]:
    entries = _less_the_top_folder(entries, said)
    if system := _export_of(sorted({each.parts[0] for each in entries})):
        said.append(message("taken-for-an-export", system=system))
    owned = [_owned(entry, system) for entry in entries]
    names, own = {each.student for each in owned}, defaultdict(list)
    for each in owned:
        if (copy := _COPY.fullmatch(each.student)) and copy[1] in names:
            each = each._replace(student=copy[1], version=(int(copy[2]), each.version[1]))
        own[each.student].append(each)
    found = {}
    for student in sorted(own):
        submission = found[student] = Submission()
        latest = max(each.version for each in own[student])
        for _, version, entry in own[student]:
            if entry.read or entry.problem:
                (submission.entries if version == latest else submission.superseded).append(entry)
        if submission.superseded:
            which = latest[1] or f"{student} ({latest[0]})"
            submission.notes.append(message("latest-graded", which=which))
    return found
