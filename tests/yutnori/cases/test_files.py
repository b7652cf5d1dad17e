import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oracle.search import best_score
from tests.helpers import RARE, SAMPLE, WHOLE, seeded, write
from texts.problems import Problem
from yutnori.cases import files as case_files
from yutnori.cases.text import read_cases

pytestmark = pytest.mark.usefixtures("here")

A, B = "1 2 3 4 1 2 3 4 1 2", "5 5 1 1 1 1 1 4 4 3"
CLEAN = f"{A} 190\n{B} 191\n"
FORMS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(" ", "\t"),
    "commas": CLEAN.replace(" ", ", "),
    "semicolons": CLEAN.replace(" ", ";").replace("\n", ";;\n;;;\n"),
    "lists": f"{list(SAMPLE)} 190\n{list(RARE)}, 191",
    "run together": "1234123412 190\n5511111443,191",
    "quoted cells": "\n".join(",".join(f'"{c}"' for c in row.split()) for row in CLEAN.split("\n")),
    "quoted dice": f'"{A}","190"\n"{B}",191',
    "full width": CLEAN.translate({32: 0x3000} | {48 + i: 0xFF10 + i for i in range(10)}),
    "next line": f"{A}\n190\n\n{B}\n191\n",
    "labels": f"{A}\n답: 190\n{B}\nans = 191\n",
    "labels in line": f"{A} 정답 190\n{B}, Expected=191\n",
    "comments": f"# 1 2 3 4 5\n\n{A} 190 # one\n  \n{B} 191 // two",
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 without bom": CLEAN.encode("utf-16-be"),
    "cp949": f"{A}\n답: 190\n{B}\n답: 191".encode("cp949"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "the problem's page": f"예제 입력 1 \n{A}\n예제 출력 1 \n190\n"
    f"예제 입력 2 복사\n{B}\n예제 출력 2 복사\n191",
    "labelled input": f"입력: {A}\n출력: 190\n입력 : {B} 출력 : 191",
    "numbered labels": f"입력 1: {A}\n출력 1: 190\nInput\n{B}\nOutput\n191",
    "arrows": f"{A} -> 190\n{B} → 191",
    "colons": f"{A} : 190\n{B}: 191",
    "row numbers": f"1 {A} 190\n2 {B} 191".replace(" ", ","),
    "numbered lines": f"1. {A}\n190\n2. {B}\n191",
    "notes": f'{A},190,"sample 1, from the page"\n{B},191,2번 반례',
    "names": f"first,{A},190\nsecond,{B},191",
    "utf-16 of hangul": ("# " + "윷놀이반례" * 900 + f"\n{CLEAN}").encode("utf-16-le"),
    "points": CLEAN.replace(" ", ".0,").replace("190", "1.90E+02"),
    "fenced": f"```text\n{CLEAN}```",
    "markdown": f"|---|--:|\n| {A} | 190 |\n| {B} | 191 |",
    "counted": f"2\n{CLEAN}",
    "from a web page": f"\u200b{A} → 190\u200e\n{B}\xa0191",
    "cr": CLEAN.replace("\n", "\r"),
}


def load(path, expected=best_score):
    warnings = []
    return case_files.load(path, expected, warnings), warnings


@pytest.mark.parametrize("form", FORMS)
def test_form_gives_the_same_cases_as_the_clean_one(form):
    path = write("cases.txt", FORMS[form])
    assert load(path) == ([SAMPLE, RARE], [])
    # With an oracle that disagrees, the warnings show which answers were read.
    assert [each.params["answer"] for each in load(path, lambda _: 0)[1]] == ["190", "191"]


def test_title_and_header_are_skipped_aloud():
    header = ",".join(f"d{i}" for i in range(1, 11)) + ",answer"
    inputs, warnings = load(write("c.csv", f"백준 17825 반례\n{header}\n{CLEAN}"))
    assert inputs == [SAMPLE, RARE]
    assert [(each.id, each.params["line"]) for each in warnings] == [
        ("skipped-title", "1"),
        ("skipped-title", "2"),
    ]


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (f"{A}\n1 2 3", "line 2: an input is 10 dice, but this has 3"),
        (f"{A}\n123412341", "line 2: an input is 10 dice, but this has 9"),
        (f"{A} 190 191", "this has 12"),
        (f"{A[2:]} 190", 'line 1: die 10 is "190"'),
        (f"{A[2:]} ans 3", "this has 9"),
        (f"{A} 190.5", 'line 1: "190.5" follows the dice'),
        (f"{A} 190\n191", "line 2: a second answer"),
        (f"{A}\ncase 2\n{B}", 'line 2: "case 2" is neither'),
        (f"dice {A}", 'line 1: "dice 1'),
        (f"dice 1234123412\n{B}", 'line 1: "dice 1'),
        (f"190\n{A}", "line 1"),
        (f"{A}\n#N/A {B[2:]} 191", 'line 2: die 1 is "#N/A"'),
        (f"#DIV/0! {B[2:]}\n{A}", 'line 1: die 1 is "#DIV/0!"'),
        (f"{A},19O", '"19O" follows the dice'),
        (f"{A},#N/A", '"#N/A" follows the dice'),
        (f"{A} ->", '"->" follows the dice'),
        ("1234123416", 'die 10 is "6"'),
        ("# nothing\n", "holds no case"),
        ("a title alone\n", "holds no case"),
        (b"PK\x03\x04\xff\xff\x00", "is not text"),
    ],
)
def test_anything_else_names_the_file_the_line_and_the_cause(text, error):
    with pytest.raises(Problem, match=r"c\.txt") as caught:
        load(write("c.txt", text))
    assert error in str(caught.value)


def test_folder_pairs_inputs_with_answers(here):
    for name, text in {
        "a.in": A,
        "a.out": "190",
        "x/b.in": B,
        "x/b.ans": "1\n",
        "n.md": "",
        ".ipynb_checkpoints/a-checkpoint.out": "190",
    }.items():
        write(name, text)
    inputs, warnings = load(here)
    assert inputs == [SAMPLE, RARE]
    assert [each.id for each in warnings] == ["skipped-file", "wrong-case"]
    write("c.out", "190")
    with pytest.raises(Problem, match=r"c\.out needs a \.in file"):
        load(here)


@pytest.mark.slow
def test_wrong_case_warns_and_keeps_the_exit_status(run):
    done = run("check", "transitions", "--examples", 0, "--cases", write("c.txt", "3333333333 1"))
    assert done.status == 0
    assert "the case is wrong" in done.out and f"{WHOLE + 1:,} inputs" in done.out


def test_too_much_is_refused_before_it_is_read(here, monkeypatch):
    monkeypatch.setattr(case_files, "read_cases", None)
    with pytest.raises(Problem, match="more than 1,000,000 cases"):
        load(write("many.txt", "1111111111\n" * 1_000_001))
    with open("big.txt", "wb") as file:
        file.truncate((64 << 20) + 1)
    with pytest.raises(Problem, match="larger than 64 MB"):
        load(here / "big.txt")


def test_label_with_no_number_is_an_error():
    with pytest.raises(Problem, match="line 2"):
        read_cases(f"{A}\nans" + " " * 100_000 + "x", "c.txt", [])


def test_row_numbers_are_never_read_as_dice():
    assert load(write("c.csv", f"1 {A}\n2 {B}".replace(" ", ",")))[0] == [SAMPLE, RARE]
    header = ",".join(["no", *"abcdefghij", "비고"])
    assert load(write("c.csv", f"{header}\n" + f"1 {A} 2026".replace(" ", ",")))[0] == [SAMPLE]


def test_header_decides_the_order_of_the_columns_and_a_note_may_hold_anything():
    header = ",".join(["정답", *(f"d{i}" for i in range(10, 0, -1)), "whatever"])
    text = (
        f'{header}\n190,{A[::-1].replace(" ", ",")},a\tb\n191,{B[::-1].replace(" ", ",")},"c\n# d"'
    )
    assert [(each.dice, each.answer) for each in read_cases(text, "c", [])] == [
        (SAMPLE, 190),
        (RARE, 191),
    ]


DICE = st.tuples(*[st.integers(1, 5)] * 10)


@seeded
@given(
    st.lists(st.tuples(DICE, st.integers(113, 284)), min_size=2, max_size=4),
    st.sampled_from(["", " ", ",", ", ", "\t", ";"]),
    st.sampled_from([" ", "\n", " -> ", " : ", "\n출력: ", "\n예제 출력 1\n", ",", " 답 "]),
    st.sampled_from(["", "입력: ", "예제 입력 {}\n", "{},", "{}) "]),
)
def test_any_mix_of_forms_reads_back(cases, between, before_answer, before_dice):
    text = "\n".join(
        f"{before_dice.format(number)}{between.join(map(str, dice))}{before_answer}{answer}"
        for number, (dice, answer) in enumerate(cases, 1)
    )
    assert [(each.dice, each.answer) for each in read_cases(text, "c.txt", [])] == cases


@settings(seeded, max_examples=300)
@given(st.lists(st.sampled_from([A, B, "190", "1", "²", *' \n,;\t"#:x답', "->", "입력", "\0"])))
def test_any_text_gives_cases_or_an_error_that_names_the_line(pieces):
    try:
        cases = read_cases("".join(pieces), "c.txt", [])
    except Problem as problem:
        assert str(problem).startswith("c.txt, line ")
    else:
        assert all(len(each.dice) == 10 and set(each.dice) <= {1, 2, 3, 4, 5} for each in cases)
