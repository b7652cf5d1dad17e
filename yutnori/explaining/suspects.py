"""The places in a source that a departure points to. Where to look depends on its mistake."""

from collections.abc import Iterator

from tree_sitter import Node

from oracle.board import SHORTCUTS, number
from oracle.mistakes import Mistake, rules_for
from oracle.rules import Play
from yutnori.languages import syntax as s
from yutnori.tracing import shapes
from yutnori.tracing.lines import Fact
from yutnori.tracing.sites import Role
from yutnori.tracing.tracer import Tracer


class Suspects:
    """Its methods give the likeliest first."""

    def __init__(
        self, tracer: Tracer, move_sites: list[int], telling: list[list[Fact]], entries: list[Fact]
    ) -> None:
        self.parsed, self.sites, self.entries = tracer.parsed, tracer.sites, entries
        self.sums = [self.sites[site].node for site in move_sites]
        self.loop = shapes.choosing_loop(self.parsed, self.sums[0])
        self.departing, self.refusing = telling

    def of(self, mistake: Mistake | None, play: Play, missed: bool) -> Iterator[Node]:
        kind = mistake.kind if mistake else ""
        if kind.endswith("collision"):
            yield from self._comparing(number(play[-1].to) if play else None, missed)
        elif mistake and "blocked" in rules_for(mistake).may_pass:
            yield from self._tests(self.departing)[:2]
            yield from self._choosing()
        elif kind == "passing":
            yield from self._choosing()
        elif kind == "pieces":
            yield from filter(None, [self.loop])
        elif kind == "search" and mistake and not mistake.name.startswith("stops"):
            yield from self.parsed.recursive_calls[:1]
        elif mistake and mistake.family == "shortcuts":
            yield from self._turning(mistake)
            yield from self._typed()
        elif missed:
            yield from self._tests(self.departing)[:2]
        else:
            yield from list({s.line(each): each for each in self._typed()}.values())[:2]
        yield from self._nodes(self.departing, Role.ENTRY, Role.TEST)
        yield from self._nodes(self.departing, *Role)

    def _nodes(self, facts: list[Fact], *roles: Role) -> list[Node]:
        sites = (self.sites[fact.site] for fact in facts)
        return [site.node for site in sites if site.role in roles]

    def _tests(self, facts: list[Fact]) -> list[Node]:
        """Those that can turn a move away come first."""
        tests = {s.line(each): each for each in self._nodes(facts, Role.TEST)}.values()
        return sorted(tests, key=lambda test: not shapes.can_refuse(test, self.sums))

    def _comparing(self, score: int | None, missed: bool) -> Iterator[Node]:
        """The tests that block a piece, and what is said beside them of this square."""
        tests = self._tests(self.departing if missed else self.refusing)[:2]
        indexes = {f.indexes[0] for f in self.entries if f.value == score and not f.indexes[1:]}
        numbers = {each for each in (score, *indexes) if each is not None}
        for test in tests:
            deciding = list(shapes.deciding(self.parsed, test))
            yield from deciding[:1] or [test]
            for each in *deciding[:1], test:
                yield from shapes.naming(self.parsed, each, numbers)
            yield from (test, *deciding)
        yield from self._tests(self.refusing)[:2]

    def _choosing(self) -> Iterator[Node]:
        """Where a piece is taken up, and the first test there that tells a pass from a move."""
        yield from shapes.taking_up(self.loop)[:1] if self.loop else ()
        tests = self._tests(self.departing)
        own = [each for each in tests if self.loop and s.contains(self.loop, each.start_byte)]
        yield from sorted(own, key=s.line)[:1]
        yield from tests[:1]

    def _turning(self, mistake: Mistake) -> list[Node]:
        """Where the corners are told from other squares, by their indexes or by their scores."""
        corners = [number(each) for each in SHORTCUTS]
        own = [number(each) for each in mistake.squares if each in SHORTCUTS]
        for by in 2, 1:
            if found := shapes.singling_out(self.parsed, [each // by for each in corners]):
                return sorted(found, key=lambda n: by * (s.value(n) or 0) in own)[::-1][:2]
        return []

    def _typed(self) -> Iterator[Node]:
        for fact in self.departing:
            if (site := self.sites[fact.site]).role in (Role.ENTRY, Role.OPERAND):
                yield from shapes.typed_at(self.parsed, site.node, fact)
