"""A check's options, declared once. The command line and the Python API are made from these."""

import math
import os
from collections.abc import Callable, Sequence
from dataclasses import Field, dataclass, field, fields
from numbers import Integral, Real
from typing import Any

from oracle.dice import Dice, spell
from texts.problems import Problem
from yutnori.cases.files import MOST_CASES
from yutnori.cases.text import checked

StrPath = str | os.PathLike[str]
Named = StrPath | Callable[[list[int]], object]  # A solver, as a user names it.
Cases = StrPath | Sequence[StrPath | Sequence[int]]
EXAMPLES = 100  # As in Hypothesis.


@dataclass(frozen=True)
class CommandLine:
    """A solver named by --command."""

    text: str


def _whole(low: int, high: int) -> Callable[[str, Any], int]:
    def read(option: str, value: Any) -> int:
        if not (isinstance(value, Integral) and low <= int(value) <= high):
            raise Problem("option-range", option=option, value=repr(value), low=low, high=high)
        return int(value)

    return read


def _seconds(option: str, value: Any) -> float:
    if not (isinstance(value, Real) and 0 < float(value) < math.inf):
        raise Problem("option-seconds", value=repr(value))
    return float(value)


def _budget(option: str, value: Any) -> float:
    if not (isinstance(value, Real) and 0 <= float(value) < math.inf):
        raise Problem("option-budget", value=repr(value))
    return float(value)


def _cases(option: str, value: Any) -> tuple[StrPath | Dice, ...]:
    def read(case: Any) -> StrPath | Dice:
        if isinstance(case, str) and not os.path.exists(case) and case.replace(" ", "").isdigit():
            return checked(case)
        if isinstance(case, str | os.PathLike):
            return case
        if not hasattr(case, "__iter__"):
            raise Problem("not-a-path", value=repr(value)[:60])
        return checked(case)

    several = hasattr(value, "__iter__") and not isinstance(value, str | os.PathLike)
    return tuple(map(read, value if several else [value]))


def _option(default: Any, read: Callable[[str, Any], Any], **flag: Any) -> Any:
    """Declare an option. `read` validates a given value, and `flag` is passed to argparse."""
    return field(default=default, metadata={"read": read, "flag": flag})


def _switch() -> Any:
    return _option(False, lambda _, value: bool(value), action="store_true")


def flag_of(option: Field[Any]) -> str:
    """Return an option's name on the command line, where a switch that is on gets turned off."""
    return ("--no-" if option.default is True else "--") + option.name.replace("_", "-")


def _as_typed(value: object) -> str:
    if isinstance(value, tuple):
        return spell(value)
    return f"{value:g}" if isinstance(value, float) else str(value)


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options of a check. Passing None to `read` selects an option's default."""

    examples: int = _option(EXAMPLES, _whole(0, MOST_CASES), metavar="N", type=int)
    dice: Dice | None = _option(None, lambda _, value: checked(value), metavar="DICE")
    seed: int | None = _option(None, _whole(-(2**63), 2**63 - 1), metavar="N", type=int)
    jobs: int | None = _option(None, _whole(1, 1024), metavar="N", type=int)
    cases: tuple[StrPath | Dice, ...] = _option((), _cases, metavar="PATH", action="append")
    only_cases: bool = _switch()
    budget: float = _option(0.0, _budget, metavar="SECONDS", type=float)
    time_limit: float | None = _option(None, _seconds, metavar="SECONDS", type=float)
    memory_limit: int | None = _option(None, _whole(1, 1_000_000), metavar="MB", type=int)
    python: str | None = _option(None, lambda _, value: os.fspath(value), metavar="CMD")
    batch: bool = _switch()
    unconfined: bool = _switch()
    explain: bool = _option(True, lambda _, value: bool(value), action="store_false")

    def flags(self) -> list[str]:
        """Return the options as command-line arguments.

        The budget has a different default on the command line, so it is always included.
        """
        words = []
        for option in fields(self):
            flag, value = flag_of(option), getattr(self, option.name)
            if value == option.default and option.name != "budget":
                continue
            if isinstance(value, bool):
                words.append(flag)
            elif option.name == "cases":
                words += [word for case in value for word in (flag, _as_typed(case))]
            else:
                words += [flag, _as_typed(value)]
        return words

    @classmethod
    def read(cls, given: dict[str, Any]) -> "Options":
        """Validate and return the options that a user gave. Other names in `given` are ignored."""
        values = {}
        for option in fields(cls):
            if given.get(option.name) is not None:
                read = option.metadata["read"]
                values[option.name] = read(option.name.replace("_", "-"), given[option.name])
        options = cls(**values)
        if options.only_cases and not options.cases:
            raise Problem("usage-required", what="--cases")
        return options
