"""`fix --with` and `--prompt`, with stand-in commands."""

import getpass
import os
import sys
from pathlib import Path
from time import monotonic

import pytest
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment

from reports.prompts import own_errors
from tests.helpers import RARE, ROOT, SAMPLE, needs, saved, slipped, write
from tests.students import slips
from tests.students.styles import BOARD, STYLES
from tests.yutnori.languages.test_real_files import PROGRAMS
from texts.words import message
from yutnori.checking.inputs import Inputs
from yutnori.explaining.entrance import Analysis
from yutnori.languages import LANGUAGES
from yutnori.repairing import asking
from yutnori.repairing.restoring import restored

pytestmark = pytest.mark.usefixtures("here", "short_final_check")
TABLE = (ROOT / "tests" / "students" / "table.c").read_text()
WRONG = TABLE.replace(*slips.NINETEEN)
STAND_IN = """import os, pathlib, sys
assert not os.listdir()
folder = pathlib.Path(__file__).parent
round = len(list(folder.glob("prompt*")))
(folder / f"prompt{round}").write_bytes(sys.stdin.buffer.read())
replies = sorted(folder.glob("reply*"))
sys.stdout.buffer.write(replies[min(round, len(replies) - 1)].read_bytes())
"""


@pytest.fixture(autouse=True)
def no_edits_of_ours(request, monkeypatch):
    if not request.node.get_closest_marker("mutants"):
        monkeypatch.setattr("yutnori.repairing.fix.edited_patch", lambda *_: message("no-patch"))


def with_script(run, source, script, *more):
    command = f'"{sys.executable}" "{write("model/ask.py", script)}"'
    options = "--with", command, "--examples", 0, "--output", "r.json", "--save", "fixed"
    return run("fix", source, *options, *more)


def is_comment(text, language):
    tokens = get_lexer_by_name(language.name).get_tokens(text)
    return all(kind in Comment for kind, part in tokens if part.strip())


def fix(run, source, *proposals):
    for round, proposal in enumerate(proposals):
        write(f"model/reply{round}", f"Here you are:\n```\n{proposal}```\nGood luck!")
    done = with_script(run, source, STAND_IN)
    done.prompts = [file.read_text("utf-8") for file in sorted(Path("model").glob("prompt*"))]
    return done


@pytest.mark.slow
def test_wrong_proposal_goes_back_with_its_counterexample_and_a_noisy_right_one_is_cut_down(run):
    noisy = "// Fixed!\n" + TABLE.replace("board", "moves").replace("    ", "  ")
    noisy = noisy.replace("i < 4", "i <= 3").replace("int main", "int unused;\nint main")
    done = fix(run, slipped("table.c", slips.NINETEEN), TABLE.replace("{19, 29", "{17, 29"), noisy)
    first, second = done.prompts
    assert WRONG in first and "1 1 1 1 1 1 1 1 1 1 it gives 132, but the answer is 133" in first
    assert "A: start > 2, +2" in first and "19" in first.split("confirmed these mistakes")[1]
    assert second.startswith(first[: first.index("Correct the")]) and "it gives 131," in second
    assert (done.status, Path("fixed").read_text().split()) == (0, TABLE.split())
    assert saved()[0]["patch"]["lines"] == [12] and not saved()[0]["patch"]["rewrite"]
    for private in str(Path.cwd()), "table.c", getpass.getuser(), os.environ["PATH"]:
        assert private not in second


@pytest.mark.slow
def test_special_cases_for_every_failing_input_so_far_are_refused(run, monkeypatch):
    monkeypatch.setattr("yutnori.repairing.proposals.ROUNDS", 1)
    source = slipped("table.c", slips.FINISHED)
    run("check", source, "--budget", 0, "--examples", 0, "--output", "r.json")
    failing = {tuple(each["dice"]): each["expected"] for each in saved()[0]["discrepancies"]}
    monkeypatch.setattr("yutnori.repairing.fix.chosen", lambda *_: Inputs(0, [RARE]))
    cases = "".join(
        f"    if (!memcmp(dice, (int[]){{{str(dice)[1:-1]}}}, sizeof dice)) answer = {right};\n"
        for dice, right in failing.items()
    )
    done = fix(run, source, source.read_text().replace("    printf", cases + "    printf"))
    assert (done.status, saved()[0]["patch"]) == (1, None)
    assert saved()[0]["not_fixed"]["id"] == "proposals-failed"


@pytest.mark.slow
@pytest.mark.usefixtures("no_mistakes_named")
def test_proposal_cannot_include_another_file_nor_get_it_back_in_an_error(run):
    secret = write("secret.h", "#error swordfish\n")
    included = [f'#include "{path}"\n{TABLE}' for path in (secret, "secret.h", "../work/secret.h")]
    done = fix(run, slipped("table.c", slips.NINETEEN), *included)
    assert (done.status, len(done.prompts)) == (1, 4)
    assert "program:1:10: fatal error" in done.prompts[1] and "All 4 proposals failed" in done.out
    assert "swordfish" not in "".join([*done.prompts, done.out, Path("r.json").read_text()])


@pytest.mark.slow
@pytest.mark.usefixtures("no_mistakes_named")
def test_proposed_function_reads_no_other_file_and_no_variable(run, monkeypatch):
    monkeypatch.setenv("KEY", "swordfish")
    right = BOARD + STYLES["CARRIED"]
    write("s.py", right.replace("16, 19, 22", "16, 18, 22"))
    reading = f"raise ValueError(open({str(write('secret', 'swordfish'))!r}).read())\n"
    done = fix(run, "s.py:solve", reading, "import os\nraise ValueError(os.getenv('KEY'))\n", right)
    assert "PermissionError" in done.prompts[1] and "ValueError: None" in done.prompts[2]
    assert "the function solve" in done.prompts[0] and "swordfish" not in "".join(done.prompts)
    assert (done.status, Path("fixed").read_text()) == (0, right)


def test_only_errors_in_the_programs_own_file_are_quoted():
    said = (
        "In file included from kim.c:1:\n/etc/x:1:1: error: unknown type 'swordfish'\n"
        "    1 | swordfish\nkim.c:2:3: warning: unused\n"
        "kim.c:9:1: error: /home/kim/a.h: no\n    9 | int x\n"
    )
    assert own_errors(said, "kim.c") == "program:9:1: error: PATH: no"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("script", "problem"),
    [
        (None, "command-missing"),
        ("raise SystemExit('no such model')", "proposer-failed"),
        ("print()", "proposer-silent"),
        ("while True: print('more' * 999)", "proposer-endless"),
        ("import time; time.sleep(600)", "proposer-too-slow"),
    ],
)
def test_command_that_gives_no_reply_is_an_error_and_the_findings_stay(
    run, monkeypatch, script, problem
):
    source = write("a.py", "print(7)")
    if script is None:
        done = run("fix", source, "--with", "no-such-client", "--output", "r.json")
    else:
        ask = asking.ask
        seconds = 0.3 if "sleep" in script else 60
        monkeypatch.setattr(
            asking, "ask", lambda *a: setattr(a[2], "deadline", monotonic() + seconds) or ask(*a)
        )
        done = with_script(run, source, script)
    (result,) = saved()
    assert (done.status, result["verdict"], result["problem"]["id"]) == (2, "wrong", problem)
    assert result["discrepancies"] and ("no such model" in done.err) == (
        problem == "proposer-failed"
    )


@pytest.mark.mutants
@pytest.mark.slow
def test_command_is_not_asked_when_our_own_edit_repairs_it(run):
    done = fix(run, slipped("table.c", slips.NINETEEN), TABLE)
    assert (done.status, done.prompts) == (0, [])


@pytest.mark.slow
def test_program_that_does_not_compile_gets_a_patch_too(run):
    done = fix(run, slipped("table.c", ("int now =", "it now =")), TABLE)
    assert "It does not compile" in done.prompts[0] and Path("fixed").read_text() == TABLE


@pytest.mark.parametrize(("lang", "said"), [("en", "smallest change"), ("ko", "가장 적게")])
def test_prompt_is_written_for_a_failing_program_only(run, lang, said):
    options = "--dice", "1111111111", "--prompt", "p.txt", "--lang", lang
    assert run("check", write("a.py", "input(); print(133)"), *options).status == 0
    assert not Path("p.txt").exists()
    assert run("check", write("a.py", "input(); print(7)  # ```"), *options).status == 1
    prompt = Path("p.txt").read_text("utf-8")
    assert "````\ninput(); print(7)  # ```\n````" in prompt and said in prompt and "133" in prompt


@pytest.mark.parametrize(
    "named", [["a.py", "--prompt", "a.py"], ["a.py", "lanes", "--prompt", "p"], ["--prompt", "p"]]
)
def test_prompt_that_would_cost_a_file_or_fits_no_one_solver_is_refused(run, named):
    source = write("a.py", "print(7)")
    assert (run("check", *named).status, source.read_text()) == (2, "print(7)")


@pytest.mark.parametrize("language", LANGUAGES, ids=lambda language: language.name)
def test_proposal_loses_its_comments_in_each_language(language):
    right = PROGRAMS[language.name] + "\n"
    comment = next(form for form in ("// Fixed.\n", "# Fixed.\n") if is_comment(form, language))
    plain = restored(right.replace("167", "1"), comment + right, language.name)
    assert plain.split() == right.split()


@pytest.mark.slow
@pytest.mark.parametrize(("name", "tool"), [("JavaScript", "node"), ("Rust", "rustc")])
def test_proposal_is_checked_and_cut_down_in_a_language_that_we_cannot_edit(
    run, monkeypatch, name, tool
):
    """The programs know only the first sample, so the check is held to that."""
    needs(tool)
    monkeypatch.setattr("yutnori.repairing.fix.chosen", lambda *_: Inputs(0, [SAMPLE]))
    monkeypatch.setattr("yutnori.explaining.entrance.explain", lambda *_: Analysis())
    (suffix,) = (language.suffixes[0] for language in LANGUAGES if language.name == name)
    right = PROGRAMS[name] + "\n"
    done = fix(run, write("a" + suffix, right.replace("167", "1")), "// Fixed.\n" + right)
    assert (done.status, Path("fixed").read_text().split()) == (0, right.split())
