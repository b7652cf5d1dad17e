"""What a mistake is, and how one is defined."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, reduce
from inspect import signature
from itertools import product
from typing import Literal

from oracle.board import SQUARES, Square, real
from oracle.rules import LANED, RULES, Option, Rules

Kind = Literal[
    "passing", "pieces", "missed-collision", "false-collision", "move", "score", "search", "other"
]
Change = Callable[..., Rules]  # From rules and a mistake's parameters to other rules.
Params = tuple[int | str, ...]
Tier = Literal["known", "usual", "rare"]
ONCE: list[Params] = [()]  # For a mistake with no parameters.


@dataclass(frozen=True)
class Definition:
    change: Change
    given: Params  # The parameters that its name stands for.
    family: str
    kind: Kind
    by_lane: bool
    listed: dict[Tier, list[Params]]


DEFINITIONS: dict[str, Definition] = {}
_signature = cache(signature)  # The suite names hundreds of mistakes, and every check loads it.


@dataclass(frozen=True)
class Family:
    """A decorator factory that defines mistakes, each with up to three tiers of parameters to try.

    The suite is built to expose the `known` ones. An explanation tries those and the `usual`
    ones first, and then the `rare`. A mistake that tells the lanes apart says `by_lane`.
    """

    name: str
    kind: Kind

    def __call__(
        self,
        name: str = "",
        *given: int | str,
        known: Iterable[Params] = (),
        usual: Iterable[Params] = (),
        rare: Iterable[Params] = (),
        by_lane: bool = False,
    ) -> Callable[[Change], Change]:
        """Return a decorator that defines a mistake from a function that changes the rules.

        With a `name`, the mistake is that function with its first parameters fixed to `given`.
        """
        listed: dict[Tier, list[Params]] = {"known": [*known], "usual": [*usual], "rare": [*rare]}

        def define(change: Change) -> Change:
            DEFINITIONS[name or change.__name__.replace("_", "-")] = Definition(
                change, given, self.name, self.kind, by_lane, listed
            )
            return change

        return define


def each(*choices: Iterable[int | str]) -> list[Params]:
    """Return every way to choose one parameter from each of `choices`."""
    return list(product(*choices))


@dataclass(frozen=True)
class Mistake:
    """One change to the rules. Saved reports store its id, so an id never changes its meaning."""

    name: str
    params: Params = ()

    @staticmethod
    @cache
    def parse(id: str) -> "Mistake":
        name, *words = id.split(":")
        params = tuple(int(word) if word.isdigit() else word for word in words)
        try:
            definition = DEFINITIONS[name]
            _signature(definition.change).bind(RULES, *definition.given, *params)
        except (KeyError, TypeError):
            raise ValueError(f"no mistake is called {id}") from None
        if not {real(word) for word in params if isinstance(word, str)} <= {*SQUARES, "ring"}:
            raise ValueError(f"{id} names a square that is not on the board")
        return Mistake(name, params)

    @property
    def id(self) -> str:
        return ":".join([self.name, *map(str, self.params)])

    @property
    def kind(self) -> Kind:
        return DEFINITIONS[self.name].kind

    @property
    def family(self) -> str:
        return DEFINITIONS[self.name].family

    @property
    def squares(self) -> tuple[Square, ...]:
        """Return where its wrong moves begin, or, for other kinds, where the changed moves end."""
        moves = self.apply(LANED).options

        def seen(options: tuple[Option, ...]) -> object:
            return [option._replace(to=real(option.to)) for option in options]

        found = {
            real(origin if self.kind == "move" else right[0].to)
            for (origin, die), right in LANED.options.items()
            if right and seen(moves[origin, die]) != seen(right) and self.kind != "passing"
        }
        return tuple(square for square in RULES.landings if square in found)

    def apply(self, rules: Rules) -> Rules:
        definition = DEFINITIONS[self.name]
        return definition.change(rules, *definition.given, *self.params)


def rules_for(*mistakes: Mistake, lanes: bool = False) -> Rules:
    """Return the rules with these mistakes applied.

    With `lanes`, or if a mistake needs it, each lane has its own copy of a shared square.
    """
    lanes |= any("@" in made.id or DEFINITIONS[made.name].by_lane for made in mistakes)
    return reduce(lambda rules, made: made.apply(rules), mistakes, LANED if lanes else RULES)
