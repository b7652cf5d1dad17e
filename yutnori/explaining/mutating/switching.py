"""Many edits in one build, each switched on by a number in YUTNORI_EDITS."""

import os
import re
from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from yutnori.languages.edits import Edit, Form, Switch
from yutnori.languages.syntax import Parsed, Wrap, rewritten
from yutnori.running import compiling
from yutnori.running.builds import Build, Unbuildable
from yutnori.running.process import Stop
from yutnori.running.solvers import Source, with_text
from yutnori.running.workspace import Workspace

ATTEMPTS = 7  # Builds. Each drops the edits that the one before failed on.
OFFSET = 1_000_000  # A switch at 0 is off, so a number is stored with this added.
Switches = dict[Switch, list[str]]


class Switched(NamedTuple):
    build: Build
    sites: Switches  # Less the edits that the compiler refused.

    def setting(self, edit: Edit) -> str | None:
        """Return the value of YUTNORI_EDITS for this edit, or None if the build lacks it."""
        if (codes := self.sites.get(edit.switch)) is None:
            return None
        place = list(self.sites).index(edit.switch)
        if edit.switch[2] == "number":
            return f"{place} {int(edit.code) + OFFSET}"
        return f"{place} {codes.index(edit.code) + 1}" if edit.code in codes else None


def _switch(place: int, form: Form, codes: list[str], plain: str, inner: str) -> str:
    """Each choice has a line to itself, so that an error's line says which one to drop."""
    on, tag = f"yutnori_on[{place}]", f"\n/*@{place}"
    if form == "number":
        return f"{tag}*/({on} != 0 ? {on} - {OFFSET} : {inner})\n"
    flat = [re.sub(r"//.*|\s", " ", code) for code in codes]

    def one_of(low: int, high: int) -> str:
        """By halves: GCC needs memory that grows exponentially with a chain of `?:`."""
        if high - low < 2:
            return f"{tag}:{low}*/({flat[low]})\n" if flat else f"({plain})"
        middle = (low + high) // 2
        return f"({on} <= {middle} ? {one_of(low, middle)} : {one_of(middle, high)})"

    if form == "expression":
        return f"{tag}*/({on} == 0 ? ({inner}) : {one_of(0, len(flat))})\n"
    choices = [f"{tag}:{i}*/if ({on} == {i + 1}) {{ {code} }}" for i, code in enumerate(flat)]
    if form == "insertion":
        return f"{tag}*/if ({on} != 0) {{{''.join(choices)}\n}}\n"
    # Each way ends as the statement does, or Java would miss a `return`.
    others = "".join(f"{choice} else" for choice in choices)
    return f"{tag}*/{{ if ({on} == 0) {{ {inner}\n}} else{others}{tag}*/{{ {plain}\n}} }}\n"


def _text(data: bytes, sites: Switches, logging: Sequence[Wrap]) -> str:
    switches = [
        Wrap(start, end, partial(_switch, place, form, codes, data[start:end].decode()))
        for place, ((start, end, form), codes) in enumerate(sites.items())
    ]
    # A constexpr table could hold no switch.
    return re.sub(
        r"\bconstexpr\b(?=[^;(]*=?\s*\{)", "const", rewritten(data, [*logging, *switches])
    )


def _blamed(errors: str, text: str, name: str, sites: Switches) -> set[tuple[Switch, str | None]]:
    """Return the switches on the lines with errors, each with its choice if one is at fault."""
    pattern = rf"{re.escape(name)}:(\d+):(?:\d+:)? +(?:error|required from here)"
    lines, places = dict(enumerate(text.split("\n"), 1)), list(sites)
    tags = (
        re.match(r"/\*@(\d+)(?::(\d+))?", lines.get(int(n), ""))
        for n in re.findall(pattern, errors)
    )
    found = ((places[int(tag[1])], tag[2]) for tag in tags if tag)
    return {(site, choice and sites[site][int(choice)]) for site, choice in found}


def build(
    solver: Source,
    program: Parsed,
    edits: Iterable[Edit],
    logging: Sequence[Wrap],
    workspace: Workspace,
    stop: Stop,
) -> Switched | None:
    """Build the program with every edit that compiles. Return None if it will not build."""
    syntax, data = program.syntax, program.data
    assert syntax.switches
    sites: Switches = {}
    for edit in edits:
        codes = sites.setdefault(edit.switch, [])
        if edit.switch[2] != "number" and edit.code not in codes:
            codes.append(edit.code)
    forms = ["statement", "expression", "insertion"]  # To drop, if the errors name no switch.
    for _ in range(ATTEMPTS):
        text = _text(data, sites, logging)
        whole = syntax.switches(syntax.with_probe(text), len(sites) + 1)
        try:
            copy = with_text(solver, whole.encode())
            return Switched(compiling.compiled(copy, syntax.switched_build, workspace, stop), sites)
        except Unbuildable as refusal:
            blamed = _blamed(refusal.output, text, os.path.basename(solver.path), sites)
        dropped = {site for site, _ in blamed} - {site for site, code in blamed if code is not None}
        if not blamed:
            if not (forms and sites):
                break
            form = forms.pop(0)
            dropped = {site for site in sites if site[2] == form}
        sites = {
            site: [code for code in codes if (site, code) not in blamed]
            for site, codes in sites.items()
            if site not in dropped
        }
    return None
