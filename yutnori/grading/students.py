"""Assign each file to a student or leave it out, and report every guess."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from texts.problems import Problem
from texts.words import Message, message
from yutnori.grading import layouts
from yutnori.grading.archives import MOST_BYTES_A_FILE, Entry, Listing
from yutnori.languages import language_of

_SPREADSHEETS = (".xlsx", ".xls", ".csv", ".tsv", ".ods", ".numbers", ".cell")


@dataclass
class Submission:
    entries: list[Entry] = field(default_factory=list)  # By their paths within it.
    notes: list[Message] = field(default_factory=list)
    superseded: list[Entry] = field(default_factory=list)
    is_folder: bool = False


class Owned(NamedTuple):
    version: str
    entry: Entry
    is_in_a_folder: bool = False


def _tops(entries: Sequence[Entry]) -> set[str]:
    """Return the top-level names that could be students: folders, zips and source files."""
    return {
        entry.parts[0]
        for entry in entries
        if entry.parts[1:] or not entry.read or language_of(entry.parts[0])
    }


def _within(top: str, entries: Sequence[Entry]) -> list[Entry]:
    return [
        entry._replace(parts=entry.parts[1:])
        for entry in entries
        if entry.parts[0] == top and entry.parts[1:]
    ]


def _less_the_top_folder(entries: Sequence[Entry], said: list[Message]) -> Sequence[Entry]:
    """Strip any lone top-level folder that belongs to the class rather than to a student.

    It is the class's if it holds several folders or programs, or just one folder.
    """
    while len(tops := _tops(entries)) == 1:
        (top,) = tops
        within = _within(top, entries)
        names = {inner.parts[0] for inner in within}
        has_a_folder = any(inner.parts[1:] for inner in within)
        only_a_folder = has_a_folder and len(names) == 1 and names != {"src"}
        if not (len(_tops(within)) > 1 or only_a_folder or layouts.resembled(sorted(names))):
            said += [message("taken-for-a-student", name=top)] if within else []
            break
        said.append(message("taken-for-the-class", name=top))
        entries = within + [entry for entry in entries if entry.parts[0] != top]
    return entries


def _owned(entry: Entry, named: layouts.Name | None) -> tuple[str, Owned]:
    first, *rest = entry.parts
    if named:
        return named.student, Owned(named.version, entry._replace(parts=(named.file, *rest)))
    if (entry.read and not rest) or first.lower().endswith(".zip"):
        return layouts.stem(first), Owned("", entry)
    # Moodle gives a student a folder for each kind of submission.
    student = re.sub(r"_assignsubmission_\w*$", "", first)
    return student, Owned("", entry._replace(parts=tuple(rest)), is_in_a_folder=True)


def _as_first_named(entries: Sequence[Entry]) -> list[Entry]:
    """Remove the number that Canvas adds to the name of a resubmitted file.

    A name that appears in one of the sources is the original, and is kept.
    """
    text = b""
    for entry in entries:
        with suppress(Problem):
            text += entry.read(MOST_BYTES_A_FILE) if entry.read else b""
    found = []
    for entry in entries:
        name, *rest = entry.parts
        if layouts.stem(name).encode(errors="replace") not in text:
            name = re.sub(r"-\d+(?=\.\w+$)", "", name)
        found.append(entry._replace(parts=(name, *rest)))
    return found


def _submission(student: str, owned: Sequence[Owned], layout: str) -> Submission:
    found = Submission(is_folder=all(file.is_in_a_folder for file in owned))
    latest = max((file.version for file in owned), key=lambda version: (len(version), version))
    for version, entry, _ in owned:
        if entry.read or entry.problem:
            (found.entries if version == latest else found.superseded).append(entry)
    if found.superseded:
        which = f"{student} ({latest})" if layout == "versions" else latest
        found.notes.append(message("latest-graded", which=which))
    if layout == "canvas":
        found.entries = _as_first_named(found.entries)
    return found


def _of_one_list(
    listing: Listing, layout: str | None, said: list[Message]
) -> dict[str, Submission]:
    entries, left_out = listing
    tables = {
        entry.parts[0]
        for entry in entries
        if entry.read and entry.parts[0].lower().endswith(_SPREADSHEETS)
    }
    names = sorted({entry.parts[0] for entry in entries})
    layout = layout or layouts.chosen([name for name in names if name not in tables], said)
    named, own = layouts.read(names, layout), defaultdict(list)
    for entry in entries:
        if entry.parts[0] in tables - named.keys():  # Such as the teacher's roster.
            left_out["/".join(entry.parts)] = None
        else:
            student, owned = _owned(entry, named.get(entry.parts[0]))
            own[student].append(owned)
    return {student: _submission(student, own[student], layout) for student in sorted(own)}


def by_student(listing: Listing, layout: str | None, said: list[Message]) -> dict[str, Submission]:
    """Return each student's submission. Files that are no one's are added to `listing.left_out`."""
    entries = list(_less_the_top_folder(listing.entries, said))
    if layout != "sections":
        return _of_one_list(listing._replace(entries=entries), layout, said)
    sections = sorted({entry.parts[0] for entry in entries if entry.parts[1:]})
    loose = [entry for entry in entries if entry.parts[0] not in sections]
    found = _of_one_list(listing._replace(entries=loose), "plain", said)
    for section in sections:
        students = _of_one_list(listing._replace(entries=_within(section, entries)), None, said)
        found |= {f"{section}/{student}": submission for student, submission in students.items()}
    return found
