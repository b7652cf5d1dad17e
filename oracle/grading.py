"""Find the mistakes that a given set of inputs fails to expose."""

from collections.abc import Iterator, Sequence

import numpy as np

from oracle import suite
from oracle.compiled import answers
from oracle.dice import SAMPLES, Dice, index_of
from oracle.mistakes import rules_for
from oracle.table import all_answers, right_answers

# A few inputs expose most mistakes. Beyond a few thousand, computing the whole table is faster.
PARTS = slice(16), slice(16, 64), slice(64, 256), slice(256, 1024), slice(1024, 4096)


def exposed(inputs: Sequence[Dice]) -> Iterator[tuple[suite.Behaviour, bool]]:
    data = suite.load()
    known = {*SAMPLES, *data.core} & set(inputs)
    rest = [dice for dice in dict.fromkeys(inputs) if dice not in known]
    indexes, dice = [index_of(other) for other in rest], np.array(rest)
    right = right_answers()[indexes]

    def shows(behaviour: suite.Behaviour) -> bool:
        if not known.isdisjoint(behaviour.wrong_answers):
            return True
        rules = rules_for(behaviour.mistakes[0])
        if any((answers(dice[part], rules) != right[part]).any() for part in PARTS):
            return True
        return len(rest) > PARTS[-1].stop and bool((all_answers(rules)[indexes] != right).any())

    for behaviour in data.behaviours:
        yield behaviour, shows(behaviour)
