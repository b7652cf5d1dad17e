"""One square is taken for another, most often for the one with the same number."""

from oracle.board import NUMBERED, SQUARES, TWIN, near
from oracle.mistakes.changes import landing_on, leaving_as
from oracle.mistakes.mistake import Family

mistake = Family("twins", "move")
PAIRS = [(a, b) for a in NUMBERED for b in SQUARES if a != b and (b in near(a) or a in TWIN)]

mistake("leaves-as-twin", known=TWIN.items())(leaving_as)
mistake("lands-on-twin", known=TWIN.items())(landing_on)
mistake("lands-on", rare=PAIRS)(landing_on)
mistake("leaves-as", rare=PAIRS)(leaving_as)
