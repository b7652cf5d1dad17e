"""Diagnose failures in a program's input and output, and work around them to check its rules.

A pattern in the source only suggests a line. It is named if a copy with that line changed behaves
as the cause predicts.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from oracle import suite
from oracle.dice import SAMPLES
from texts.words import Message, message
from yutnori.checking.history import History
from yutnori.checking.more import RunCopy
from yutnori.checking.symptoms import LIKELY_ANSWERS, at_line, left_unread
from yutnori.languages import syntax
from yutnori.languages.edits import removed
from yutnori.languages.syntax import Parsed, TooLarge
from yutnori.running.builds import Unbuildable
from yutnori.running.copies import INPUT_FILE, OUTPUT_FILE
from yutnori.running.programs import number_at
from yutnori.running.runs import Run
from yutnori.running.solvers import Function, OwnWay, Solver, Source

PROBES = 6  # Inputs for each convention: the samples, and two that no one has seen.
COUNTS = b"", b"1\n", b"10\n"  # Before the dice: nothing, a count of tests, a count of dice.
PLACES = -1, 0, 1, -2, 2, -3, 3  # Of the answer among the printed numbers, likeliest first.
SUSPECTS = 6  # The most lines that are tried for one cause. Each costs a build.
ABSENT_FILE = "absent.txt"
_FILE_NAME = r"""["'](?!/dev/std)[^"'\n]*(?:\w\.\w+|input|output)["']"""


def _lines_matching(solver: Source, pattern: str) -> list[int]:
    """Return the numbers of the lines of live code on which the pattern begins."""
    live = solver.language.code(solver.text)
    code = "\n".join(line for _, line in live)
    starts = (found.start() for found in re.finditer(pattern, code))
    return list(dict.fromkeys(live[code.count("\n", 0, start)][0] for start in starts))


def _with_text(solver: Source, text: str) -> Source:
    if text == solver.text:  # The same bytes can share a build.
        return solver
    return replace(solver, files=solver.files | {solver.path: text.encode()})


def _trial(copy: Source, run_copy: RunCopy) -> Run | None:
    """Run a changed copy on one sample. Return None if it does not build."""
    with suppress(Unbuildable):
        return next(iter(run_copy(copy, SAMPLES[:1])), None)
    return None


def _endless_loop(solver: Source, run_copy: RunCopy) -> int | None:
    """Return the line of an empty endless loop, if the program ends without it."""
    pattern, nothing = solver.language.loops_for_ever, "{}"  # It is a statement in each language.
    for line in _lines_matching(solver, pattern)[-SUSPECTS:]:
        lines = solver.text.split("\n")
        rest = re.sub(pattern, nothing, "\n".join(lines[line - 1 :]), count=1)
        run = _trial(_with_text(solver, "\n".join([*lines[: line - 1], rest])), run_copy)
        if run and not run.exceeded_a_limit:
            return line
    return None


def never_ends(solver: Solver, runs: History, run_copy: RunCopy) -> Message | None:
    """Return a message if the program finishes its search but still exceeds the time limit."""
    late = [(run, run.failure) for run in runs.values() if run.failure and run.exceeded_a_limit]
    if not late or len(late) < len(runs):
        return None
    # Otherwise what it printed may be waiting in a buffer.
    answers = all(failure.printed == runs.expected(run.dice) for run, failure in late)
    if isinstance(solver, Source) and (line := _endless_loop(solver, run_copy)):
        return at_line("answers-then-loops" if answers else "loops-for-ever", solver, line)
    return message("answers-then-hangs") if answers else None


def _renamed(solver: Source, lines: Sequence[int], name: str) -> Source:
    """Return the solver with the file that each of these lines opens renamed."""
    text = solver.text.split("\n")
    for line in lines:
        text[line - 1], count = re.subn(_FILE_NAME, f'"{name}"', text[line - 1], count=1)
        if not count:  # Its name is in a variable.
            variable = rf'"(?!{INPUT_FILE}|{OUTPUT_FILE})[^"\n]*\.(txt|in)"'
            text = [re.sub(variable, f'"{name}"', other) for other in text]
    return _with_text(solver, "\n".join(text))


def _with_our_files(solver: Source) -> Source:
    """Return the solver with the files that it opens renamed to those that we provide."""
    reading = _renamed(solver, _lines_matching(solver, solver.language.reads_a_file), INPUT_FILE)
    return _renamed(reading, _lines_matching(solver, solver.language.writes_a_file), OUTPUT_FILE)


def _needs_its_file(copy: Source, pattern: str, name: str, run_copy: RunCopy) -> Iterator[int]:
    """Yield the lines that lose the copy its answer, once they open a file of another name."""
    working = None
    for line in _lines_matching(copy, pattern)[:SUSPECTS]:
        lines = copy.text.split("\n")
        if name not in lines[line - 1]:
            continue
        lines[line - 1] = lines[line - 1].replace(name, ABSENT_FILE)
        working = working or _trial(copy, run_copy)
        deprived = _trial(_with_text(copy, "\n".join(lines)), run_copy)
        if working and deprived and working.answer != deprived.answer:
            yield line


def _file_causes(
    solver: Source, copy: Source, runs: History, run_copy: RunCopy
) -> Iterator[Message]:
    language = solver.language
    if left_unread(runs):
        if line := next(_needs_its_file(copy, language.reads_a_file, INPUT_FILE, run_copy), None):
            yield at_line("reads-a-file", solver, line)
        elif _lines_matching(solver, language.reads_a_file):
            # It never read standard input, and yet the copy's answers depend on the dice.
            yield message("reads-a-file-somewhere")
    if line := next(_needs_its_file(copy, language.writes_a_file, OUTPUT_FILE, run_copy), None):
        yield at_line("writes-a-file", solver, line)


def _extra_print(copy: Source, run_copy: RunCopy) -> int | None:
    """Return a line that prints something other than the answer, if taking it out shows that."""
    whole = _trial(copy, run_copy)
    if not (whole and copy.language.syntax):
        return None
    try:
        program = Parsed(copy.text, copy.language)
    except TooLarge:
        return None
    labelled = None
    for statement in program.statements(copy.language.prints)[:SUSPECTS]:
        text = removed(program, statement).applied_to(program.data).decode()
        run = _trial(_with_text(copy, text), run_copy)
        if not run or run.printed.split() == whole.printed.split():
            continue
        if str(whole.answer) in re.findall(r"-?\d+", run.printed):
            return syntax.line(statement)
        # The answer went with it. If a label of its own went too, it printed both.
        literals = " ".join(re.findall(r"""["']([^"']*)["']""", syntax.text(statement)))
        words = re.sub(r"\\.|%[\d.]*l*\w|\{[^}]*\}", " ", literals).split()
        if any(word in whole.printed and word not in run.printed for word in words):
            labelled = syntax.line(statement)
    return labelled


def _causes(
    solver: Solver, copy: Solver, runs: History, prints_more: bool, run_copy: RunCopy
) -> Iterator[Message]:
    """Yield each way in which its input and output differ from the judge's, most urgent first."""
    if isinstance(solver, Source) and isinstance(copy, Source):
        yield from _file_causes(solver, copy, runs, run_copy)
    if copy.own_way and copy.own_way.before:
        yield message("reads-a-count-somewhere")
    if not prints_more:
        return
    line = _extra_print(copy, run_copy) if isinstance(copy, Source) else None
    if line and isinstance(solver, Source):
        yield at_line("prints-more", solver, line)
    else:
        yield message("prints-more-somewhere")


def _best_way(solver: Solver, runs: History, run_copy: RunCopy) -> tuple[OwnWay, bool] | None:
    """Return the input and output convention that gives the most plausible answers, or None.

    Also return whether the program printed more than one number.
    """
    probes = [*SAMPLES, *suite.load().core][:PROBES]
    best, found = (0, 0), None
    for before in COUNTS:
        probed = run_copy(replace(solver, own_way=OwnWay(before)), probes)
        for place in PLACES:
            got = {run.dice: number_at(run.printed, place) for run in probed}
            exact = sum(answer == runs.expected(dice) for dice, answer in got.items())
            likely = sum(answer in LIKELY_ANSWERS for answer in got.values())
            # A count only shifts the dice by one, so likely answers alone do not show one.
            seems = likely >= PROBES - 1 and len(set(got.values())) > 2 and not (found or before)
            if (exact >= 2 or seems) and (exact, likely) > best:
                prints_more = not re.fullmatch(r"-?\d*", probed[0].printed.strip())
                best, found = (exact, likely), (OwnWay(before, place), prints_more)
        if best[0] > PROBES / 2:
            break
    return found


def own_way(
    solver: Solver, runs: History, run_copy: RunCopy
) -> tuple[Solver, list[Message]] | None:
    """Return a copy that is run with the program's own input and output convention, or None.

    Also return the messages that describe that convention.
    """
    extra = any(
        run.failure and run.failure.how in ("unreadable", "output") for run in runs.values()
    )
    slow = any(run.exceeded_a_limit for run in runs.values())
    # One that never sees the dice may pass a sample by chance.
    unread = all(run.unread for run in runs.values())
    suspect = extra or unread or (len(runs.failing) == len(runs) and not slow)
    if not suspect or isinstance(solver, Function) or solver.batch:
        return None
    ours = _with_our_files(solver) if isinstance(solver, Source) else solver
    if not (best := _best_way(ours, runs, run_copy)):
        return None
    way, prints_more = best
    copy = replace(ours, own_way=way)
    causes = list(_causes(solver, copy, runs, prints_more, run_copy))
    return (copy, causes) if causes else None
