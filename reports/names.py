"""What squares, pieces and mistakes are called."""

from functools import reduce
from string import ascii_lowercase

from oracle.board import FINISH, START, TWIN, Square, number
from oracle.mistakes import Mistake
from texts.words import Message, Param, Words, entry, message


def square(name: Square, form: str = "square") -> Message:
    """Return a square's name for a sentence, or for a table if `form` is "cell"."""
    name, _, lane = name.partition("@")
    side = name.partition("-")[0] if name in (START, FINISH, *TWIN) else "only"
    plain = message(f"{form}-{side}", number=number(name))
    return message("square-in-lane", square=plain, lane=_lane(lane)) if lane else plain


def _lane(name: str) -> Message:
    return message("lane-ring") if name == "ring" else message("lane", number=number(name))


def piece(which: int) -> str:
    return chr(ord("A") + which - 1)


def mistake(made: Mistake) -> Message:
    id = f"mistake-{made.name}"
    said = entry(id)
    values: list[Param] = []
    for key, parameter in zip(ascii_lowercase, made.params, strict=False):
        if isinstance(parameter, int):
            values.append(parameter)
        elif key in said.get("lanes", ""):
            values.append(_lane(parameter))
        else:
            values.append(square(parameter))
    if "{all}" in said["en"]:
        return message(id, all=reduce(lambda a, b: message("list", a=a, b=b), values))
    return Message(id, dict(zip("abc", values, strict=False)))


def of_your_program(made: Mistake, say: Words) -> str:
    return say("your-program", mistake=mistake(made))


def of_a_program(made: Mistake, say: Words) -> str:
    return say("the-program", mistake=mistake(made))


def rule(made: Mistake) -> Message:
    """Return the rule that a mistake breaks."""
    return message("look-" + entry(mistake(made).id)["look"])
