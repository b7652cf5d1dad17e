"""Which mistakes a given set of inputs fails to expose."""

from collections.abc import Iterator, Sequence

from oracle import suite
from oracle.arrays import answers
from oracle.dice import SAMPLES, Dice, index_of
from oracle.mistakes import every_mistake
from oracle.table import all_answers, right_answers

FEW, SOME = 30, 600  # Most mistakes fall to a few inputs; beyond some, a whole table is faster.


def exposed(inputs: Sequence[Dice]) -> Iterator[tuple[suite.Behaviour, bool]]:
    data, rules_of = suite.load(), dict(every_mistake())
    known = {*SAMPLES, *data.inputs} & set(inputs)
    rest = [dice for dice in dict.fromkeys(inputs) if dice not in known]
    indexes = [index_of(dice) for dice in rest]
    right = right_answers()[indexes]

    def shows(behaviour: suite.Behaviour) -> bool:
        if not known.isdisjoint(behaviour.wrong_answers):
            return True
        rules = rules_of[behaviour.mistakes[0]]
        for part in slice(FEW), slice(FEW, SOME):
            if rest[part] and (answers(rest[part], rules) != right[part]).any():
                return True
        return len(rest) > SOME and bool((all_answers(rules)[indexes] != right).any())

    for behaviour in data.behaviours:
        yield behaviour, shows(behaviour)
