import errno
import json
import os
from dataclasses import replace
from functools import cache, reduce
from html.parser import HTMLParser
from operator import getitem

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from reports import files, stored, text
from reports.commands import command
from reports.explanations import Lead, Line, Patch
from reports.findings import Coverage, Facts
from reports.outline import outline
from tests.helpers import REPORT, seeded, write
from tests.reports.pages import crowd
from texts.problems import Problem
from texts.words import Words

RELEASED = sorted(REPORT.parent.glob("format-*.json"))  # Written by earlier releases.
EN = Words("en")
HOSTILE = "a|b `c` ``` <script>x</script></pre> \x1b[31m *d* _e_ [f](g) &amp; \\| 007\n# h\u202e"


def renamed(name):
    findings = stored.load(REPORT)
    solvers = [
        replace(
            result,
            name=name,
            output=name,
            arguments=(name,),
            leads=(Lead(1, name, 2, 3),),
            discrepancies=tuple(replace(each, output=name) for each in result.discrepancies),
        )
        for result in findings.solvers
    ]
    pairs = tuple(replace(pair, first=name) for pair in findings.pairs)
    return replace(findings, solvers=tuple(solvers), pairs=pairs)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("suffix", [".md", ".html"])
def test_users_text_stays_text(suffix):
    def page(name):
        rendered = files.FORMATS[suffix](renamed(name), EN)
        markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
        return Page(markdown.render(rendered) if suffix == ".md" else rendered)

    hostile = page(HOSTILE)
    assert hostile.tags == page("plain").tags
    assert "table" in hostile.tags
    shown = HOSTILE.replace("\x1b", "\\x1b").replace("\n", "\\n").replace("\u202e", "\\u202e")
    assert hostile.text.count(shown) > 10


@pytest.mark.parametrize("suffix", [".md", ".html"])
def test_source_in_a_patch_stays_text(suffix):
    def page(line):
        (result, *_), patch = stored.load(REPORT).solvers, Patch("", (1,), 9, (Line(1, "-", line),))
        rendered = files.FORMATS[suffix](Facts(1, (replace(result, patch=patch),)), EN)
        return Page(MarkdownIt("commonmark").render(rendered) if suffix == ".md" else rendered)

    assert page(HOSTILE).tags == page("plain").tags
    assert "<script>x</script></pre>" in page(HOSTILE).text


def test_terminal_gets_no_escape_code_and_no_retyped_name():
    assert "\x1b" not in text.render(outline(renamed(HOSTILE), EN))
    assert "\n1e3 " in text.render(outline(renamed("1e3"), EN))


def holds(new, old):
    """Later releases may add fields, and reword the summary that is made from a mistake's id."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], old[key]) for key in old.keys() - {"summary"})
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.name)
def test_released_report_opens_whole(path, run):
    again, old = json.loads(stored.dumps(stored.load(path))), json.loads(path.read_bytes())
    assert holds(again, old)
    old["solvers"][0]["runs"] += 1
    assert not holds(again, old)
    assert run("report", path, "--output", "r.html", "--output", "r.md").status == 0


def test_released_report_gets_the_fields_that_follow_from_it(run):
    (part,) = stored.load(REPORT).solvers[0].explanation.parts
    assert (part.kind, part.scene.objection.move) == ("passing", 6)
    assert "once.c --batch --seed 1" in run("report", REPORT.with_name("format-1-notes.json")).out


@pytest.mark.parametrize("encoding", ["cp949", "utf-16", "utf-8-sig"])
def test_report_saved_again_by_an_editor_opens(encoding, here):
    findings = renamed("내 풀이.cpp")
    assert stored.load(write("r.json", stored.dumps(findings).encode(encoding))) == findings


def places(data, path=()):
    yield path
    inner = (
        data.items()
        if isinstance(data, dict)
        else enumerate(data[:2])
        if isinstance(data, list)
        else ()
    )
    for key, each in inner:
        yield from places(each, (*path, key))


ODD = [
    None,
    True,
    -1,
    0,
    6,
    11,
    10**30,
    1e308,
    "",
    "x",
    "ring-11",
    "pieces:x",
    "score",
    [],
    {},
    [1] * 11,
]
ODD += [{"id": "swept", "params": {}}, {"id": "slowest", "params": {"seconds": "x", "limit": 1}}]


@cache
def sound_reports():
    patch = Patch("diff", (2,), 9, (Line(1, " ", "a"), Line(None, "+", "b")))
    findings = stored.load(REPORT)
    more = {"patch": patch, "leads": (Lead(1, "a", 2, 3),), "coverage": Coverage(1, 2, 1, 4, 3)}
    richer = replace(findings, solvers=tuple(replace(each, **more) for each in findings.solvers))
    return [stored.dumps(findings), stored.dumps(richer), *(p.read_text("utf-8") for p in RELEASED)]


@pytest.mark.slow
@settings(seeded, max_examples=400)
@given(st.data())
def test_damaged_report_renders_or_is_refused_and_never_raises(tmp_path_factory, data):
    report = json.loads(sound_reports()[data.draw(st.integers(0, 1 + len(RELEASED)))])
    *parents, key = data.draw(st.sampled_from(list(places(report))[1:]))
    reduce(getitem, parents, report)[key] = data.draw(st.sampled_from(ODD))
    path = write(tmp_path_factory.getbasetemp() / "damaged.json", json.dumps(report))
    try:
        findings = stored.load(path)
    except Problem as problem:
        assert "damaged.json" in str(problem)
    else:
        assert str(findings) and all(render(findings, EN) for render in files.FORMATS.values())


def test_prefix_of_eleven_dice_is_damage(run):
    text = REPORT.with_name("format-1-proof.json").read_text()
    done = run("report", write("r.json", text.replace('"prefix": [', '"prefix": [1, 1, 1, 1, 1, ')))
    assert done.status == 2 and "damaged" in done.err


@pytest.mark.parametrize(
    ("word", "quoted"),
    [(r"C:\풀이\a.cpp", r"C:\풀이\a.cpp"), ("it's $x.c", "'it''s $x.c'"), ("a,b.c", "'a,b.c'")],
)
def test_command_for_powershell(word, quoted):
    assert command("check", [word, "--batch"], "powershell") == f"yutnori check {quoted} --batch"


def test_json_has_the_promised_fields():
    report = json.loads(stored.dumps(stored.load(REPORT)))
    wrong = report["solvers"][0]
    assert (report["format"], report["seed"], wrong["verdict"]) == (1, 7, "wrong")
    first = {"dice": [5, 5, 1, 1, 1, 1, 1, 4, 4, 3], "expected": 191, "actual": 192}
    assert first.items() <= wrong["discrepancies"][0].items()
    summary = "Your program lets a finished piece use up a die."
    diagnosis = {"matches": [{"id": "pass-finished"}], "wrong_inputs": 127, "summary": summary}
    assert diagnosis.items() <= wrong["diagnosis"].items()


def test_long_list_of_failing_inputs_is_cut_and_says_where_the_rest_is():
    report = text.render(outline(crowd(2), EN)).split("Failing inputs")[1]
    assert report.count("\n  5 5 ") + report.count("\n  1 1 ") == 5
    assert "The JSON report lists the other" in report


def test_partial_change_in_a_report_of_release_0_3_is_still_shown(run):
    done = run("report", REPORT.with_name("format-1-partial.json"), "--output", "r.html")
    assert "This change fixes one of the faults" in done.out and "{19, 29," in done.out
    assert "What remains: Your program lets a finished piece use up a die." in done.out


def test_name_that_is_not_utf8_survives_json(here):
    findings = renamed(os.fsdecode(b"\xc7\xae.c"))
    files.write(findings, here / "r.json", EN)
    assert stored.load(here / "r.json") == findings


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ('"format": 1', '"format": 2', "upgrade yutnori"),
        ('"format": 1', '"form": 1', "no format number"),
        ('"seed": 7', '"seed": 7]', "damaged"),
        ('"runs": ', '"runs": "x", "y": ', "solvers[0].runs"),
        ('"verdict": "wrong"', '"verdict": "odd"', "solvers[0].verdict"),
        ('"dice": [5, 5,', '"dice": [5,', "damaged"),
        ('"pass-finished"', '"pass-on"', "damaged"),
        ('"ring-10"', '"ring-11"', "damaged"),
        ('"move": 6', '"move": 60', "damaged"),
    ],
)
def test_damaged_or_newer_report_gets_a_clear_error(run, old, new, error):
    done = run("report", write("r.json", REPORT.read_text("utf-8").replace(old, new)))
    assert (done.status, done.out) == (2, "")
    assert error in done.err and "r.json" in done.err


def test_failed_write_leaves_the_old_file_whole(here, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "")

    path = write("r.md", "old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(Problem, match="the disk is full"):
        files.write(stored.load(REPORT), path, EN)
    assert [each.read_text() for each in here.iterdir()] == ["old"]
