"""`yutnori suite`."""

from argparse import Namespace
from pathlib import Path

from oracle import suite
from oracle.answers import right_answer
from oracle.dice import Dice, spell
from reports import listings
from texts.problems import Problem
from texts.words import Message, Words
from yutnori.cases import files
from yutnori.cli import console
from yutnori.cli.progress import Shown


def _grade(path: str, size: int | None, say: Words) -> dict[Dice, int]:
    """Show the mistakes that these cases miss, and return the suggested cases to add."""
    from oracle.grading import exposed

    data = suite.load()
    warnings: list[Message] = []
    inputs = files.load(Path(path), right_answer, warnings)
    console.warn(warnings, say)
    missed = []
    with Shown(say).bar(path, len(data.behaviours)) as advance:
        for behaviour, shown in exposed(inputs):
            if not shown:
                missed.append(behaviour)
            advance(1)
    closing = suite.cover(missed)
    cases = {dice: right_answer(dice) for dice in closing[:size]}
    console.show(listings.grade(data, len(inputs), missed, cases, len(closing), say))
    return cases


def run(given: Namespace, say: Words) -> int:
    data, size = suite.load(), given.size
    if size is not None and not 1 <= size <= len(data.inputs):
        raise Problem("option-range", option="size", value=str(size), low=1, high=len(data.inputs))
    if given.grade is not None:
        cases, name = _grade(given.grade, size, say), "added"
    else:
        inputs = data.inputs if size is None else suite.best(size)
        cases, name = {dice: right_answer(dice) for dice in inputs}, "suite"
    if given.export is not None:
        files.export(cases, Path(given.export), name)
        print(say("exported", count=len(cases), path=given.export))
    elif given.grade is None:
        shown = [
            behaviour
            for behaviour in data.behaviours
            if not cases.keys().isdisjoint(behaviour.wrong_answers)
        ]
        exposed = sum(len(behaviour.mistakes) for behaviour in shown)
        print("# " + say("suite-header", count=len(cases), exposed=exposed, total=data.harmful))
        print("\n".join(f"{spell(dice)} {answer}" for dice, answer in cases.items()))
    return console.AGREED
