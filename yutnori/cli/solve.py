"""`yutnori solve`. It imports neither NumPy nor Hypothesis, which cost more than an answer."""

import sys
from argparse import Namespace

from oracle.search import best_play, best_score
from texts.words import Message, Words
from yutnori.cases.files import read_stream, wrong_case
from yutnori.cases.text import read_one
from yutnori.cli import console


def run(given: Namespace, say: Words) -> int:
    warnings: list[Message] = []
    source = "" if given.faces else say("standard-input")
    if given.faces or sys.stdin is None:
        text = " ".join(given.faces)
    else:
        text = sys.stdin.readline() if sys.stdin.isatty() else read_stream(sys.stdin.buffer, source)
    case = read_one(text, source, warnings)
    answer = best_score(case.dice)
    if case.answer not in (None, answer):
        warnings.append(wrong_case(case, source or "DICE", answer))
    console.warn(warnings, say)
    print(answer)
    if given.play:
        from reports.plays import one_play

        console.show([one_play(best_play(case.dice), say)])
    return console.AGREED
