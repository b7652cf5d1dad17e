"""A die is used up without a move."""

from dataclasses import replace

from oracle.board import FINISH, FINISHES, NUMBERED, path, real
from oracle.dice import FACES
from oracle.mistakes.changes import ending, with_finishes, with_options
from oracle.mistakes.mistake import ONCE, Family, each
from oracle.rules import Option, Rules

mistake = Family("passing", "passing")


@mistake("pass-finished-or-blocked", "finished", "blocked", known=ONCE)
@mistake("pass-any", "any", known=ONCE)
@mistake("pass-blocked", "blocked", known=ONCE)
@mistake("pass-finished", "finished", known=ONCE)
def passing(rules: Rules, *who: str) -> Rules:
    return replace(rules, may_pass=(*rules.may_pass, *who))


@mistake(usual=each([1, 0]))
def pass_scores(rules: Rules, blocked_only: int) -> Rules:
    return replace(passing(rules, "blocked" if blocked_only else "any"), passing_scores=True)


@mistake(known=each([0, 1]))
def finish_not_stored(rules: Rules, frees_its_square: int) -> Rules:
    if not frees_its_square:
        return ending(rules, lambda origin, _: Option(origin, 0, frozenset()))
    # A copy of the finish stands for each square on which such a piece lingers, unseen.
    near = [square for square in NUMBERED if path(square, max(FACES))[-1] == FINISH]
    ghosts = dict(zip(near, FINISHES[1:], strict=False))
    rules = ending(rules, lambda at, _: Option(ghosts.get(real(at), FINISH), 0, frozenset()))
    moves = {(ghosts[at], die): rules.options[at, die] for at in near for die in FACES}
    return with_options(rules, moves)


@mistake(known=each([0, 1]))
def finish_retires_later(rules: Rules, exact_only: int) -> Rules:
    retired = Option(FINISHES[1], 0, frozenset())
    finish = rules.landings[FINISH]
    rules = ending(rules, lambda _, over: retired if over and exact_only else finish)
    rules = with_finishes(rules, [retired.to])
    return with_options(rules, {(FINISH, die): (retired,) for die in FACES})
