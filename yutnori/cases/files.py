"""Read and write case files and folders."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from oracle.dice import Dice, spell
from texts.encoding import decode
from texts.problems import Problem, os_errors_as, reason
from texts.words import Message, message
from yutnori.cases.text import Case, read_answer, read_cases

MOST_CASES = 1_000_000  # A tenth of all inputs. For more, there is `prove`.
MOST_BYTES = 64 << 20  # Room for so many cases with their answers.
ANSWER_SUFFIXES = (".out", ".ans")
_TEN_DIGITS = re.compile(r"(?:^|\r)(?:[^\d\r\n#/]*+\d){10}", re.M)


def read_stream(stream: BinaryIO, source: str) -> str:
    data = stream.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise Problem("file-too-large", path=source, limit=MOST_BYTES >> 20)
    if "\0" in (text := decode(data)):
        raise Problem("not-text", path=source)
    return text


def _text(path: Path) -> str:
    with path.open("rb") as file:
        return read_stream(file, str(path))


def _file(path: Path, room: int, warnings: list[Message]) -> list[Case]:
    text = _text(path)
    # Counting is many times faster than reading.
    if len(text) > 11 * room and next(islice(_TEN_DIGITS.finditer(text), room, None), None):
        raise Problem("too-many-cases", path=str(path), limit=MOST_CASES)
    cases = read_cases(text, str(path), warnings)
    if not cases:
        raise Problem("no-cases", path=str(path))
    return cases


def files_in(folder: Path) -> list[Path]:
    """Return all files under a folder, except those that editors and archivers hide there."""
    found = []
    for parent, folders, names in os.walk(folder, onerror=_raise):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        found += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted(found)


def _raise(error: OSError) -> None:
    raise error


def _folder(folder: Path, warnings: list[Message]) -> Iterator[tuple[Path, Case]]:
    files = files_in(folder)
    inputs = {path.with_suffix(""): path for path in files if path.suffix.lower() == ".in"}
    if not inputs:
        raise Problem("no-cases-in-folder", path=str(folder))
    if len(inputs) > MOST_CASES:
        raise Problem("too-many-cases", path=str(folder), limit=MOST_CASES)
    cases, room = {}, MOST_CASES
    for path in inputs.values():
        cases[path] = _file(path, room, warnings)
        room -= len(cases[path])
        yield from ((path, case) for case in cases[path])
    for path in files:
        if path.suffix.lower() in ANSWER_SUFFIXES:
            partner = cases.get(inputs.get(path.with_suffix(""), path), [])
            if len(partner) != 1:
                raise Problem("answer-without-input", path=str(path), count=len(partner))
            yield path, Case(partner[0].dice, read_answer(_text(path), str(path)), 1)
        elif path not in cases:
            warnings.append(message("skipped-file", path=str(path)))


def wrong_case(case: Case, source: str, expected: int) -> Message:
    where = {"path": source, "line": str(case.line), "dice": spell(case.dice)}
    return message("wrong-case", answer=str(case.answer), expected=expected, **where)


def load(path: Path, expected: Callable[[Dice], int], warnings: list[Message]) -> list[Dice]:
    """Return the inputs in a file or folder. A wrong answer there only causes a warning."""
    inputs: dict[Dice, None] = {}
    try:
        located = (
            _folder(path, warnings)
            if path.is_dir()
            else ((path, case) for case in _file(path, MOST_CASES, warnings))
        )
        for file, case in located:
            inputs[case.dice] = None
            if case.answer is not None and case.answer != (right := expected(case.dice)):
                warnings.append(wrong_case(case, str(file), right))
    except OSError as error:
        name = str(error.filename or path)
        raise Problem("cannot-read", path=name, reason=reason(error)) from None
    return list(inputs)


def export(cases: Mapping[Dice, int], folder: Path, name: str = "suite") -> None:
    """Write NAME.in and NAME.out pairs. Write nothing if a file exists with other content."""
    files = {}
    for number, (dice, answer) in enumerate(cases.items(), 1):
        files[folder / f"{name}-{number:03}.in"] = f"{spell(dice)}\n".encode()
        files[folder / f"{name}-{number:03}.out"] = f"{answer}\n".encode()
    with os_errors_as("cannot-write", path=str(folder)):
        new = [path for path in files if not (path.exists() or path.is_symlink())]
        for path in sorted(files.keys() - new):
            if not path.is_file() or path.read_bytes() != files[path]:
                raise Problem("would-overwrite", path=str(path))
        folder.mkdir(parents=True, exist_ok=True)
        for path in new:
            with path.open("xb") as file:
                file.write(files[path])
