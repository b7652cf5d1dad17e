"""Findings for the tests of pages."""

from dataclasses import replace

from reports import stored
from reports.explanations import Departure, Lead, Trace
from tests.helpers import REPORT

MARKUP = 'int a; // </code><img src=x onerror="alert(1)"> & <script>'


def crowd(count, name="a"):
    """The stored report's wrong solver, so many times over."""
    findings = stored.load(REPORT)
    solvers = tuple(replace(findings.solvers[0], name=f"{name}{i}.cpp") for i in range(count))
    given = (row.answers[:1] * (count - 2) + (row.expected, None) for row in findings.side_by_side)
    rows = tuple(
        replace(row, answers=each) for row, each in zip(findings.side_by_side, given, strict=True)
    )
    return replace(findings, solvers=solvers, side_by_side=rows)


def with_source(**more):
    """That solver alone, traced, with a lead on line 82."""
    findings = stored.load(REPORT)
    result = findings.solvers[0]
    scene = result.explanation.parts[0].scene
    departure = Departure("illegal", scene.dice, scene.mistaken[:6], 82, "pass-finished")
    trace = Trace(1, 9, (departure,), "int b = 1;\n" * 81 + f"{MARKUP}\n")
    lead = Lead(82, MARKUP, 0, 0, "choice", mistake="pass-finished")
    result = replace(result, trace=trace, leads=(lead,), **more)
    return replace(findings, solvers=(result,), side_by_side=(), pairs=())
