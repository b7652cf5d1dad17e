"""What squares, pieces and mistakes are called."""

from oracle.board import FINISH, START, TWIN, Square, number
from reports.words import Message, entry, message


def square(name: Square, form: str = "square") -> Message:
    """A square in a sentence, or with the form "cell" in a table."""
    side = name.partition("-")[0] if name in (START, FINISH, *TWIN) else "only"
    return message(f"{form}-{side}", number=number(name))


def piece(which: int) -> str:
    return chr(ord("A") + which - 1)


def mistake(id: str) -> Message:
    kind, *params = id.split(":")
    values = (int(each) if each.isdigit() else square(each) for each in params)
    return Message(f"mistake-{kind}", dict(zip("abc", values, strict=False)))


def look_for(id: str) -> Message:
    return message("look-" + entry(mistake(id).id)["look"])


def sentence(clause: str) -> str:
    return f"{clause[:1].upper()}{clause[1:]}."
