"""Messages: an id with parameters, put into words only when someone reads it."""

import string
import tomllib
import unicodedata
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

LANGUAGES = ("en", "ko")


@dataclass(frozen=True)
class Message:
    id: str
    params: "dict[str, Param]" = field(default_factory=dict)


Param = str | int | float | Message


def message(id: str, /, **params: Param) -> Message:
    return Message(id, params)


class MissingWords(Exception):
    """Our catalogue lacks a message."""

    def __init__(self, id: str) -> None:
        self.id = id
        super().__init__(id)


@cache
def catalogue(name: str) -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("messages").joinpath(name).read_text("utf-8"))


# In the order of need, so that `yutnori solve` reads as few as it can.
CATALOGUES = ("commands.toml", "findings.toml", "errors.toml", "mistakes.toml", "prompts.toml")


def entry(id: str) -> dict[str, str]:
    for name in CATALOGUES:
        if id in catalogue(name):
            return catalogue(name)[id]
    raise MissingWords(id)


def visible(text: str) -> str:
    """Return one line, with characters that could control a terminal or reorder text escaped."""
    if text.isprintable():
        return text
    steering = ("Cc", "Cf", "Cs", "Zl", "Zp")
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) in steering else c for c in text)


@dataclass(frozen=True)
class Words(string.Formatter):
    """Formats messages in one language. In a template, `{count:s}` is the plural's "s"."""

    lang: str

    def __call__(self, id: str, /, **params: Param) -> str:
        return self.vformat(entry(id)[self.lang], (), params)

    def of(self, said: Message) -> str:
        return self(said.id, **said.params)

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, Message):
            return self.of(value)
        if isinstance(value, str):
            return visible(value)
        if format_spec == "s":
            return "" if value == 1 else "s"
        return format(value, format_spec or ("g" if isinstance(value, float) else ","))
