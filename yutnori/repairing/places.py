"""Where the trace says that the faults are. An edit costs more the further it is from there."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from tree_sitter import Node

from yutnori.explaining.departures import Located
from yutnori.languages import syntax as s
from yutnori.tracing.lines import Fact
from yutnori.tracing.sites import Role, Site

PER_RANK, PER_LINE, FAR = 0.4, 0.3, 4.0
TESTS = 10


@dataclass(frozen=True)
class Places:
    located: Sequence[Located] = ()
    sites: Sequence[Site] = ()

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
            if kinds is None or (each.fault.mistake.kind if each.fault.mistake else "") in kinds
            for rank, suspect in enumerate(each.lines)
        )
        return min([FAR, *costs])

    def _facts(self, which: int, *roles: Role) -> Iterator[tuple[Site, Fact]]:
        for each in self.located:
            facts = [fact for fact in each.facts[which] if self.sites[fact.site].role in roles]
            yield from ((self.sites[fact.site], fact) for fact in facts[:TESTS])

    def parting(self) -> Iterator[tuple[Node, int | bool]]:
        """Expressions, each with a value that it has on moves that depart, and hardly on others."""
        for site, fact in self._facts(0, Role.ENTRY, Role.COMPARED, Role.RANKED, Role.TEST):
            yield site.node, bool(fact.value) if site.role is Role.TEST else fact.value

    def refusing(self) -> list[Node]:
        """The branches that are taken when a piece is rightly blocked."""
        tests = (site.node for site, _ in self._facts(1, Role.TEST))
        return list(dict.fromkeys(filter(None, (s.around(each, s.BRANCH) for each in tests))))

    def tables(self) -> dict[str, dict[tuple[int, int], int]]:
        """The entries that were seen in each table with two indexes."""
        found: dict[str, dict[tuple[int, int], int]] = {}
        for fact in (fact for each in self.located for fact in each.entries):
            match fact.indexes:
                case (int(row), int(column)):
                    name = s.text(s.parts(s.parts(self.sites[fact.site].node)[0])[0])
                    found.setdefault(name, {})[row, column] = fact.value
        return found
