"""Where the trace says that the faults are. An edit costs more the further it is from there."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np
from tree_sitter import Node

from yutnori.explaining.faults import Fault
from yutnori.languages import syntax as s
from yutnori.tracing.lines import Fact
from yutnori.tracing.reading import Style, are_gains
from yutnori.tracing.shapes import typed_entries
from yutnori.tracing.sites import Role, Site
from yutnori.tracing.tracer import Tracer

PER_RANK, PER_LINE, FAR = 0.4, 0.3, 4.0
TESTS = 10
Board = dict[tuple[int, ...], int]


@dataclass(frozen=True)
class Places:
    located: Sequence[Fault] = ()
    tracer: Tracer | None = None

    @property
    def sites(self) -> Sequence[Site]:
        return self.tracer.sites if self.tracer else ()

    @property
    def keeps_plays_waiting(self) -> bool:
        """On a stack, in a queue or in a layer."""
        return bool(self.tracer and self.tracer.reading.style in (Style.STACKED, Style.LAYERED))

    @property
    def lines(self) -> list[int]:
        """The likeliest first."""
        ranked = sorted((rank, at) for each in self.located for rank, at in enumerate(each.lines))
        return list(dict.fromkeys(line for _, line in ranked))

    def cost(self, line: int, kinds: Collection[str] | None = None) -> float:
        """Given `kinds`, only mistakes of those kinds count. "" is a fault that has no name."""
        costs = (
            PER_RANK * rank + PER_LINE * abs(line - suspect)
            for each in self.located
            if kinds is None or each.kind in kinds
            for rank, suspect in enumerate(each.lines)
        )
        return min([FAR, *costs])

    def _facts(self, which: int, *roles: Role) -> Iterator[tuple[Site, Fact]]:
        for each in self.located:
            facts = [fact for fact in each.facts[which] if self.sites[fact.site].role in roles]
            yield from ((self.sites[fact.site], fact) for fact in facts[:TESTS])

    def parting(self) -> Iterator[tuple[Node, int | bool]]:
        """Expressions, each with a value that it has on moves that depart, and hardly on others."""
        for site, fact in self._facts(0, Role.ENTRY, Role.COMPARED, Role.RANKED):
            yield site.node, fact.value
        for site, fact in self._facts(0, Role.TEST):
            yield site.node, bool(fact.value)

    def refusing(self) -> list[Node]:
        """The branches that are taken when a piece is rightly blocked."""
        tests = (site.node for site, _ in self._facts(1, Role.TEST))
        return list(dict.fromkeys(filter(None, (s.around(each, s.BRANCH) for each in tests))))

    @cached_property
    def boards(self) -> dict[str, Board]:
        """The tables of scores, with the entries that were seen or are typed."""
        found: dict[str, Board] = {}
        for fact in (fact for each in self.located for fact in each.entries):
            assert self.tracer
            read = self.sites[fact.site].node
            if (name := s.text(s.indexes_of(read)[0])) not in found:
                typed = typed_entries(self.tracer.parsed, read).items()
                found[name] = {cast(tuple[int, ...], at): s.value(n) or 0 for at, n in typed}
            if None not in fact.indexes:
                found[name][cast(tuple[int, ...], fact.indexes)] = fact.value
        return {
            name: table
            for name, table in found.items()
            if 35 in table.values() and are_gains(np.array([*table.values()]))
        }
