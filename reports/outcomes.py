"""What every report begins with: the outcome in one line, and then what to do next."""

from collections.abc import Sequence

from oracle.dice import INPUT_COUNT
from reports import stories
from reports.blocks import LISTED, Cell, Heading
from reports.findings import Facts, Result
from texts.words import Words, message, visible

UNFINISHED = "unfinished", "cut-short"  # The problems that more time would remove.


def verdict(name: str | None, say: Words) -> Cell:
    label = say(f"verdict-{name or 'none'}").replace("-", " ")
    if name is None:
        return Cell(label)
    return Cell(label, tone="good" if name in ("agrees", "proved") else "bad")


def _label(result: Result, say: Words) -> Cell:
    if result.patch:
        return Cell(say("outcome-fixed"), tone="good")
    if result.not_fixed:
        return Cell(say("outcome-not-fixed"), tone="bad")
    return verdict(result.verdict, say)


def _summary(result: Result, say: Words) -> str:
    if result.patch:
        id = "summary-rewritten" if result.patch.rewrite else "summary-fixed"
        return say(id, count=result.patch.inputs)
    if reason := result.not_fixed or (None if result.verdict else result.problem):
        return _as_a_sentence(say.of(reason))
    if result.right_of:
        return say("right-of", right=result.right_of[0], inputs=result.right_of[1])
    if result.verdict == "proved":
        return say("shown-proved", inputs=INPUT_COUNT)
    if result.verdict == "agrees":
        return say("shown-agrees", count=result.runs)
    example = stories.counterexample(result)
    if result.verdict == "wrong" and example and example.actual is not None:
        return say("summary-answer", got=str(example.actual), expected=example.expected)
    return say(f"summary-{result.verdict or 'none'}")


def _as_a_sentence(said: str) -> str:
    """Return an error with a full stop. It gets no capital, as it may begin with a file's name."""
    said = said.rstrip()
    return said if said.endswith(".") else f"{said}."


def heading(result: Result, anchor: str, say: Words) -> Heading:
    label = _label(result, say)
    summary, told = _summary(result, say), result.explanation
    if told and told.exact and len(told.parts) > 1 and not result.patch:
        summary += " " + say("several-mistakes", count=len(told.parts))
    return Heading(visible(result.name), label.upper(), label.tone, anchor, summary)


def can_be_finished(result: Result) -> bool:
    """Return whether a check was cut short, and a command can run the whole of it."""
    was_cut = result.problem and result.problem.id in UNFINISHED
    return bool(was_cut and result.arguments and not result.sweep)


def _what_next(result: Result) -> str:
    if result.patch:
        return "apply" if result.patch.saved is None else "use-the-copy"
    if can_be_finished(result):
        return "finish"
    if result.verdict is None:
        was_cut = result.problem and result.problem.id in UNFINISHED
        return "run-it-again" if was_cut else "remove-the-cause"
    if result.verdict == "proved" or (result.coverage and result.coverage.whole):
        return "nothing"
    if result.ok:
        return "run-the-rest" if result.coverage else "check-it-all"
    if result.not_fixed:
        return "by-hand"
    is_explained = result.cause or result.output or stories.stories(result)
    return ("fix-it" if is_explained else "debug-it") + ("-or-patch" if result.patchable else "")


def next_step(result: Result, say: Words) -> str:
    saved = result.patch.saved if result.patch else None
    return say("next", step=message(f"next-{_what_next(result)}", path=saved or ""))


def _names(results: Sequence[Result]) -> str:
    names = ", ".join(result.name for result in results[:LISTED])
    return names + (", ..." if len(results) > LISTED else "")


def of_a_group(findings: Facts, say: Words) -> tuple[Cell, str]:
    """Return the outcome of several solvers, and the next step."""
    total = len(findings.solvers)
    failed = [result for result in findings.solvers if result.failed]
    unjudged = [result for result in findings.solvers if not result.verdict]
    said = []
    if failed:
        said.append(say("group-failed", count=len(failed), total=total, names=_names(failed)))
    if unjudged:
        said.append(say("group-unjudged", count=len(unjudged), total=total, names=_names(unjudged)))
    if said:
        return Cell(" ".join(said), tone="outcome"), say("next", step=message("next-read-each"))
    least_checked = max(findings.solvers, key=lambda result: _what_next(result) != "nothing")
    return Cell(say("group-agrees", total=total), tone="outcome"), next_step(least_checked, say)


def in_words(findings: Facts, say: Words) -> tuple[str, str]:
    """Return the outcome and the next step, for a format that has no headings."""
    if len(findings.solvers) > 1:
        outcome, step = of_a_group(findings, say)
        return str(outcome), step
    (result,) = findings.solvers
    first = heading(result, "", say)
    return f"{first.text}: {first.verdict}. {first.summary}", next_step(result, say)
