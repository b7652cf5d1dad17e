"""The built-in solvers, unchanged, each under the Python with a JIT that runs it fastest.

    yutnori prove tools/relay.py:graph --time-limit 60 --state proofs

`--batch` would start the interpreter again for each chunk, and GraalPy takes ten seconds to warm
up. A function's process lasts for the whole proof, and so does the interpreter that it starts.
"""

from collections.abc import Sequence
from functools import cache
from subprocess import PIPE, Popen


@cache
def _started(interpreter: str, path: str) -> Popen[str]:
    return Popen([interpreter, "tools/batch.py", path], stdin=PIPE, stdout=PIPE, text=True)


def _ask(interpreter: str, path: str, dice: Sequence[int]) -> int:
    process = _started(interpreter, path)
    assert process.stdin and process.stdout
    print(*dice, file=process.stdin, flush=True)
    return int(process.stdout.readline())


def graph(dice: Sequence[int]) -> int:
    return _ask("graalpy", "solvers/graph.py", dice)


def lanes(dice: Sequence[int]) -> int:
    return _ask("graalpy", "solvers/lanes.py", dice)


def transitions(dice: Sequence[int]) -> int:
    return _ask("pypy3", "solvers/transitions.py", dice)
