"""Run a compiler or another tool, in the solver's sandbox if it has one."""

import os
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, closing
from pathlib import Path

from yutnori.languages.language import Limits
from yutnori.running import process
from yutnori.running.process import OUTPUT_LIMIT, Stop
from yutnori.running.protection import protection
from yutnori.running.solvers import Function, Solver, wants_a_sandbox
from yutnori.running.workspace import Workspace
from yutnori.sandbox.entrance import OUR_FOLDERS, Access, Sandbox, withdraw_writing


class _BuildLimits(Limits):
    @property
    def clock(self) -> float:
        return 20.0  # A compiler has nothing to wait for, so one that sleeps this long is stuck.


BUILD_LIMITS = _BuildLimits(120.0, 4096)


def access(solver: Solver, readable: Iterable[Path], writable: Path) -> Access | None:
    """Return what the solver may access in the sandbox, or None if it runs unconfined."""
    if not (wants_a_sandbox(solver) and protection()):
        return None
    if isinstance(solver, Function) and not solver.proposed:
        return Access(writable, None)
    readable = tuple(readable)
    # Another interpreter may have a yutnori of its own.
    copies = (
        folder.resolve() / "yutnori" for folder in readable if folder.name.endswith("-packages")
    )
    return Access(writable, readable, (*OUR_FOLDERS, *filter(os.path.isdir, copies)))


def tool(
    argv: list[str],
    cwd: Path,
    workspace: Workspace,
    stop: Stop,
    limits: Limits = BUILD_LIMITS,
    allowed: Access | None = None,
    variables: Mapping[str, str] | None = None,
) -> process.Output:
    """Run a tool, such as a compiler. Of very long output, keep the beginning and the end."""
    env = workspace.environment(workspace.new_folder(), allowed)
    env.update(variables or {})
    with ExitStack() as stack:
        if allowed:
            stack.callback(withdraw_writing, allowed.writable)
        sandbox = stack.enter_context(closing(Sandbox(allowed))) if allowed else None
        return process.run(
            argv, cwd, env, b"", limits, stop, merge=True, clip=OUTPUT_LIMIT // 2, sandbox=sandbox
        )
