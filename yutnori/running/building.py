"""Build a solver into a command that runs it."""

import hashlib
import os
import pickle
import re
import shutil
import sys
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from reports.encoding import decode
from yutnori.languages import language_of, sources
from yutnori.languages.language import Limits
from yutnori.languages.python import PYTHON, package_root
from yutnori.running import build_cache, machine, process, system, toolchains
from yutnori.running.access import OUR_FOLDERS, Access
from yutnori.running.machine import MachineFault
from yutnori.running.process import OUTPUT_LIMIT, Stop
from yutnori.running.protection import protection
from yutnori.running.runs import Failure
from yutnori.running.solvers import Command, Function, Solver, Source, wants_a_sandbox
from yutnori.running.workspace import Workspace, empty, map_paths


class _BuildLimits(Limits):
    @property
    def clock(self) -> float:
        return 20.0  # A compiler has nothing to wait for, so one that sleeps this long is stuck.


BUILD_LIMITS = _BuildLimits(120.0, 4096)
VERSION_LIMITS = Limits(20.0, 4096)
_NO_ROOM = re.compile(rb"(?i)no space left on device|disk quota exceeded|not enough space on the")


@dataclass
class Unbuildable(Exception):
    """The solver could not be built or imported, through its own fault."""

    why: Literal["errors", "limit", "no-main"] | Failure  # A Failure comes from an import.
    output: str = ""


@dataclass(frozen=True)
class Build:
    argv: tuple[str, ...] = ()
    renames: tuple[tuple[str, str], ...] = ()  # Our names for the user's files, and theirs.
    folder: Path = Path()  # Where a source was built into, or where a function runs.
    main: str = ""
    lenient: bool = False  # The judge's own command refused it.
    readable: tuple[Path, ...] = ()  # Its toolchain and its own files.

    def restore(self, output: bytes) -> str:
        text = output.decode("utf-8", "replace").replace("\r\n", "\n")
        for ours, theirs in self.renames:
            text = text.replace(ours, theirs)
        return text


def access(solver: Solver, readable: Iterable[Path], writable: Path) -> Access | None:
    """Return what the solver may access in the sandbox, or None if it runs unconfined."""
    if not (wants_a_sandbox(solver) and protection()):
        return None
    if isinstance(solver, Function) and not solver.proposed:
        return Access(writable, None)
    readable = tuple(readable)
    # Another interpreter may have a yutnori of its own.
    copies = (each.resolve() / "yutnori" for each in readable if each.name.endswith("-packages"))
    return Access(writable, readable, (*OUR_FOLDERS, *filter(os.path.isdir, copies)))


def build(solver: Solver, workspace: Workspace, stop: Stop) -> Build:
    machine.ensure_room(workspace.root)
    if isinstance(solver, Source):
        try:
            return _source(solver, workspace, stop)
        except Unbuildable as refusal:
            if refusal.why == "no-main" or solver.order or solver.sanitized:
                raise
        with closing(Workspace()) as elsewhere:
            build_trivial(solver, elsewhere, stop)
        return _source(solver, workspace, stop)  # The machine's fault may have been temporary.
    workspace.copy_in(solver.files)
    made = (
        _function(solver, workspace)
        if isinstance(solver, Function)
        else _command(solver, workspace)
    )
    return replace(made, renames=((str(workspace.copies), ""),))


def _trivial(solver: Source) -> Source:
    return replace(solver, files={solver.path: solver.language.trivial.encode()})


def build_trivial(solver: Source, workspace: Workspace, stop: Stop) -> Build:
    """Build the language's trivial program as the solver is built. A failure is the machine's."""
    try:
        return _source(_trivial(solver), workspace, stop)
    except Unbuildable as refusal:
        if not refusal.output.strip():
            raise MachineFault("compiler-stuck") from None
        raise MachineFault("compiler-broken", detail=one_line(refusal.output)) from None


def one_line(output: str) -> str:
    return " ".join(output.split())[:300]


def _command(solver: Command, workspace: Workspace) -> Build:
    def copied(path: str) -> bool:
        return os.path.isabs(path) and Path(path).name != "" and workspace.mirror(path).exists()

    argv = [map_paths(each, copied, lambda p: str(workspace.mirror(p))) for each in solver.argv]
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
    # A confined function cannot read our package.
    worker = shutil.copy(Path(__file__).with_name("worker.py"), workspace.root)
    python = toolchains.located(sys.executable, PYTHON.locate) if solver.proposed else None
    argv = sys.executable, "-P", str(worker), str(order)
    return Build(argv, folder=cwd, readable=python.folders if python else ())


def _tool(name: str, solver: Source) -> toolchains.Tool:
    if found := toolchains.located(name, solver.language.locate):
        return found
    if solver.python:
        raise MachineFault("command-missing", command=name)
    raise MachineFault(
        "compiler-missing", command=name, install=solver.language.install[system.NAME]
    )


def fill(template: str, solver: Source, **values: object) -> list[str]:
    """Fill in one of the language's command templates, and return its arguments."""
    argv: list[str] = []
    for word in template.split():
        word += system.EXE if word == "{out}/program" else ""
        memory = solver.limits.megabytes
        argv += solver.interpreter if word == "{python}" else [word.format(memory=memory, **values)]
    if not template.startswith("{out}"):
        argv[0] = _tool(argv[0], solver).program
    return argv


def installed(solver: Source) -> tuple[Path, ...]:
    """Return the files and folders of the tools that build and run the solver."""
    commands = (solver.language.build, solver.language.run)
    first_words = {each.split()[0] for each in commands} - {"{out}/program"}
    names = {solver.interpreter[0] if each == "{python}" else each for each in first_words}
    return tuple(folder for name in sorted(names) for folder in _tool(name, solver).folders)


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
            stack.callback(system.withdraw_writing, allowed.writable)
        sandbox = stack.enter_context(closing(system.Sandbox(allowed))) if allowed else None
        return process.run(
            argv, cwd, env, b"", limits, stop, merge=True, clip=OUTPUT_LIMIT // 2, sandbox=sandbox
        )


def compiler(
    argv: list[str], cwd: Path, solver: Source, workspace: Workspace, stop: Stop
) -> process.Output:
    allowed = access(solver, installed(solver), workspace.root)
    if not (allowed and solver.language.cache_variable):
        return tool(argv, cwd, workspace, stop, allowed=allowed)
    cache = workspace.new_folder()
    try:
        build_cache.seed(cache, argv[0], lambda: _fill_cache(cache, solver, stop))
        variables = {solver.language.cache_variable: str(cache)}
        return tool(argv, cwd, workspace, stop, allowed=allowed, variables=variables)
    finally:
        empty(cache)


def _fill_cache(cache: Path, solver: Source, stop: Stop) -> bool:
    """Build the trivial program, far from the solver's files, and copy the cache that it leaves."""
    with closing(Workspace()) as workspace:
        source, filled = copied(_trivial(solver), workspace), workspace.new_folder()
        argv = fill(solver.language.build, solver, source=source.name, out=workspace.new_folder())
        allowed = access(solver, installed(solver), workspace.root)
        variables = {solver.language.cache_variable: str(filled)}
        output = tool(argv, source.parent, workspace, stop, allowed=allowed, variables=variables)
        if output.status or output.breach:
            return False
        shutil.copytree(filled, cache, dirs_exist_ok=True)
        return True


def _source(solver: Source, workspace: Workspace, stop: Stop) -> Build:
    language, name = solver.language, os.path.basename(solver.path)
    if solver.sanitized:
        return compiled(solver, language.sanitized_build, workspace, stop)
    try:
        return compiled(solver, language.build, workspace, stop)
    except Unbuildable as refusal:
        if not language.lenient_build or refusal.why != "errors":
            raise
        try:
            made = compiled(solver, language.lenient_build[0], workspace, stop)
        except Unbuildable as second:
            # The errors to show are those of a command that this compiler knows.
            if second.why == "errors" and name not in second.output:
                raise refusal from None
            raise
        # A compiler older than the judge's refuses the command, not the source.
        return replace(made, lenient=name in refusal.output)


def copied(solver: Source, workspace: Workspace) -> Path:
    """Copy the solver's files to the workspace as UTF-8, and return the renamed main file."""
    workspace.copy_in(solver.files)
    for path, content in solver.files.items():
        text = decode(content)
        if path == solver.path or ("\0" not in text and Path(path).suffix != ""):
            language = language_of(path) or solver.language
            workspace.mirror(path).write_bytes(language.prepared(text).encode())
    copy = workspace.mirror(solver.path)
    source = copy.with_name(solver.language.stem(solver.text) + copy.suffix.lower())
    # Under its own name, queue.py would import itself. Only a helper may need that name.
    if len(solver.files) == 1 or copy.stem in sys.stdlib_module_names:
        copy.replace(source)
    else:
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
    if language.supplied_headers:  # Searched last, so the compiler's own come first.
        argv += ["-idirafter", str(shutil.copytree(language.supplied_headers, out / "include"))]
    output = compiler(argv, source.parent, solver, workspace, stop)
    said = made.restore(output.stdout)
    if output.status or output.breach:
        _ensure_it_had_room(output, solver, workspace)
        raise Unbuildable("limit" if output.breach else "errors", said)
    if (main := language.main(out, source)) is None:
        raise Unbuildable("no-main")
    argv = fill(language.run, solver, source=source, out=out, main=main)
    if language.run.startswith("{out}"):
        os.chmod(argv[0], 0o700)  # A confined linker may not.
    # The sanitizers read the process's own memory map.
    readable = (*installed(solver), workspace.root, *[Path("/proc")] * solver.sanitized)
    return replace(made, argv=tuple(argv), folder=out, main=main, readable=readable)


def _ensure_it_had_room(output: process.Output, solver: Source, workspace: Workspace) -> None:
    """Raise a fault if a failed build ran out of disk space.

    A compiler deletes its files as it fails, so its words count too, unless they quote the source.
    """
    machine.ensure_room(workspace.root)
    if _NO_ROOM.search(output.stdout) and not any(map(_NO_ROOM.search, solver.files.values())):
        raise MachineFault("no-room", path=str(workspace.root.parent))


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
