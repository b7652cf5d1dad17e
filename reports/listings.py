"""What `yutnori mistakes` and `yutnori suite --grade` say."""

from collections.abc import Iterator, Sequence
from statistics import median_low

from oracle.dice import INPUT_COUNT, Dice, spell
from oracle.mistakes import FAMILIES, SEEN
from oracle.suite import Behaviour, Suite
from reports import names
from reports.blocks import LISTED, Block, Heading, Paragraph, Table, the_rest
from texts.words import Words


def _examples(behaviours: Sequence[Behaviour], say: Words) -> Table:
    rows = [
        [f"{behaviour.wrong_inputs:,}", names.of_a_program(behaviour.mistakes[0], say)]
        for behaviour in behaviours
    ]
    return Table([say("column-wrong-inputs"), say("column-mistake")], rows, "rl")


def _counts(behaviours: Sequence[Behaviour], family: str) -> list[int]:
    """Return how many inputs each of the family's mistakes in `behaviours` gets wrong."""
    return [
        behaviour.wrong_inputs
        for behaviour in behaviours
        for made in behaviour.mistakes
        if made.family == family
    ]


def mistakes(suite: Suite, say: Words) -> Iterator[Block]:
    rows = []
    for family in FAMILIES:
        counts = _counts(suite.behaviours, family)
        harmless = sum(made.family == family for made in suite.harmless)
        figures = len(counts), harmless, min(counts), median_low(counts), max(counts)
        rows.append([say(f"family-{family}"), *(f"{figure:,}" for figure in figures)])
    columns = ("family", "mistakes", "harmless", "rarest", "median", "commonest")
    yield Table([say(f"column-{name}") for name in columns], rows, "lrrrrr")
    yield Paragraph(
        [
            say("mistakes-legend", inputs=INPUT_COUNT),
            say("mistakes-total", count=len(suite.behaviours), suite=len(suite.core)),
        ]
    )
    yield Heading(say("heading-seen"))
    yield _examples(
        [behaviour for behaviour in suite.behaviours if behaviour.mistakes[0] in SEEN], say
    )


def grade(
    suite: Suite,
    cases: int,
    missed: Sequence[Behaviour],
    cover: dict[Dice, int],
    needed: int,
    say: Words,
) -> Iterator[Block]:
    total = suite.harmful
    exposed = total - sum(len(behaviour.mistakes) for behaviour in missed)
    yield Paragraph([say("grade", cases=cases, exposed=exposed, total=total)])
    if not missed:
        return
    rows = [
        [say(f"family-{family}"), str(len(counts)), str(len(_counts(suite.behaviours, family)))]
        for family in FAMILIES
        if (counts := _counts(missed, family))
    ]
    yield Table([say(f"column-{name}") for name in ("family", "missed", "mistakes")], rows, "lrr")
    yield Heading(say("heading-missed"))
    yield _examples(missed[:LISTED], say)
    yield from the_rest(total - exposed, say, min(len(missed), LISTED))
    yield Heading(say("heading-cover", count=needed))
    yield Paragraph([f"{spell(dice)}  {answer}" for dice, answer in cover.items()])
    yield from the_rest(needed, say, len(cover))
