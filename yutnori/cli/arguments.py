"""The command line's grammar, in the reader's language.

argparse words its errors in English only, so values and what is required are checked here.
"""

import argparse
import os
import re
import sys
from collections.abc import Sequence
from dataclasses import fields
from itertools import pairwise
from typing import Any

from texts.problems import Problem
from texts.words import LANGUAGES, Words
from yutnori import system
from yutnori.checking.options import Options, flag_of
from yutnori.version import __version__

COMMANDS = "check", "fix", "grade", "solve", "report", "mistakes", "suite", "prove"
REQUIRED = {
    "action": "COMMAND",
    "file": "FILE",
    "submissions": "PATH",
    "run": "RUN.json",
    "--into": "--into",
}


class _Checked(argparse.Action):
    """Takes one value: a number if `const` is a type, or else one of those that it lists."""

    def __call__(self, _: Any, given: Any, value: Any, flag: str | None = None) -> None:
        about = {"what": str(flag), "value": repr(value)}
        if not callable(self.const) and value not in self.const:
            raise Problem("usage-choice", **about, all=", ".join(self.const))
        try:
            setattr(given, self.dest, self.const(value) if callable(self.const) else value)
        except ValueError:
            raise Problem("usage-number", **about) from None


def language(argv: Sequence[str]) -> str:
    """Return the language from --lang, or else from the locale.

    It is needed before parsing, for help and errors.
    """
    asked = re.findall(r"\0--lang[=\0](en|ko)(?=\0)", "\0".join(["", *argv, ""]))
    if asked:
        return str(asked[-1])
    settings = [os.getenv(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG")]
    setting = next(filter(None, settings), "") or system.language()
    return "ko" if re.match(r"ko\b|ko_|korean", setting, re.I) else "en"


def _join_dice(argv: Sequence[str]) -> list[str]:
    """Let `--dice` and `--prefix` take their dice without quotes, as `solve` does."""
    joined: list[str] = []
    for word in argv:
        if word.isdigit() and joined[-2:-1] in (["--dice"], ["--prefix"]):
            joined[-1] += f" {word}"
        else:
            joined.append(word)
    return joined


def _parser(say: Words) -> argparse.ArgumentParser:
    def option(parser: Any, name: str, metavar: str | None = None, **details: Any) -> None:
        if metavar:
            details["metavar"] = metavar
        if check := details.pop("type", None) or details.pop("choices", None):
            details |= {"action": _Checked, "const": check}
        if name in REQUIRED and not name.startswith("-"):
            details["nargs"] = "?"
        help_id = f"help-{name.lstrip('-')}"
        if parser.prog.endswith("grade") and name in ("--examples", "--seed", "--budget"):
            help_id = f"help-grade-{name.lstrip('-')}"  # Its defaults are its own.
        parser.add_argument(name, help=say(help_id), **details)

    def common(parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
        parser.add_argument("-h", "--help", action="help", help=say("help-help"))
        option(parser, "--lang", "{en,ko}", choices=LANGUAGES)
        return parser

    # An abbreviation that works today would break when an option is added.
    plain: dict[str, Any] = {"add_help": False, "allow_abbrev": False, "exit_on_error": False}
    top = common(argparse.ArgumentParser("yutnori", description=say("help-yutnori"), **plain))
    commands = top.add_subparsers(dest="action", metavar="COMMAND")

    def command(name: str) -> argparse.ArgumentParser:
        text = say(f"help-command-{name}")
        return common(commands.add_parser(name, help=text, description=text, **plain))

    top.add_argument(
        "--version", action="version", version=f"yutnori {__version__}", help=say("help-version")
    )
    check, fix, grade, solve, report, _, suite, prove = map(command, COMMANDS)
    option(solve, "faces", "DICE", nargs="*")
    option(solve, "--play", action="store_true")
    option(fix, "file", "FILE")
    option(fix, "--save", "PATH")
    option(fix, "--with", "COMMAND", dest="proposer")
    for parser in check, fix:
        option(parser, "--prompt", "FILE")
    option(grade, "submissions", "PATH")
    option(grade, "--into", "DIR")
    option(grade, "--layout", "NAME")
    for parser in check, prove:
        option(parser, "solvers", "SOLVER", nargs="*")
        option(parser, "--command", "CMD", action="append", default=[])
    lacking = {"explain": (fix, grade), "dice": (fix,), "only_cases": (fix,)}
    for parser in check, fix, grade, prove:
        for field in fields(Options):
            if parser not in lacking.get(field.name, ()):
                option(parser, flag_of(field), dest=field.name, **field.metadata["flag"])
    option(report, "run", "RUN.json")
    for parser in check, fix, grade, prove, report:
        option(parser, "--output", "FILE", action="append", default=[])
    for parser in check, fix, prove, report:
        option(parser, "--verbose", action="store_true")
    option(suite, "--size", "N", type=int)
    option(suite, "--grade", "PATH")
    option(suite, "--export", "DIR")
    option(prove, "--prefix", "DICE")
    option(prove, "--state", "DIR")
    option(prove, "--scheduler", "ADDRESS")
    return top


def parse(argv: Sequence[str], say: Words) -> argparse.Namespace:
    top = _parser(say)
    argv = [
        f"./{word}" if re.match(r"-.*\.", word) and os.path.isfile(word) else word for word in argv
    ]
    argv = _join_dice(argv)
    if not argv:
        top.print_help(sys.stderr)
    try:
        options, rest = top.parse_known_args(argv)
    except argparse.ArgumentError as error:
        if error.argument_name != "COMMAND":
            raise Problem("usage-value", what=str(error.argument_name)) from None
        words = (word for before, word in pairwise(["", *argv]) if before != "--lang")
        given = next((word for word in words if not word.startswith("--")), "")
        raise Problem(
            "usage-choice", what="COMMAND", value=repr(given), all=", ".join(COMMANDS)
        ) from None
    for name, shown in REQUIRED.items():
        if getattr(options, name.lstrip("-"), "") is None:
            raise Problem("usage-required", what=shown)
    # argparse takes a list of positionals only in one piece; users put options between them.
    listed = getattr(options, "solvers", getattr(options, "faces", None))
    if rest and (listed is None or any(word.startswith("-") for word in rest)):
        raise Problem("usage-unknown", what=" ".join(rest))
    if listed is not None:
        listed += rest
    return options
