"""Answer one line of dice after another with a file's `solve`. `relay.py` starts this."""

import __future__

import functools
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any


def cache(function: Callable[..., Any]) -> Callable[..., Any]:
    """Stand in for `functools.cache`, with which `graph` takes over twice as long under GraalPy."""
    results: dict[tuple[Any, ...], Any] = {}

    def cached(*arguments: Any) -> Any:
        result = results.get(arguments)
        if result is None:
            result = results[arguments] = function(*arguments)
        return result

    return cached


def main(path: str) -> None:
    vars(functools)["cache"] = cache
    # PyPy implements an older Python, which cannot evaluate the solver's annotations.
    code = compile(Path(path).read_bytes(), path, "exec", __future__.annotations.compiler_flag)
    names: dict[str, Any] = {"__name__": "solver"}
    exec(code, names)
    for line in sys.stdin:
        print(names["solve"]([int(die) for die in line.split()]), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
