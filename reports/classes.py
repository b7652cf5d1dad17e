"""A class's grades: the sheet, the index, and each student's page."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from urllib.parse import quote

from oracle.mistakes import Mistake
from reports import names, page, stories
from reports.blocks import Block, Cell, Heading, Paragraph, Table
from reports.findings import Facts, Result
from reports.outcomes import verdict
from texts.words import Message, Words, message, visible

COLUMNS = ("student", "verdict", "right", "inputs", "mistake", "notes", "file", "line")


@dataclass(frozen=True)
class Grade:
    student: str
    inputs: int
    verdict: str | None = "no-submission"
    right: int | None = None  # None where nothing was run.
    mistakes: tuple[Message, ...] = ()
    exact: bool = True  # Those mistakes were confirmed.
    notes: tuple[Message, ...] = ()
    file: str = ""
    reason: Message | None = None  # Why it failed, where that is not a rule.
    line: str = ""  # Each fault's first lead, or the compiler's first error.
    guesses: tuple[Message, ...] = ()  # The notes that the teacher must see at once.
    unfinished: bool = False  # Ctrl-C cut its check or its explanation short.
    page: str = ""


def _line(result: Result) -> str:
    firsts = (lead for story in stories.stories(result) for lead in story.leads[:1])
    traced = [f"{lead.line}: {lead.text}" for lead in firsts]
    errors = re.findall(r'(?m)^.*(?:\berror\b|", line \d).*', result.output)
    return " | ".join(traced or errors[:1]).strip()


def _faults(made: Mistake) -> list[Mistake]:
    """One mistake stands for two faults that students make separately."""
    if made.name == "pass-finished-or-blocked":
        return [Mistake("pass-finished"), Mistake("pass-blocked")]
    return [made]


def graded(grade: Grade, findings: Facts, right: int) -> Grade:
    (result,) = findings.solvers
    told, lead = result.explanation, result.simplest_failure
    faults = [fault for part in (told.parts if told else ()) for fault in _faults(part.made)]
    cause = result.cause or (lead.cause if lead else None)
    notes = [result.problem, cause, *result.notes]
    if findings.interrupted and result.verdict:
        notes.insert(0, message("explanation-unfinished"))
    # A program that is known to fail never has a full count.
    if beyond := bool(lead and right == grade.inputs):
        notes.append(message("fails-beyond", count=right))
    return replace(
        grade,
        inputs=grade.inputs + beyond,
        verdict=result.verdict or ("unfinished" if findings.interrupted else None),
        right=right if result.runs else None,
        mistakes=tuple(map(names.mistake, faults)),
        exact=not told or told.exact,
        notes=tuple(filter(None, notes)),
        file=result.name,
        reason=result.problem or cause,
        line=_line(result),
        unfinished=findings.interrupted,
    )


def _mistakes(grade: Grade, say: Words) -> list[str]:
    id = "the-program" if grade.exact else "the-program-perhaps"
    return [say(id, mistake=mistake) for mistake in grade.mistakes]


def _alone(note: Message, say: Words) -> str:
    """A note without the output that its colon introduces on a page."""
    return re.sub(":$", ".", say.of(note))


def _reason(grade: Grade, say: Words) -> list[str]:
    if not grade.reason:
        return []
    return [
        _alone(grade.reason, say),
        *[visible(grade.line)] * (grade.verdict == "compile-error"),
    ]


def _as_text(cell: str) -> str:
    """A spreadsheet would take it for a formula."""
    cell = visible(cell)
    return f"'{cell}" if cell.lstrip().startswith(tuple("=+-@\uff1d\uff0b\uff0d\uff20")) else cell


def sheet(grades: Sequence[Grade], say: Words) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    for grade in grades:
        notes = " ".join(_alone(note, say) for note in grade.notes)
        counts = "" if grade.right is None else str(grade.right), str(grade.inputs)
        judged = say(f"verdict-{grade.verdict or 'none'}")
        said = judged, *counts, " ".join(_mistakes(grade, say)), notes
        writer.writerow(map(_as_text, (grade.student, *said, grade.file, grade.line)))
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to read Korean.


def _link(grade: Grade) -> Cell:
    return Cell(visible(grade.student), link=quote(grade.page), tone="wraps")


def table(grades: Sequence[Grade], say: Words) -> Table:
    rows = [
        [
            _link(grade),
            verdict(grade.verdict, say),
            "-" if grade.right is None else f"{grade.right:,} / {grade.inputs:,}",
            Cell(" ".join([*_reason(grade, say), *_mistakes(grade, say)]), tone="wraps"),
        ]
        for grade in grades
    ]
    return Table(
        [say(f"column-{name}") for name in ("student", "verdict", "right", "why")], rows, "llrl"
    )


def _groups(grades: Sequence[Grade], say: Words) -> Iterator[Block]:
    groups = defaultdict(list)
    for grade in grades:
        judged = verdict(grade.verdict, say).capitalize()
        if grade.verdict == "wrong":
            judged = say("wrong-otherwise" if grade.reason else "wrong-unexplained")
        has_only_mistakes = grade.verdict == "wrong" and grade.mistakes and not grade.reason
        if grade.verdict != "agrees" and not has_only_mistakes:
            groups[judged].append(_link(grade))
        name = grade.student if grade.exact else say("student-unconfirmed", name=grade.student)
        for mistake in grade.mistakes:
            groups[say("the-program", mistake=mistake)].append(_link(replace(grade, student=name)))
    if groups:
        yield Heading(say("heading-groups"))
    for title, members in sorted(groups.items(), key=lambda group: -len(group[1])):
        yield Paragraph([Cell(f"{title} ({len(members)})", tone="rule"), *members])


def outcome(grades: Sequence[Grade], say: Words) -> Cell:
    agreed = sum(grade.verdict == "agrees" for grade in grades)
    return Cell(say("class-summary", agreed=agreed, students=len(grades)), tone="outcome")


def index_page(
    grades: Sequence[Grade], said: Sequence[Message], left_out: Sequence[str], say: Words
) -> str:
    step = say("next", step=message("next-open-a-page"))
    blocks = [Paragraph([outcome(grades, say), step, *map(say.of, said)]), *_groups(grades, say)]
    blocks += [Heading(say("heading-students")), table(grades, say)]
    if left_out:
        blocks += [Heading(say("heading-left-out")), Paragraph(list(map(visible, left_out)))]
    return page.render(blocks, say, say("heading-students"))


def counted(result: Result, grade: Grade) -> Result:
    """Return the result with the sheet's counts, which every report of a class shows."""
    return result if grade.right is None else replace(result, right_of=(grade.right, grade.inputs))


def _unchecked_page(student: str, given: str | None, notes: Sequence[str], say: Words) -> str:
    judged = verdict(given, say)
    first, *others = notes
    step = message(
        "next-hand-in" if given in ("no-submission", "not-graded") else "next-grade-again"
    )
    heading = Heading(visible(student), judged.upper(), judged.tone, summary=first)
    return page.render([heading, Paragraph([say("next", step=step), *others])], say, student)


def page_without_a_verdict(student: str, reason: Message, say: Words) -> str:
    return _unchecked_page(student, None, [say.of(reason)], say)


def student_page(grade: Grade, findings: Facts | None, say: Words) -> str:
    if not findings:
        notes = list(map(say.of, grade.notes)) or [say("nothing-handed-in")]
        return _unchecked_page(grade.student, grade.verdict, notes, say)
    result = counted(findings.solvers[0], grade).noting(*grade.guesses)
    result = replace(result, name=f"{grade.student}, {result.name}")
    blocks = page.for_a_page(replace(findings, solvers=(result,)), say)
    return page.render(blocks, say, grade.student)
