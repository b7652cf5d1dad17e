"""The rules are right, but a depth-first search does not try every play."""

from dataclasses import replace
from itertools import product

from oracle.mistakes.mistake import ONCE, Family, Params
from oracle.rules import Rules, Search

mistake, of_a_collision = Family("searches", "search"), Family("searches", "missed-collision")


def searching(rules: Rules, fault: int, style: int = 0) -> Rules:
    return replace(rules, search=int(rules.search | fault | style))


def _styles(name: str) -> list[Params]:
    """Return the styles of search that can change the answers under this fault."""
    starts = 0, Search.SKIPS_SECOND_START, Search.ENDS_AFTER_START
    scans = [0, Search.SCANS] if name.startswith("position") else [0]
    ends_early = name.startswith(("mark-left", "mark-not-cleared", "position", "stops"))
    dead_ends = [0, Search.DEAD_ENDS_COUNT] if ends_early else [0]
    return [(sum(style),) for style in product(starts, scans, dead_ends)]


for _fault in Search:
    if _fault >= Search.MARK_NOT_SET:
        _name = str(_fault.name).lower().replace("_", "-")
        _family = of_a_collision if _name.endswith("unseen") else mistake
        _family(_name, _fault, usual=_styles(_name))(searching)
mistake("dead-ends-count", Search.DEAD_ENDS_COUNT, usual=ONCE)(searching)
