"""Mistakes about square 40, the finish, and moves beyond it."""

from oracle.board import FINISH, FORTY, START, Square, copies
from oracle.dice import FACES
from oracle.mistakes import changes
from oracle.mistakes.mistake import ONCE, Family, each
from oracle.rules import Option, Rules

mistake, of_a_score = Family("the-end", "move"), Family("the-end", "score")
REFUSED = ""


@mistake("finish-stops", FORTY, FORTY, known=ONCE)
@mistake("overshoot-stops", FINISH, FORTY, known=ONCE)
@mistake("finish-refused", REFUSED, REFUSED, known=ONCE)
@mistake("overshoot-refused", FINISH, REFUSED, known=ONCE)
@mistake("exact-finish-refused", REFUSED, FINISH, known=ONCE)
def ending(rules: Rules, exact: Square, beyond: Square) -> Rules:
    def option(origin: Square, over: int) -> Option | None:
        to = beyond if over else exact
        return None if to == REFUSED else rules.landings[changes.reached(rules, origin, to)]

    return changes.ending(rules, option)


@mistake(known=ONCE)
def forty_finishes(rules: Rules) -> Rules:
    finish = rules.landings[FINISH]
    return changes.onto(rules, copies(FORTY), lambda old: finish._replace(score=old.score))


mistake("forty-finishes-unscored", FORTY, FINISH, known=ONCE)(changes.landing_on)
mistake("forty-stays", FORTY, *FACES, known=ONCE)(changes.refusing)
of_a_score("finish-scores", FINISH, known=each([40, 41, 42]))(changes.scoring)
mistake("finished-restarts", FINISH, START, known=ONCE)(changes.leaving_as)
