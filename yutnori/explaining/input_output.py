"""Diagnose failures in a program's input and output, and work around them to check its rules."""

import re
from dataclasses import replace

from oracle import suite
from oracle.dice import SAMPLES
from reports.words import Message, message
from yutnori.checking.log import RunCopy, Runs
from yutnori.running.programs import INPUT_FILE, OUTPUT_FILE, number_at
from yutnori.running.runs import Run
from yutnori.running.solvers import Function, OwnWay, Solver, Source

PROBES = 6
COUNTS = b"", b"1\n", b"10\n"  # Before the dice: nothing, a count of tests, a count of dice.
LIKELY = range(30, 1000)  # For an answer under wrong rules.
PLACES = -1, 0, 1, -2, 2, -3, 3
_FILE_NAME = r"""["'](?!/dev/std)[^"'\n]*(?:\w\.\w+|input|output)["']"""


def _lines(solver: Solver, which: str) -> list[tuple[int, str]]:
    """Return the lines on which one of the language's patterns begins, as the user wrote them."""
    if not isinstance(solver, Source):
        return []
    live, written = solver.language.code(solver.text), solver.text.split("\n")
    code = "\n".join(line for _, line in live)
    starts = (each.start() for each in re.finditer(getattr(solver.language, which), code))
    found = dict.fromkeys(live[code.count("\n", 0, at)][0] for at in starts)
    return [(number, written[number - 1]) for number in found]


def _at(id: str, line: tuple[int, str]) -> Message:
    return message(id, line=str(line[0]), text=line[1].strip()[:200])


def _unread(runs: Runs) -> bool:
    return all(run.unread for run in runs.failing)


def _silent(runs: Runs) -> bool:
    return all(run.failure and run.failure.how == "silent" for run in runs.failing)


def never_sees_the_dice(runs: Runs) -> bool:
    return _unread(runs) and not any(run.passed_a_limit for run in runs.failing)


def plain_cause(solver: Solver, runs: Runs) -> Message | None:
    """Return one cause for every failure, if the runs so far and the source both point to it."""
    if _unread(runs) and _silent(runs) and isinstance(solver, Source):
        function = solver.language.only_function(solver.text)
        if function and solver.arguments:
            return message("only-a-function", solver=f"{solver.arguments[0]}:{function}")
    if _unread(runs) and (opens := _lines(solver, "reads_a_file")):
        return _at("reads-a-file", opens[0])
    if _silent(runs) and (opens := _lines(solver, "writes_a_file")):
        return _at("writes-a-file", opens[0])
    ends = [(run.failure.how, run.failure.printed) for run in runs.failing if run.failure]
    if ends == [("status", runs.expected(run.dice)) for run in runs.failing]:
        return message("right-but-status")
    printed = [output for run in runs.failing if (output := _ending_in_the_answer(run, runs))]
    if len(printed) == len(runs.failing):
        return _printing(solver, printed[0])
    if _unread(runs) and (_silent(runs) or len(runs.wrong) == len(runs.failing)):
        return message("never-reads")
    return None


def never_ends(solver: Solver, runs: Runs) -> Message | None:
    """Return a message if the program finishes its search but still exceeds the time limit."""
    late = [(run, run.failure) for run in runs.values() if run.failure and run.passed_a_limit]
    if not late or len(late) < len(runs):
        return None
    loops = _lines(solver, "loops_for_ever")
    if all(failure.printed == runs.expected(run.dice) for run, failure in late):
        return _at("answers-then-loops", loops[-1]) if loops else message("answers-then-hangs")
    # What it printed may be waiting in a buffer.
    return _at("loops-for-ever", loops[-1]) if loops else None


def _ending_in_the_answer(run: Run, runs: Runs) -> str:
    output = run.failure.output if run.failure and run.failure.how == "unreadable" else ""
    return output if re.findall(r"-?\d+", output)[-1:] == [str(runs.expected(run.dice))] else ""


def _printing(solver: Solver, output: str) -> Message:
    """Return a message that names the line that printed the extra output.

    That is the line whose text was printed, or else the one print that cannot be the answer's.
    """
    lines = _lines(solver, "prints")

    def words(line: str) -> list[str]:
        literals = " ".join(re.findall(r"""["']([^"']*)["']""", line))
        return re.sub(r"\\.|%[\d.]*l*\w|\{[^}]*\}", " ", literals).split()

    worded = [line for line in lines if any(word in output for word in words(line[1]))]
    if worded or len(lines) == 1:
        return _at("prints-more", (worded or lines)[0])
    named = [line for line in lines if re.search(r"(?i)ans|res|max|best|ret", line[1])]
    others = [line for line in lines if line != (named or lines)[-1]]
    if len(others) == 1:
        return _at("prints-more", others[0])
    numbers = ", ".join(str(number) for number, _ in others[:6])
    return (
        message("prints-more-among", lines=numbers) if others else message("prints-more-somewhere")
    )


def _causes(solver: Solver, runs: Runs, way: OwnWay, extra: str) -> list[Message]:
    """Return each way in which its input and output differ from the judge's, most urgent first."""
    found = []
    if _unread(runs):
        found += [_at("reads-a-file", line) for line in _lines(solver, "reads_a_file")[:1]]
    if way.before:
        reads = _lines(solver, "reads_input")
        # The count is read where the program begins, which may be below a helper that reads.
        counts = [
            each for each in reads if re.search(r"(?i)\b(t|n|tc|test\w*|\w*cases?)\b", each[1])
        ]
        line = next(iter(counts + reads), None)
        found.append(_at("reads-a-count", line) if line else message("reads-a-count-somewhere"))
    found += [_at("writes-a-file", line) for line in _lines(solver, "writes_a_file")[:1]]
    return found + ([_printing(solver, extra)] if extra else [])


def _with_our_files(solver: Solver) -> Solver:
    """Return the solver with the files that it opens renamed to those that we provide."""
    if not isinstance(solver, Source):
        return solver
    lines = solver.text.split("\n")
    for which, name in ("reads_a_file", INPUT_FILE), ("writes_a_file", OUTPUT_FILE):
        for number, line in _lines(solver, which):
            lines[number - 1], renamed = re.subn(_FILE_NAME, f'"{name}"', line, count=1)
            if not renamed and name == INPUT_FILE:  # Its name is in a variable.
                lines = [re.sub(r'"[^"\n]*\.(txt|in)"', f'"{name}"', each) for each in lines]
    text = "\n".join(lines)
    if text == solver.text:
        return solver
    return replace(solver, files=solver.files | {solver.path: text.encode()})


def _best_way(solver: Solver, runs: Runs, run_copy: RunCopy) -> tuple[OwnWay, str] | None:
    """Return the input and output convention that gives the most plausible answers, or None.

    Also return what the program printed, if that was more than one number.
    """
    probes = [*SAMPLES, *suite.load().core][:PROBES]
    best, found = (0, 0), None
    for before in COUNTS:
        probed = run_copy(replace(solver, own_way=OwnWay(before)), probes)
        for place in PLACES:
            got = {run.dice: number_at(run.printed, place) for run in probed}
            exact = sum(answer == runs.expected(dice) for dice, answer in got.items())
            likely = sum(answer in LIKELY for answer in got.values())
            # A count only shifts the dice by one, so likely answers alone do not show one.
            seems = likely >= PROBES - 1 and len(set(got.values())) > 2 and not (found or before)
            if (exact >= 2 or seems) and (exact, likely) > best:
                text = probed[0].printed.strip()
                extra = "" if re.fullmatch(r"-?\d*", text) else text
                best, found = (exact, likely), (OwnWay(before, place), extra)
        if best[0] > PROBES / 2:
            break
    return found


def own_way(solver: Solver, runs: Runs, run_copy: RunCopy) -> tuple[Solver, list[Message]] | None:
    """Return a copy that is run with the program's own input and output convention, or None.

    Also return the messages that describe that convention.
    """
    extra = any(
        run.failure and run.failure.how in ("unreadable", "output") for run in runs.values()
    )
    slow = any(run.passed_a_limit for run in runs.values())
    # One that never sees the dice may pass a sample by chance.
    unread = all(run.unread for run in runs.values())
    suspect = extra or unread or (len(runs.failing) == len(runs) and not slow)
    if not suspect or isinstance(solver, Function) or solver.batch:
        return None
    ours = _with_our_files(solver)
    if (best := _best_way(ours, runs, run_copy)) and (causes := _causes(solver, runs, *best)):
        return replace(ours, own_way=best[0]), causes
    return None
