"""From a solver to a command that runs it."""

import hashlib
import os
import pickle
import shutil
import sys
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from reports.encoding import decode
from reports.words import Problem
from yutnori.languages import language_of
from yutnori.languages.language import Limits
from yutnori.languages.python import package_root
from yutnori.running import process, system
from yutnori.running.process import Stop
from yutnori.running.runs import Failure
from yutnori.running.solvers import Command, Function, Solver, Source
from yutnori.running.workspace import Workspace, map_paths

BUILD_LIMITS = Limits(120.0, 4096)
VERSION_LIMITS = Limits(20.0, 4096)


@dataclass
class Unbuildable(Exception):
    """The solver's own fault, before any input."""

    why: Literal["errors", "limit", "no-main"] | Failure  # A failure is an import's.
    output: str = ""


@dataclass(frozen=True)
class Build:
    argv: tuple[str, ...] = ()
    renames: tuple[tuple[str, str], ...] = ()  # Our names for the user's files, and theirs.
    folder: Path = Path()  # Where a source was built into, or where a function runs.
    main: str = ""
    lenient: bool = False  # The judge's own command refused it.

    def restore(self, output: bytes) -> str:
        text = output.decode("utf-8", "replace").replace("\r\n", "\n")
        for ours, theirs in self.renames:
            text = text.replace(ours, theirs)
        return text


def build(solver: Solver, workspace: Workspace, stop: Stop) -> Build:
    if isinstance(solver, Source):
        try:
            return _source(solver, workspace, stop)
        except Unbuildable as refusal:
            if refusal.why != "errors" or solver.order or solver.sanitized:
                raise
        _ensure_the_compiler_works(solver, stop)
        return _source(solver, workspace, stop)  # The machine's fault may have been a passing one.
    workspace.copy_in(solver.files)
    made = (
        _function(solver, workspace)
        if isinstance(solver, Function)
        else _command(solver, workspace)
    )
    return replace(made, renames=((str(workspace.copies), ""),))


def _ensure_the_compiler_works(solver: Source, stop: Stop) -> None:
    trivial = replace(solver, files={solver.path: solver.language.trivial.encode()})
    with closing(Workspace()) as workspace:
        try:
            _source(trivial, workspace, stop)
        except Unbuildable as refusal:
            detail = " ".join(refusal.output.split())[:300]
            raise Problem("compiler-broken", detail=detail) from None


def _command(solver: Command, workspace: Workspace) -> Build:
    def copied(path: str) -> bool:
        return os.path.isabs(path) and Path(path).name != "" and workspace.mirror(path).exists()

    argv = [map_paths(each, copied, lambda p: str(workspace.mirror(p))) for each in solver.argv]
    if not (found := shutil.which(argv[0])):
        raise Problem("command-missing", command=solver.argv[0])
    return Build((os.path.abspath(found), *argv[1:]))


def _function(solver: Function, workspace: Workspace) -> Build:
    place = workspace.mirror if solver.files else Path
    cwd, order = place(solver.cwd), workspace.root / "order.pickle"
    cwd.mkdir(parents=True, exist_ok=True)
    details: dict[str, object] = {"pickled": solver.pickled, "search": list(solver.search)}
    if not solver.pickled:
        path = place(solver.path)
        root = place(solver.search[0]) if solver.search else package_root(path.parent)
        details = {
            "path": str(path),
            "source": decode(path.read_bytes()),
            "function": solver.function,
            "package": ".".join(path.parent.relative_to(root).parts),
            "search": [str(root), *solver.search[1:]]
            if solver.search
            else [str(path.parent), str(root)],
        }
    order.write_bytes(pickle.dumps(details))
    worker = Path(__file__).with_name("worker.py")
    return Build((sys.executable, "-P", str(worker), str(order)), folder=cwd)


def fill(template: str, solver: Source, **values: object) -> list[str]:
    """One of the language's commands, ready to run."""
    argv: list[str] = []
    for word in template.split():
        word += system.EXE if word == "{out}/program" else ""
        memory = solver.limits.megabytes
        argv += solver.interpreter if word == "{python}" else [word.format(memory=memory, **values)]
    if not template.startswith("{out}"):
        if not (found := shutil.which(argv[0])):
            if solver.python:
                raise Problem("command-missing", command=argv[0])
            install = solver.language.install[system.NAME]
            raise Problem("compiler-missing", command=argv[0], install=install)
        argv[0] = os.path.abspath(found)
    return argv


def tool(
    argv: list[str], cwd: Path, workspace: Workspace, stop: Stop, limits: Limits = BUILD_LIMITS
) -> process.Output:
    env = workspace.environment(workspace.new_folder())
    return process.run(argv, cwd, env, b"", limits, stop, merge=True)


def _source(solver: Source, workspace: Workspace, stop: Stop) -> Build:
    language = solver.language
    if solver.sanitized:
        return compiled(solver, language.sanitized_build, workspace, stop)
    try:
        return compiled(solver, language.build, workspace, stop)
    except Unbuildable as refusal:
        if not language.lenient_build or refusal.why != "errors":
            raise
        made = compiled(solver, language.lenient_build[0], workspace, stop)
        # A compiler older than the judge's refuses the command, not the source.
        return replace(made, lenient=os.path.basename(solver.path) in refusal.output)


def copied(solver: Source, workspace: Workspace) -> Path:
    """The solver's files in the workspace, in UTF-8, and the main one under a name of ours."""
    workspace.copy_in(solver.files)
    for path, content in solver.files.items():
        text = decode(content)
        if path == solver.path or ("\0" not in text and Path(path).suffix != ""):
            language = language_of(path) or solver.language
            workspace.mirror(path).write_bytes(language.prepared(text).encode())
    copy = workspace.mirror(solver.path)
    source = copy.with_name(solver.language.stem(solver.text) + copy.suffix.lower())
    source.write_bytes(copy.read_bytes())
    return source


def compiled(solver: Source, template: str, workspace: Workspace, stop: Stop) -> Build:
    language, source, out = solver.language, copied(solver, workspace), workspace.new_folder()
    ours, theirs = os.fsencode(source.name).decode(), os.path.basename(solver.path)
    names = (str(source), f"{source.parent}/{ours}", f"./{ours}", f".\\{ours}")
    made = Build(
        (), (*((name, ours) for name in names), (str(workspace.copies), ""), (ours, theirs))
    )

    argv = fill(template, solver, source=f"./{source.name}", out=out)
    if language.gcc_flags is not None:
        argv += [*language.gcc_flags, *system.LINK_FLAGS]
    output = tool(argv, source.parent, workspace, stop)
    said = made.restore(output.stdout)
    if output.status or output.breach:
        raise Unbuildable("errors" if output.breach in (None, "output") else "limit", said)
    if (main := language.main(out, source)) is None:
        raise Unbuildable("no-main")
    argv = fill(language.run, solver, source=source, out=out, main=main)
    return replace(made, argv=tuple(argv), folder=out, main=main)


def toolchain(solver: Solver, workspace: Workspace, stop: Stop) -> str:
    """The version of whatever compiles or interprets this solver on this machine."""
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
        raise Problem("command-missing", command=solver.argv[0])
    output = tool(argv, workspace.new_folder(), workspace, stop, VERSION_LIMITS)
    failed = output.status or output.breach
    lines = [] if failed else output.stdout.decode("utf-8", "replace").splitlines()
    return " ".join([*lines[:3], digest]).strip()
