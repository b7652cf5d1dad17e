"""What an instrumented copy is told to log, and the log that it leaves.

The *order* has a byte for each of 4,096 sites: OFF or ON. Then come the log's size as a power of
two, and whether the program ends when the log is full.

The *log* has 32 bits for each event: its value times 4,096, plus its site. What is no integer, or
is too large, is logged as NO_NUMBER.
"""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oracle.jit import compiled
from yutnori.explaining.tracing.sites import Role, Site

MOST_SITES = 4096  # A site's number has 12 of an event's 32 bits.
NO_NUMBER = -500_000  # Near the least value that the other 20 bits hold.
OFF, ON = 0, 1
# Sizes of a log, as powers of two.
SHORT = 18  # For a survey of every site.
LONG = 23  # For a whole search. It has 32 MB.
Values = NDArray[np.int32]
Marks = NDArray[np.bool_]


def order(states: Mapping[int, int], size: int, ends: bool) -> bytes:
    return bytes([*(states.get(site, OFF) for site in range(MOST_SITES)), size, ends])


UNTRACED = order({}, 0, False)  # The copy logs nothing, and runs to its answer.


class Events(NamedTuple):
    site: Values
    value: Values

    @staticmethod
    def read(log: bytes) -> "Events":
        events = np.frombuffer(log, np.int32, len(log) // 4)
        return Events(events & MOST_SITES - 1, events >> 12)

    def at(self, sites: Collection[int]) -> Marks:
        chosen = np.zeros(MOST_SITES, bool)
        chosen[list(sites)] = True
        return chosen[self.site]

    def operands(self, sites: list[Site]) -> Values:
        """Return, for each event that is a sum, the value that was added on the right."""
        signs = [(site.role is Role.OPERAND) - (site.role is Role.UNDONE) for site in sites]
        return _paired(self.site, self.value, np.array(signs, np.int32))


@compiled
def _paired(site: Values, value: Values, sign: Values) -> Values:
    """Pair each sum with its right operand, using a stack.

    A recursive call may begin a sum again before the outer one is done.
    """
    right, waiting, count = np.zeros_like(value), np.zeros(1024, np.int32), 0
    for event in range(len(site)):
        if sign[site[event]]:
            waiting[count % 1024] = sign[site[event]] * value[event]
            count += 1
        elif site[event] and sign[site[event] - 1]:
            count -= 1
            right[event] = waiting[count % 1024]
    return right
