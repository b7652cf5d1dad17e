import re
import string
from typing import get_args

import pytest
from wcwidth import wcswidth

from oracle.mistakes import FAMILIES, STYLE, Mistake, listed
from oracle.mistakes.mistake import DEFINITIONS
from oracle.replay import Reason
from reports import names
from reports.findings import Verdict
from tests.helpers import REPORT, ROOT
from texts.words import CATALOGUES, LANGUAGES, Words, catalogue

ENTRIES = {id: entry for name in CATALOGUES for id, entry in catalogue(name).items()}
NO_WORDS = {"move", "cell-only", "list"}


def fields(template):
    return {field for _, field, _, _ in string.Formatter().parse(template) if field}


def test_every_message_has_a_korean_translation_with_the_same_parameters():
    assert len(ENTRIES) == sum(len(catalogue(name)) for name in CATALOGUES)
    for id, entry in ENTRIES.items():
        assert fields(entry["en"]) == fields(entry["ko"]), id
        assert re.search("[가-힣]", entry["ko"]) or id in NO_WORDS, id
        assert entry["en"].isascii(), id


def test_every_message_that_the_source_names_exists():
    files = [
        file for name in ("yutnori", "reports", "texts") for file in (ROOT / name).rglob("*.*")
    ]
    source = "".join(file.read_text("utf-8") for file in files if file.suffix in (".py", ".html"))
    used = set(
        re.findall(
            r"""\b(?:Problem|message|say|os_errors_as|_at)\(\s*["']([\w-]+)["'][,)]""", source
        )
    )
    used |= {f"does-{reason}" for reason in get_args(Reason)}
    verdicts = [each for part in get_args(Verdict) for each in get_args(part) or [part]]
    assert {"agrees", "crash"} <= set(verdicts)
    used |= {f"verdict-{each}" for each in verdicts}
    used |= {f"family-{family}" for family in FAMILIES}
    assert len(used) > 150
    assert used - ENTRIES.keys() == set()


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_mistake_has_its_own_description_and_advice(lang):
    known, say = listed("known"), Words(lang)
    variants = [each for each in known if each.params == (1,) and each.name != "pieces"]
    assert len({say.of(names.mistake(each)) for each in known}) == len(known) - len(variants)
    unlisted = [Mistake(f"entry-{how}", ("start", 1, "ring-4")) for how in ("blocked", "misses")]
    examples = {each.name: each for each in (*known, *listed("usual"), *listed("rare"), *unlisted)}
    assert examples.keys() == DEFINITIONS.keys()
    for each in set(examples.values()) - {STYLE}:
        assert say.of(names.mistake(each)) and say.of(names.rule(each))


def test_tables_line_up_with_korean_text(run):
    table = run("report", REPORT, "--lang", "ko").out.split("\n\n")[1].splitlines()
    assert "틀렸습니다" in table[2]
    assert len({wcswidth(line) for line in table}) == 1


def test_korean_says_which_30_is_shared_and_what_twins_have_in_common():
    assert "안쪽 30" in ENTRIES["look-lanes"]["ko"] and "inner 30" in ENTRIES["look-lanes"]["en"]
    assert not [id for id, entry in ENTRIES.items() if re.search("(?<!점)수가 같은", entry["ko"])]
