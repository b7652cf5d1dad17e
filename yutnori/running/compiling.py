"""Compile a source file with its language's commands."""

import os
import re
import shutil
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from texts.encoding import decode
from yutnori import system
from yutnori.languages import language_of
from yutnori.running import build_cache, machine, process, toolchains
from yutnori.running.builds import Build, Unbuildable
from yutnori.running.machine import MachineFault
from yutnori.running.process import Stop
from yutnori.running.solvers import Source
from yutnori.running.tools import access, tool
from yutnori.running.workspace import Workspace, empty

_NO_ROOM = re.compile(rb"(?i)no space left on device|disk quota exceeded|not enough space on the")


def build_source(solver: Source, workspace: Workspace, stop: Stop) -> Build:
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


def _trivial(solver: Source) -> Source:
    return replace(solver, files={solver.path: solver.language.trivial.encode()})


def build_trivial(solver: Source, workspace: Workspace, stop: Stop) -> Build:
    """Build the language's trivial program as the solver is built. A failure is the machine's."""
    try:
        return build_source(_trivial(solver), workspace, stop)
    except Unbuildable as refusal:
        if not refusal.output.strip():
            raise MachineFault("compiler-stuck") from None
        raise MachineFault("compiler-broken", detail=one_line(refusal.output)) from None


def one_line(output: str) -> str:
    return " ".join(output.split())[:300]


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
        if word == "{python}":
            argv += solver.interpreter
            continue
        suffix = system.EXE if word == "{out}/program" else ""
        argv.append(word.format(memory=solver.limits.megabytes, **values) + suffix)
    if not template.startswith("{out}"):
        argv[0] = _tool(argv[0], solver).program
    return argv


def installed(solver: Source) -> tuple[Path, ...]:
    """Return the files and folders of the tools that build and run the solver."""
    commands = (solver.language.build, solver.language.run)
    first_words = {command.split()[0] for command in commands} - {"{out}/program"}
    names = {solver.interpreter[0] if word == "{python}" else word for word in first_words}
    return tuple(folder for name in sorted(names) for folder in _tool(name, solver).folders)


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
    shortened = [(name, ours) for name in names]
    made = Build(renames=(*shortened, (str(workspace.copies), ""), (ours, theirs)))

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
    readable = (*installed(solver), workspace.root)
    if solver.sanitized:
        readable += (Path("/proc"),)  # The sanitizers read the process's own memory map.
    return replace(made, argv=tuple(argv), folder=out, main=main, readable=readable)


def _ensure_it_had_room(output: process.Output, solver: Source, workspace: Workspace) -> None:
    """Raise a fault if a failed build ran out of disk space.

    A compiler deletes its files as it fails, so its words count too, unless they quote the source.
    """
    machine.ensure_room(workspace.root)
    if _NO_ROOM.search(output.stdout) and not any(map(_NO_ROOM.search, solver.files.values())):
        raise MachineFault("no-room", path=str(workspace.root.parent))
