"""Wrong rules. A family is one generator, which yields each mistake's id and its rules.

An id is a kind followed by its parameters, as in `entry-short:inner-26:3`. Saved reports hold
ids, so an id never changes its meaning, and each kind has a message of the same name.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from itertools import combinations, pairwise, permutations

from oracle.board import (
    FINISH,
    FORTY,
    LANES,
    NEXT,
    NUMBERED,
    SHARED,
    SHORTCUTS,
    START,
    TWIN,
    Square,
    number,
    path,
    real,
)
from oracle.dice import FACES
from oracle.rules import RULES, Option, Rules, landing, rules_of

Family = Iterator[tuple[str, Rules]]

# Kinds of fault seen in public solutions, the commonest first. The suite tries them first and most.
SEEN = (
    "pass-finished",
    "twins-block:ring-30",
    "shortcut-missing:ring-30",
    "exact-finish-refused",
    "entry-short:inner-26:3",
    "lanes-apart-all",
    "lanes-apart-inner",
    *(f"lanes-apart:{square}" for square in SHARED),
    "ring-apart",
)


def _edit(change: Callable[[Square, int, Option], Option | None], base: Rules = RULES) -> Rules:
    """Change every option; None refuses it."""
    options = {
        key: tuple(new for option in old if (new := change(*key, option)))
        for key, old in base.options.items()
    }
    return replace(base, options=options)


def _entry(square: Square, die: int, *options: Option) -> Rules:
    return Rules(RULES.options | {(square, die): options})


def _onto(squares: Collection[Square], change: Callable[[Option], Option | None]) -> Rules:
    return _edit(lambda _, __, option: change(option) if option.to in squares else option)


def _unchecked(option: Option) -> Option:
    return option._replace(blockers=frozenset())


def _twin_blocks(squares: Collection[Square], origins: Collection[Square] = NEXT) -> Rules:
    """A move from `origins` onto one of `squares` is blocked by a piece on its twin."""
    return _edit(
        lambda origin, _, option: (
            option._replace(blockers=option.blockers | {TWIN[option.to]})
            if option.to in squares and origin in origins
            else option
        )
    )


def _by_lane(meet: Callable[[Square, Square], bool]) -> Rules:
    """Each shortcut has its own copy of the shared squares; `meet` says which block which."""
    arrows = dict(NEXT)
    for corner, lane in LANES.items():
        arrows.update(pairwise([lane[-1], *(f"{each}@{corner}" for each in SHARED), FINISH]))
    blockers = {a: frozenset(b for b in arrows if meet(a, b)) for a in [*arrows, FINISH]}
    return _edit(lambda _, __, old: old._replace(blockers=blockers[old.to]), rules_of(arrows))


def _lanes_apart(squares: Collection[Square], pairs: Iterable[Iterable[str]]) -> Rules:
    """On `squares`, pieces from these pairs of lanes do not meet."""
    apart = [set(pair) for pair in pairs]

    def meet(a: Square, b: Square) -> bool:
        lanes = {a.partition("@")[2], b.partition("@")[2]}
        return real(a) == real(b) and not (real(a) in squares and lanes in apart)

    return _by_lane(meet)


def passing() -> Family:
    for who in ("finished", "blocked", "any"):
        yield f"pass-{who}", replace(RULES, may_pass=(who,))
    yield "pass-finished-or-blocked", replace(RULES, may_pass=("finished", "blocked"))


def pieces() -> Family:
    for count in (1, 2, 3, 5, 6):
        yield f"pieces:{count}", replace(RULES, pieces=count)


def missed_collisions() -> Family:
    for square in NUMBERED:
        yield f"no-collision:{square}", _onto([square], _unchecked)
    yield "no-collisions", _onto(NUMBERED, _unchecked)
    every_pair = list(combinations(["", *LANES], 2))  # The ring is the lane with no name.
    yield "lanes-apart-all", _lanes_apart(SHARED, every_pair)
    yield "lanes-apart-inner", _lanes_apart(SHARED[:-1], every_pair)
    yield "ring-apart", _lanes_apart([FORTY], [("", corner) for corner in LANES])
    for square in SHARED:
        yield f"lanes-apart:{square}", _lanes_apart([square], every_pair)
        for a, b in combinations(LANES, 2):
            yield f"two-lanes-apart:{square}:{a}:{b}", _lanes_apart([square], [(a, b)])
    for count, word in ((2, "two"), (3, "three")):
        for some in combinations(SHARED, count):
            if some != SHARED[:-1]:
                yield f"lanes-apart-on-{word}:{':'.join(some)}", _lanes_apart(some, every_pair)
    for corner in LANES:
        yield f"ring-and-lane-apart:{corner}", _lanes_apart([FORTY], [("", corner)])


def false_collisions() -> Family:
    for square, twin in TWIN.items():
        if square.startswith("ring"):
            yield f"twins-block:{square}", _twin_blocks([square, twin])
        yield f"twin-blocks:{twin}:{square}", _twin_blocks([square])
    yield "all-twins-block", _twin_blocks(TWIN)
    # A program that tests the moving piece too never lets it go from one 30 to the other.
    for name, some in ("thirties", ["ring-30", "inner-30"]), ("all-twins", list(TWIN)):
        yield f"{name}-block-self", Rules(_twin_blocks(some).options | {("ring-30", 5): ()})
    # The inner 30 is the only twin that several lanes lead to.
    for corner, lane in LANES.items():
        where = f"ring-30:inner-30:{corner}"
        yield f"twin-blocks-from-lane:{where}", _twin_blocks(["inner-30"], lane)
        yield f"twin-blocks-by-lane:{where}", _twin_blocks(["inner-30"], [corner, *lane])
    # With a list per lane, the ring's 30 often heads its shortcut's list, and is safe from it.
    thirties = [{"ring-30", f"inner-30@{corner}"} for corner in ("ring-10", "ring-20")]
    yield (
        "thirties-block-across-lanes",
        _by_lane(lambda a, b: real(a) == real(b) or {a, b} in thirties),
    )
    yield "finish-holds-one", _onto([FINISH], lambda o: o._replace(blockers=frozenset([FINISH])))
    yield (
        "no-jumping",
        _edit(lambda at, die, o: o._replace(blockers=frozenset(path(at, die)) - {FINISH})),
    )


def _shortcut_faults(corners: Collection[Square], suffix: str) -> Family:
    without = rules_of(shortcuts={a: b for a, b in SHORTCUTS.items() if a not in corners})
    yield f"shortcut-missing{suffix}", without
    yield f"shortcut-passing{suffix}", rules_of(NEXT | {a: SHORTCUTS[a] for a in corners})
    either = {
        key: tuple(dict.fromkeys(options + without.options[key]))
        for key, options in RULES.options.items()
    }
    yield f"shortcut-optional{suffix}", Rules(either)


def shortcuts() -> Family:
    for corner in SHORTCUTS:
        yield from _shortcut_faults([corner], f":{corner}")
    yield from _shortcut_faults(SHORTCUTS, "-all")
    for corner, other in permutations(SHORTCUTS, 2):
        wrong = SHORTCUTS | {corner: SHORTCUTS[other]}
        yield f"shortcut-wrong-lane:{corner}:{other}", rules_of(shortcuts=wrong)
    looping = rules_of(shortcuts=SHORTCUTS | {"inner-30": SHORTCUTS["ring-30"]})
    yield "shortcut-inner-30", looping
    # A 5 then leads back to the inner 30, where many programs let the piece block itself.
    yield "shortcut-inner-30-no-loop", Rules(looping.options | {("inner-30", 5): ()})


def the_end() -> Family:
    def ending(exact: Option | None, overshoot: Option | None) -> Rules:
        return _edit(
            lambda at, die, o: (
                o if o.to != FINISH else exact if len(path(at, die)) == die else overshoot
            )
        )

    finish = landing(FINISH)
    yield "exact-finish-refused", ending(None, finish)
    yield "overshoot-refused", ending(finish, None)
    yield "finish-refused", ending(None, None)
    yield "overshoot-stops", ending(finish, landing(FORTY))
    yield "finish-stops", ending(landing(FORTY), landing(FORTY))
    yield "forty-finishes", _onto([FORTY], lambda _: finish._replace(score=40))
    yield "forty-finishes-unscored", _onto([FORTY], lambda _: finish)
    yield "forty-stays", Rules(RULES.options | {(FORTY, die): () for die in FACES})
    for score in (40, 41, 42):
        scoring = finish._replace(score=score)
        yield f"finish-scores:{score}", ending(scoring, scoring)
    again = {(FINISH, die): RULES.options[START, die] for die in FACES}
    yield "finished-restarts", Rules(RULES.options | again)


def _scoring(square: Square, score: int) -> Rules:
    return _onto([square], lambda option: option._replace(score=score))


def typed_tables() -> Family:
    for square in NEXT:
        for die in FACES:
            (right,) = RULES.options[square, die]
            for kind, steps in (("short", die - 1), ("long", die + 1)):
                wrong = landing([square, *path(square, steps)][-1])
                if wrong != right:
                    yield f"entry-{kind}:{square}:{die}", _entry(square, die, wrong)
            yield f"entry-refused:{square}:{die}", _entry(square, die)
            if right.blockers:
                yield f"entry-unchecked:{square}:{die}", _entry(square, die, _unchecked(right))
    arrows = [*NEXT.items(), *SHORTCUTS.items()]
    for square in NUMBERED:
        neighbours = {number(each) for arrow in arrows if square in arrow for each in arrow}
        for score in sorted(neighbours - {number(square)}):
            yield f"wrong-score:{square}:{score}", _scoring(square, score)


def _diverted(square: Square, to: Square) -> Rules:
    return _onto([square], lambda _: landing(to))


def twins() -> Family:
    for square, twin in TWIN.items():
        swapped = {(square, die): RULES.options[twin, die] for die in FACES}
        yield f"leaves-as-twin:{square}:{twin}", Rules(RULES.options | swapped)
        yield f"lands-on-twin:{square}:{twin}", _diverted(square, twin)


def counting() -> Family:
    yield "nine-dice", replace(RULES, dice_used=9)
    yield (
        "every-square-scores",
        _edit(lambda at, die, o: o._replace(score=sum(map(number, path(at, die))))),
    )


FAMILIES: dict[str, Callable[[], Family]] = {
    "passing": passing,
    "pieces": pieces,
    "missed-collisions": missed_collisions,
    "false-collisions": false_collisions,
    "shortcuts": shortcuts,
    "the-end": the_end,
    "typed-tables": typed_tables,
    "twins": twins,
    "counting": counting,
}


def every_mistake() -> Family:
    for family in FAMILIES.values():
        yield from family()


def rules_for(mistake: str) -> Rules:
    return next(rules for name, rules in every_mistake() if name == mistake)
