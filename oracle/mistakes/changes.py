"""The few ways to change rules, from which every mistake is made."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

from oracle.board import FINISH, Square, copies, copy_in, lane_of, path, real
from oracle.dice import FACES
from oracle.rules import Option, Options, Rules


def named(*names: str) -> frozenset[Square]:
    return frozenset().union(*map(copies, names))


def with_options(rules: Rules, options: Mapping[tuple[Square, int], tuple[Option, ...]]) -> Rules:
    return replace(rules, options={**rules.options, **options})


def each_option(rules: Rules, change: Callable[[Square, int, Option], Option | None]) -> Rules:
    """Change every option; None refuses it."""
    options = {
        key: tuple(new for option in old if (new := change(*key, option)))
        for key, old in rules.options.items()
    }
    return replace(rules, options=options)


def onto(rules: Rules, squares: Collection[Square], change: Callable[[Option], Option]) -> Rules:
    """Change every move that ends on one of these squares."""
    options = {
        key: tuple(change(option) if option.to in squares else option for option in old)
        for key, old in rules.options.items()
        if old and (old[0].to in squares or old[-1].to in squares)
    }
    landings = {to: change(old) if to in squares else old for to, old in rules.landings.items()}
    return replace(rules, options=rules.options | options, landings=landings)


def entry(
    rules: Rules, name: str, die: int, change: Callable[[Square], tuple[Option, ...]]
) -> Rules:
    """Change what one die does from one square."""
    return with_options(rules, {(origin, die): change(origin) for origin in on_board(rules, name)})


def reached(rules: Rules, origin: Square, to: Square) -> Square:
    """Return the copy of `to` that a piece from `origin` lands on, or `to` if it has no copies."""
    copy = copy_in(to, lane_of(origin))
    return copy if copy in rules.landings else to


def steps_from(rules: Rules, origin: Square, steps: int) -> Option:
    return rules.landings[[origin, *path(origin, steps, rules.arrows, rules.shortcuts)][-1]]


def redrawn(
    rules: Rules, arrows: Mapping[Square, Square], shortcuts: Mapping[Square, Square] | None = None
) -> Rules:
    """Change some arrows, or all the shortcuts, and with them the moves that went along them."""
    arrows = {**rules.arrows, **arrows}
    shortcuts = rules.shortcuts if shortcuts is None else shortcuts
    options: Options = {}
    for origin in arrows:
        old = rules.shortcuts.get(origin) or rules.arrows[origin]
        new = shortcuts.get(origin) or arrows[origin]
        for die in FACES:
            if old != new:
                options[origin, die] = (rules.landings[new],)
            old, new = rules.arrows.get(old, FINISH), arrows.get(new, FINISH)
    return replace(rules, options=rules.options | options, arrows=arrows, shortcuts=shortcuts)


def blocking(squares: frozenset[Square]) -> Callable[[Option], Option]:
    return lambda option: option._replace(blockers=option.blockers | squares)


def not_blocking(squares: frozenset[Square]) -> Callable[[Option], Option]:
    return lambda option: option._replace(blockers=option.blockers - squares)


def unchecked(option: Option) -> Option:
    return option._replace(blockers=frozenset())


def overshoot(rules: Rules, origin: Square, die: int) -> int:
    """Return the number of steps that are left when a move reaches the finish."""
    return die - len(path(origin, die, rules.arrows, rules.shortcuts))


def ending(rules: Rules, change: Callable[[Square, int], Option | None]) -> Rules:
    """Change every move that finishes, given its origin and its overshoot."""
    return each_option(
        rules,
        lambda origin, die, option: (
            change(origin, overshoot(rules, origin, die))
            if option.to == FINISH and real(origin) != FINISH
            else option
        ),
    )


def with_finishes(rules: Rules, squares: Collection[Square]) -> Rules:
    """Add copies of the finish, from which no piece moves."""
    return with_options(rules, {(square, die): () for square in squares for die in FACES})


def on_board(rules: Rules, name: str) -> frozenset[Square]:
    return copies(name).intersection(rules.landings)


def in_entry(rules: Rules, origin: Square, die: int, change: Callable[[Option], Option]) -> Rules:
    return entry(rules, origin, die, lambda at: tuple(map(change, rules.options[at, die])))


def refusing(rules: Rules, origin: Square, *dice: int) -> Rules:
    return with_options(rules, {(at, die): () for at in on_board(rules, origin) for die in dice})


def scoring(rules: Rules, square: Square, score: int) -> Rules:
    return onto(rules, copies(square), lambda option: option._replace(score=score))


def leaving_as(rules: Rules, square: Square, other: Square) -> Rules:
    keys = [(at, die) for at in on_board(rules, square) for die in FACES]
    moves = {(at, die): rules.options[reached(rules, at, other), die] for at, die in keys}
    return with_options(rules, moves)


def landing_on(rules: Rules, square: Square, other: Square) -> Rules:
    return onto(rules, copies(square), lambda old: rules.landings[reached(rules, old.to, other)])
