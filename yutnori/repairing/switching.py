"""Many edits in one build, each switched on by a number in YUTNORI_EDITS."""

import os
import re
from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from yutnori.languages.syntax import Wrap, rewritten
from yutnori.repairing.edits import Change, Form
from yutnori.running import building
from yutnori.running.building import Build, Unbuildable
from yutnori.running.process import Stop
from yutnori.running.solvers import Source, with_text
from yutnori.running.workspace import Workspace

ATTEMPTS = 7
OFFSET = 1_000_000  # A switch at 0 is off, so a number is stored with this added.
Switch = tuple[int, int, Form]
Switches = dict[Switch, list[str]]


class Switched(NamedTuple):
    build: Build
    sites: Switches
    unbuildable: set[tuple[Switch, str]]  # Changes that the compiler refuses.

    def setting(self, changes: Iterable[Change]) -> str | None:
        """None where this build does not hold the changes."""
        words, places = [], list(self.sites)
        for change in changes:
            codes = self.sites.get(change.site)
            if codes is None or (change.form != "number" and change.code not in codes):
                return None
            number = change.form == "number"
            choice = int(change.text) + OFFSET if number else codes.index(change.code) + 1
            words.append(f"{places.index(change.site)} {choice}")
        return " ".join(words)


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


def build(
    solver: Source,
    changes: Iterable[Change],
    logging: Sequence[Wrap],
    workspace: Workspace,
    stop: Stop,
) -> Switched | None:
    """None where the language needs no build, or the program will not build with switches."""
    syntax, data = solver.language.syntax, solver.files[solver.path]
    if not (syntax and syntax.switches):
        return None
    sites: Switches = {}
    for change in changes:
        if change.form != "text" and change.code not in sites.setdefault(change.site, []):
            sites[change.site] += [change.code] * (change.form != "number")
    unbuildable: set[tuple[Switch, str]] = set()
    suspects = ["statement", "expression", "insertion"]
    for _ in range(ATTEMPTS):
        text = _text(data, sites, logging)
        probed = syntax.with_probe(text) if logging else text
        whole = with_text(solver, syntax.switches(probed, len(sites) + 1).encode())
        try:
            made = building.compiled(whole, syntax.switched_build, workspace, stop)
            return Switched(made, sites, unbuildable)
        except Unbuildable as refusal:
            name, lines = re.escape(os.path.basename(solver.path)), text.split("\n")
            numbers = re.findall(
                rf"{name}:(\d+):(?:\d+:)? +(?:error|required from here)", refusal.output
            )
        blamed = (
            re.match(r"/\*@(\d+)(?::(\d+))?", lines[int(n) - 1])
            for n in numbers
            if int(n) <= len(lines)
        )
        places = list(sites)
        tags = {(places[int(each[1])], each[2]) for each in blamed if each}
        unbuildable |= {(site, sites[site][int(choice)]) for site, choice in tags if choice}
        dropped = {site for site, choice in tags if not choice} - {
            site for site, choice in tags if choice
        }
        if not tags:
            if not suspects:
                break
            form = suspects.pop(0)
            dropped = {site for site in sites if site[2] == form}
        sites = {
            site: [code for code in codes if (site, code) not in unbuildable]
            for site, codes in sites.items()
            if site not in dropped
        }
    return None
