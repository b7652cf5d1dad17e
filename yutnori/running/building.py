"""Build a solver into a command that runs it."""

import hashlib
import os
import pickle
import shutil
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from texts.encoding import decode
from yutnori.languages import sources
from yutnori.languages.language import Limits
from yutnori.languages.python import PYTHON, package_root
from yutnori.running import machine, toolchains
from yutnori.running.builds import Build, Unbuildable
from yutnori.running.compiling import build_source, build_trivial, fill
from yutnori.running.machine import MachineFault
from yutnori.running.process import Stop
from yutnori.running.solvers import Command, Function, Solver, Source
from yutnori.running.tools import tool
from yutnori.running.workspace import Workspace, map_paths

VERSION_LIMITS = Limits(20.0, 4096)


def build(solver: Solver, workspace: Workspace, stop: Stop) -> Build:
    machine.ensure_room(workspace.root)
    if isinstance(solver, Source):
        try:
            return build_source(solver, workspace, stop)
        except Unbuildable as refusal:
            if refusal.why == "no-main" or solver.order or solver.sanitized:
                raise
        with closing(Workspace()) as elsewhere:
            build_trivial(solver, elsewhere, stop)
        return build_source(solver, workspace, stop)  # The machine's fault may have been temporary.
    workspace.copy_in(solver.files)
    if isinstance(solver, Function):
        made = _function(solver, workspace)
    else:
        made = _command(solver, workspace)
    return replace(made, renames=((str(workspace.copies), ""),))


def _command(solver: Command, workspace: Workspace) -> Build:
    def copied(path: str) -> bool:
        return os.path.isabs(path) and Path(path).name != "" and workspace.mirror(path).exists()

    argv = [map_paths(word, copied, lambda p: str(workspace.mirror(p))) for word in solver.argv]
    if not (found := shutil.which(argv[0])):
        raise MachineFault("command-missing", command=solver.argv[0])
    program, readable = os.path.abspath(found), [workspace.root]
    if solver.is_executable:
        with open(program, "rb") as file:
            interpreter = toolchains.interpreter_of(file.read(256))
        readable += map(Path, sources.gather([Path(program)]) if interpreter else [program])
        readable += interpreter.folders if interpreter else ()
    return Build((program, *argv[1:]), readable=tuple(readable))


def _function(solver: Function, workspace: Workspace) -> Build:
    place = workspace.mirror if solver.files else Path
    cwd, order = place(solver.cwd), workspace.root / "order.pickle"
    cwd.mkdir(parents=True, exist_ok=True)
    details: dict[str, object] = {"pickled": solver.pickled, "search": list(solver.search)}
    if not solver.pickled:
        path = place(solver.path)
        root = place(solver.search[0]) if solver.search else package_root(path.parent)
        search = [str(root), *solver.search[1:]] if solver.search else [str(path.parent), str(root)]
        details = {
            "path": str(path),
            "source": decode(path.read_bytes()),
            "function": solver.function,
            "package": ".".join(path.parent.relative_to(root).parts),
            "search": search,
        }
    order.write_bytes(pickle.dumps(details))
    # A confined function cannot read our package.
    worker = shutil.copy(Path(__file__).with_name("worker.py"), workspace.root)
    python = toolchains.located(sys.executable, PYTHON.locate) if solver.proposed else None
    argv = sys.executable, "-P", str(worker), str(order)
    return Build(argv, folder=cwd, readable=python.folders if python else ())


def toolchain(solver: Solver, workspace: Workspace, stop: Stop) -> str:
    """Return the version of whatever compiles or interprets this solver on this machine."""
    if isinstance(solver, Function):
        return f"{sys.implementation.name} {sys.version.split()[0]}"
    digest = ""
    if isinstance(solver, Source):
        argv = fill(solver.language.version, solver)
    elif solver.argv[0] in solver.files:
        return ""
    elif found := shutil.which(solver.argv[0]):
        argv = [os.path.abspath(found), "--version"]
        # The hash is for a tool that tells no version, the version for one behind a wrapper.
        digest = hashlib.sha256(Path(found).read_bytes()).hexdigest()[:16]
    else:
        raise MachineFault("command-missing", command=solver.argv[0])
    output = tool(argv, workspace.new_folder(), workspace, stop, VERSION_LIMITS)
    failed = output.status or output.breach
    lines = [] if failed else output.stdout.decode("utf-8", "replace").splitlines()
    return " ".join([*lines[:3], digest]).strip()
