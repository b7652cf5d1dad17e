"""The text that asks an assistant for a patch. It holds nothing of the machine that wrote it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from oracle.dice import spell
from oracle.search import best_play
from reports import names, plays, stories
from reports.findings import Result
from texts.words import Words

# These causes and notes are made of our words and the source's own lines. Others may hold a path,
# or what a program printed, and a program can print whatever it can read.
_SAFE_TO_SEND = {
    *("reads-a-file", "reads-a-file-somewhere", "writes-a-file", "never-reads"),
    *("prints-more", "prints-more-somewhere", "reads-a-count-somewhere", "right-but-status"),
    *("answers-then-loops", "answers-then-hangs", "loops-for-ever", "java-no-main"),
    *("crashes-at", "sanitizer-says", "always-the-same", "greedy", "flaky"),
    *("indulged-wrong", "lifted-wrong"),
}
_PATH = re.compile(r"""(?:[A-Za-z]:|~|\.+)?[\\/](?:[^\s\\/:'"]+[\\/])*[^\s\\/:'"]+""")
_ERROR_LINES = 6  # Of a program's error. A small model has little room.


@dataclass(frozen=True)
class Subject:
    """The program that a prompt is about."""

    file: str  # Its name, which the prompt leaves out: a student's often holds their own.
    language: str
    source: str
    function: str = ""  # Where that is checked, and not the whole program.


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    lines = text.replace("\r\n", "\n").rstrip("\n")
    return f"{fence}\n{lines}\n{fence}"


def own_errors(output: str, file: str) -> str:
    """Return the compiler's errors in the program's own file, with no path.

    The lines that it quotes are left out, since they may come from a file that was included.
    """
    name = re.escape(file)
    own = rf'\s*(?:--> |File ")?{name}(?::|", line )\d|(?:error(?:\[\w+\])?|\w*Error): '
    lines = [line for line in output.splitlines() if re.match(own, line)]
    errors = [line for line in lines if not re.search(r": (warning|note):", line)]
    return _PATH.sub("PATH", "\n".join(errors[:_ERROR_LINES]).replace(file, "program"))


def _failure(result: Result, subject: Subject, say: Words) -> Iterator[str]:
    if example := stories.counterexample(result):
        dice, expected = spell(example.dice), example.expected
        if example.actual is not None:
            yield say("prompt-wrong", dice=dice, expected=expected, got=str(example.actual))
        else:
            how = say(f"verdict-{example.fault or 'wrong'}")
            yield say("prompt-no-answer", dice=dice, expected=expected, how=how)
        yield say("prompt-play")
        yield from (plays.describe(move, say) for move in best_play(example.dice))
    elif result.verdict == "compile-error":
        yield say("compile-failed")
        yield _fenced(own_errors(result.output, subject.file))
    for said in result.cause, *result.notes:
        if said and said.id in _SAFE_TO_SEND:
            yield say.of(said)
    if result.explanation and result.explanation.exact:
        yield say("prompt-mistakes")
        yield from (f"- {names.of_a_program(part.made, say)}" for part in result.explanation.parts)


def prompt(
    subject: Subject, result: Result, say: Words, rejected: tuple[str, Result] | None = None
) -> str:
    """Return the prompt. `rejected` is the latest proposal, with the findings on it."""
    if subject.function:
        task = say("prompt-function", function=subject.function)
    else:
        task = say("prompt-program", language=subject.language)
    parts = [say("prompt-rules"), task, _fenced(subject.source)]
    parts.append("\n".join(_failure(result, subject, say)))
    if rejected:
        proposal, findings = rejected
        parts += [say("prompt-rejected"), _fenced(proposal)]
        parts.append("\n".join(_failure(findings, subject, say)))
    return "\n\n".join([*parts, say("prompt-request")]) + "\n"
