"""Errors that are no verdict on a solver: the user's, the machine's and our own."""

import errno
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from texts.words import Message, Param, Words, catalogue, message


class Problem(ValueError):
    """A usage error, or a failure of the harness. It is never a verdict on a solver."""

    def __init__(self, id: str, /, **params: Param) -> None:
        self.message = Message(id, params)
        super().__init__(id)

    def __str__(self) -> str:
        return Words("en").of(self.message)


def our_fault(error: Exception) -> Message:
    """Return the message for an error in yutnori itself, with the place where it was raised."""
    place = traceback.extract_tb(error.__traceback__)[-1]
    what = f"{type(error).__name__}: {error}"[:200]
    return message("our-fault", detail=f"{what}, at {Path(place.filename).name}:{place.lineno}")


def why_stopped(error: Exception) -> Message:
    """Return a Problem's own message. Any other error is our fault."""
    return error.message if isinstance(error, Problem) else our_fault(error)


def reason(error: OSError) -> Param:
    """Return the reason for an OSError, in the reader's language if the cause is a common one."""
    name = errno.errorcode.get(error.errno or 0, "")
    id = f"os-{name.lower()}"
    return message(id) if id in catalogue("errors.toml") else error.strerror or str(error)


@contextmanager
def os_errors_as(id: str, /, **params: Param) -> Iterator[None]:
    """Turn an OSError into this Problem, with the system's `reason` among its parameters."""
    try:
        yield
    except OSError as error:
        raise Problem(id, **params, reason=reason(error)) from None
