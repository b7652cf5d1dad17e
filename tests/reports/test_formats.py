import errno
import json
import os
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from reports import files, stored, text
from reports.outline import outline
from reports.words import Problem, Words
from tests.helpers import REPORT, write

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


def test_terminal_gets_no_escape_code_and_no_retyped_name():
    assert "\x1b" not in text.render(outline(renamed(HOSTILE), EN))
    assert "\n1e3 " in text.render(outline(renamed("1e3"), EN))


def test_format_1_report_opens_whole():
    assert json.loads(stored.dumps(stored.load(REPORT))) == json.loads(REPORT.read_bytes())


def test_json_has_the_promised_fields():
    report = json.loads(stored.dumps(stored.load(REPORT)))
    wrong = report["solvers"][0]
    assert (report["format"], report["seed"], wrong["verdict"]) == (1, 7, "wrong")
    first = {"dice": [5, 5, 1, 1, 1, 1, 1, 4, 4, 3], "expected": 191, "actual": 192}
    assert first.items() <= wrong["discrepancies"][0].items()
    summary = "A finished piece can use up a die."
    diagnosis = {"matches": [{"id": "pass-finished"}], "wrong_inputs": 127, "summary": summary}
    assert diagnosis.items() <= wrong["diagnosis"].items()


def test_long_lists_are_cut_with_the_count_of_the_rest(run):
    rest = len(stored.load(REPORT).side_by_side) - 5
    assert f"... and {rest} more." in run("report", REPORT).out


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
