"""Every report leads with its outcome, and gives a solver the same counts in every format."""

import csv
import io
import json
import re
from dataclasses import replace
from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oracle.dice import dice_at
from oracle.mistakes import STYLE, listed
from reports import classes, files, names, stored, text
from reports.explanations import Lead, Line, Patch
from reports.findings import Coverage, Discrepancy, Facts, Pair, Result, Row
from reports.outline import outline
from tests.helpers import REPORT, RIGHT, on_sample, result_of, saved, seeded, write
from tests.reports.pages import with_source
from texts.words import LANGUAGES, Words, catalogue, message
from yutnori.repairing.attribution import mistakes_removed

EN = Words("en")
WRONG = with_source().solvers[0]
PATCH = Patch("", (2,), 99, (Line(1, " ", "a"), Line(None, "+", "b")), text="a\nb\n")
OUTCOMES = {
    "FIXED": replace(WRONG, patch=PATCH),
    "NOT FIXED": replace(WRONG, not_fixed=message("no-edit-helps")),
    "WRONG": WRONG,
    "AGREES": Result("a.c", "agrees", 9, coverage=Coverage(1, 1, 1, 1, 1)),
    "NO VERDICT": Result("a.c", None, problem=message("cut-short", count=1, needed=364)),
}


def words_of(html):
    main = html[html.index("</h1>") : html.index("</main>")]
    return unescape(re.sub(r"<[^>]+>", " ", main))


def in_each_format(findings, say=EN, detailed=True):
    return {
        "terminal": text.render(outline(findings, say, detailed=detailed)),
        "markdown": files.FORMATS[".md"](findings, say),
        "html": words_of(files.FORMATS[".html"](findings, say)),
    }


@pytest.mark.parametrize("outcome", OUTCOMES)
def test_report_begins_with_the_outcome_and_then_the_next_step(outcome):
    findings = Facts(1, (OUTCOMES[outcome],))
    reports = in_each_format(findings, detailed=False)
    reports["json"] = "\n".join(list(json.loads(stored.dumps(findings)).values())[:2])
    for report in reports.values():
        first, second, *_ = filter(None, map(str.strip, report.splitlines()))
        assert outcome in first and second.startswith("Next: ")
        assert ("WRONG" in report) == (outcome == "WRONG")
    assert len(reports["terminal"].splitlines()) <= 25


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_next_step_and_summary_has_its_words(lang):
    for result in stored.load(REPORT).solvers:
        for patchable in False, True:
            assert in_each_format(Facts(1, (replace(result, patchable=patchable),)), Words(lang))


def test_every_mistake_is_said_of_the_program_and_followed_by_a_rule():
    for made in {made.name: made for made in (*listed("known"), *listed("usual"))}.values():
        if made != STYLE:
            assert re.match(r"Your program ((also|never) )?\w+s ", names.of_your_program(made, EN))
            assert re.search(r"\b(must|may|has to)\b", EN.of(names.rule(made))), made


def test_each_change_stands_under_the_mistake_that_it_removes():
    part = WRONG.explanation.parts[0]
    told = replace(WRONG.explanation, parts=(part, replace(part, id="nine-dice", scene=None)))

    def answers(text, inputs):
        return dict.fromkeys(inputs, 191 if b"guard" in text else 192)

    removes = mistakes_removed(b"a\nb\nc\n", b"A\nb\nguard\nc\n", told, answers)
    assert removes == ((), ("pass-finished",))
    shown = Line(1, "-", "a"), Line(None, "+", "A"), Line(2, " ", "b"), Line(None, "+", "guard")
    result = replace(WRONG, explanation=told, patch=replace(PATCH, shown=shown, removes=removes))
    for report in in_each_format(Facts(1, (result,))).values():
        order = [report.index(words) for words in ("nine dice", " A", "finished piece", "guard")]
        assert (
            order[2] < order[3]
            and order[0] < order[2]
            and report.index("guard") < report.index("Before")
        )


def test_entry_is_marked_even_far_along_a_line():
    line = "int a[] = {" + "18, " * 99 + "18, 7};"
    lead = Lead(
        3, line, 1, 1, sure=True, mistake="pass-finished", entry=(len(line) - 7, len(line) - 5)
    )
    report = in_each_format(Facts(1, (replace(WRONG, leads=(lead,)),)))["terminal"]
    assert "18, >>18<<, 7};" in report and line not in report


@st.composite
def solvers(draw):
    failed = draw(st.lists(st.integers(0, 5000), unique=True, max_size=12))
    discrepancies = tuple(Discrepancy(dice_at(index), 7, 8) for index in failed)
    runs = len(failed) + draw(st.integers(1, 3000))
    return Result("", "wrong" if failed else "agrees", runs, discrepancies, median=0.5)


def findings_of(results):
    results = tuple(replace(result, name=f"s{place}.c") for place, result in enumerate(results))
    failing = [{failed.dice for failed in result.discrepancies} for result in results]
    rows = tuple(
        Row(dice, 7, tuple(8 if dice in own else 7 for own in failing))
        for dice in sorted(set().union(*failing))
    )
    return Facts(1, results, rows)


def counts_in(report, name):
    row = re.search(rf"{name}[ |]+(?:wrong|agrees)[ |]+([\d,]+)[ |]+([\d,]+)", report)
    return tuple(int(count.replace(",", "")) for count in row.groups())


@pytest.mark.slow
@seeded
@given(st.lists(solvers(), min_size=1, max_size=7))
def test_every_format_gives_a_solver_the_same_counts_and_its_own_counterexample(results):
    findings = findings_of(results)
    records = json.loads(stored.dumps(findings))["solvers"]
    for report in in_each_format(findings).values():
        for record in records:
            counts = record["runs"], len(record["discrepancies"])
            assert counts_in(report, record["name"]) == counts
            if counts[1] and len(records) > 1:
                table = re.split("Failing inputs|solver's counterexample", report)[1]
                assert " ".join(map(str, record["discrepancies"][0]["dice"])) in table


@pytest.mark.slow
@seeded
@given(st.lists(st.tuples(solvers(), st.integers(0, 364)), min_size=2, max_size=4))
def test_sheet_pages_and_class_report_give_a_student_the_same_counts(drawn):
    results = findings_of([result for result, _ in drawn]).solvers
    grades = [
        classes.graded(classes.Grade(result.name, 364), Facts(0, (result,)), right)
        for result, (_, right) in zip(results, drawn, strict=True)
    ]
    together = Facts(0, tuple(map(classes.counted, results, grades)))
    rows = csv.DictReader(io.StringIO(classes.sheet(grades, EN).decode("utf-8-sig")))
    records = json.loads(stored.dumps(together))["solvers"]
    for row, record, grade, result in zip(rows, records, grades, results, strict=True):
        right, inputs = int(row["right"]), int(row["inputs"])
        assert record["right_of"] == [right, inputs]
        assert f"{right} / {inputs}" in words_of(classes.index_page([grade], [], [], EN))
        for report in in_each_format(together).values():
            assert counts_in(report, result.name) == (inputs, right)
        page = words_of(classes.student_page(grade, findings_of([result]), EN))
        assert re.findall(r"([\d,]+) (?:of the ([\d,]+) )?inputs?\b", page) == [
            (str(right), str(inputs))
        ]


@pytest.mark.slow
def test_runs_for_the_side_by_side_table_are_counted_too(run):
    write(
        "a.py",
        RIGHT + "def f(d): return right(d) + (d[0] > 3)\ndef g(d): return right(d) + (d[9] > 3)",
    )
    run("check", "a.py:f", "a.py:g", "--no-explain", "--output", "r.json")
    with open("r.json", encoding="utf-8") as file:
        rows = json.load(file)["side_by_side"]
    for place, record in enumerate(saved()):
        failed = [row for row in rows if row["answers"][place] not in (None, row["expected"])]
        assert len(failed) == len(record["discrepancies"])


def test_what_says_nothing_is_left_out(run):
    results = Result("a", "agrees", 9, median=0.2), Result("b", "wrong", 9, median=0.4)
    crashed = Result("c", "crash", 3, median=0.001)
    findings = Facts(1, (*results, crashed), pairs=(Pair("a", "b", 9, 1),))
    report = in_each_format(findings)["terminal"]
    assert re.findall(r"[\d.]+x", report) == ["1.0x", "2.0x"] and "disagree" not in report
    both_failed = replace(findings, pairs=(Pair("b", "c", 3, 3),))
    assert "disagree" in in_each_format(both_failed)["terminal"]
    done = run("check", "lanes", "--cases", "1111111111", "--only-cases", "--output", "r.md")
    with open("r.md", encoding="utf-8") as file:
        assert "seed" not in done.out + file.read()


def test_message_that_our_catalogue_lacks_is_not_blamed_on_the_report(run, monkeypatch):
    monkeypatch.delitem(catalogue("findings.toml"), "reproduce")
    done = run("report", REPORT)
    assert (
        done.status == 2 and "this yutnori has no words" in done.err and "damaged" not in done.err
    )


@pytest.mark.parametrize("name", ["r.md", "r.html"])
def test_replay_of_a_report_for_reading_asks_for_the_json(run, name):
    run("check", "lanes", "--dice", "1111111111", "--output", name)
    done = run("check", "lanes", "--cases", name)
    assert done.status == 2 and "Replay needs the JSON report" in done.err


@pytest.mark.slow
def test_huge_answer_is_a_wrong_answer_shown_shortened(here):
    write("s.py", "def f(d): return 10**5000\ndef g(d): return 1 - 10**30")
    printing = on_sample("a.py", "input(); print('7' * 5000)")
    found = [result_of("s.py:f"), result_of("s.py:g", explain=False), printing]
    values = [result.discrepancies[0].cause.params["value"] for result in found]
    assert values == ["100000...[5,001]", "-99999...[30]", "777777...[5,000]"]
    for result in found:
        assert result.verdict == "wrong" and not result.problem
        files.write(Facts(1, (result,)), here / "r.json", EN)
        assert "WRONG" in in_each_format(stored.load(here / "r.json"))["terminal"]
