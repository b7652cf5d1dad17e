"""What people get wrong, as changes to the rules that compose. `rules_for` is the entrance."""

from functools import cache
from importlib import import_module

from oracle.board import SHARED
from oracle.mistakes.mistake import DEFINITIONS, Kind, Mistake, Tier, rules_for

__all__ = ["FAMILIES", "SEEN", "STYLE", "Fit", "Kind", "Mistake", "listed", "rules_for", "without"]

Fit = tuple[Mistake, ...]  # Mistakes that together may account for what a program does.

# A module each. Of two mistakes that fit alike, the one that is defined first is named.
FAMILIES = (
    "passing",
    "pieces",
    "missed-collisions",
    "false-collisions",
    "shortcuts",
    "the-end",
    "typed-tables",
    "twins",
    "counting",
)
for _module in *FAMILIES, "searches":
    import_module(f"{__name__}.{_module.replace('-', '_')}")

# Seen in public solutions, the commonest first. The suite tries them first and most.
SEEN = tuple(
    Mistake.parse(id)
    for id in (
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
)
# A style of search, which matters only together with a fault. Explanations never name it.
STYLE = Mistake("dead-ends-count")


def without(fit: Fit, mistake: Mistake) -> Fit:
    return tuple(other for other in fit if other != mistake)


@cache
def listed(tier: Tier) -> tuple[Mistake, ...]:
    return tuple(
        Mistake(name, params)
        for name, definition in DEFINITIONS.items()
        for params in definition.listed[tier]
    )
