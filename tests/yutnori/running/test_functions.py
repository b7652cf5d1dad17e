import json
import subprocess
import sys

import pytest

import yutnori
from tests.helpers import RIGHT, SAMPLE, WHOLE, result_of, write
from yutnori.checking import naming

pytestmark = pytest.mark.usefixtures("here")


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("return 190", "agrees"),
        ("return __import__('numpy').int64(190)", "agrees"),
        ("print('x' * 10**6); dice.clear(); return 190", "agrees"),
        ("return 0", "wrong"),
        ("return True", "bad-output"),
        ("return 190.0", "bad-output"),
        ("return '190'", "bad-output"),
        ("return None", "bad-output"),
        ("return 10**5000", "wrong"),
        ("return 1 // 0", "crash"),
        ("return int(input())", "crash"),
        ("return solve(dice)", "crash"),
        ("sys.exit(0)", "crash"),
        ("os._exit(0)", "crash"),
        ("os.kill(os.getpid(), 11)", "crash"),
        ("raise KeyboardInterrupt", "crash"),
        ("while True: pass", "time-limit"),
        ("return [b'x' * 10**7 for _ in range(10**6)]", "memory-limit"),
    ],
)
def test_whatever_a_function_does_ends_in_a_verdict(body, verdict):
    write("s.py", f"import os, sys\ndef solve(dice):\n    {body}\n")
    limit = 0.2 if verdict == "time-limit" else None
    result = result_of("s.py:solve", dice=SAMPLE, time_limit=limit, memory_limit=200)
    assert (result.verdict, result.runs) == (verdict, 1)


def printed_by(source, **options):
    write("s.py", "import io, logging, os, sys\n" + source)
    result = result_of("s.py:solve", explain=False, jobs=1, **options)
    return [discrepancy.printed for discrepancy in result.discrepancies]


def test_failing_call_keeps_what_it_alone_printed_to_either_stream():
    source = """
logging.basicConfig(format="%(message)s")
print("loading")
def solve(dice):
    print("첫째", dice[0])
    logging.error("second")
    sys.stdout.buffer.write(b"\\xff")
    print("no newline", end="")
    return 190
"""
    printed = printed_by(source, cases=[SAMPLE, [5] * 10], only_cases=True)
    assert printed == ["첫째 5\nsecond\n\ufffdno newline"]


@pytest.mark.parametrize("ending", ["1 // 0", "os._exit(1)", "while True: pass"])
def test_what_was_printed_outlives_the_call(ending):
    source = f"def solve(dice):\n print('so far')\n {ending}"
    assert printed_by(source, dice=SAMPLE, time_limit=0.2) == ["so far\n"]


@pytest.mark.slow
def test_only_the_ends_of_a_flood_are_kept():
    source = "def solve(dice):\n for n in range(300): print(n, 'x' * 10**6, n)"
    (printed,) = printed_by(source, dice=SAMPLE, memory_limit=100)
    assert printed == f"0 {'x' * 998}\n...\n{'x' * 995} 299\n"


def test_function_may_wrap_or_close_its_output():
    wrap = "sys.stdout = io.TextIOWrapper(sys.stdout.buffer, 'utf-8')\n"
    source = wrap + "def solve(dice): print('wrapped'); sys.stderr.close(); return 0"
    assert printed_by(source, dice=SAMPLE) == ["wrapped\n"]


@pytest.mark.slow
def test_solver_stops_at_its_third_crash_and_the_others_stand():
    write("s.py", "import os\ndef solve(dice): os._exit(3)")
    findings = yutnori.check("s.py:solve", "transitions", examples=0)
    assert [(each.verdict, each.runs) for each in findings.solvers] == [
        ("crash", 3),
        ("agrees", WHOLE),
    ]
    assert findings.side_by_side[0].answers == ("crash", 133)
    assert (findings.pairs[0].differing, findings.pairs[0].compared) == (3, 3)


@pytest.mark.slow
@pytest.mark.parametrize("jobs", [1, 3])
def test_state_kept_between_calls_is_flaky(jobs):
    body = "best = 0\ndef solve(d):\n global best\n best = max(best, right(d))\n return best"
    write("s.py", RIGHT + body)
    result = result_of("s.py:solve", jobs=jobs)
    assert (result.verdict, result.diagnosis) == ("flaky", None)
    assert all(each.other_answer not in (None, each.actual) for each in result.discrepancies)


@pytest.mark.slow
def test_constant_answer_is_pointed_out_unless_it_is_a_stale_one():
    result = result_of(lambda dice: 0)
    assert (result.verdict, result.cause.id) == ("wrong", "always-the-same")
    write("s.py", RIGHT + "memo = {}\ndef f(d): return memo.setdefault(len(d), right(d))")
    assert result_of("s.py:f", jobs=1).verdict == "flaky"


@pytest.mark.slow
@pytest.mark.usefixtures("nothing_fits")
def test_same_seed_gives_the_same_findings_with_any_jobs(run):
    write("s.py", RIGHT + "def f(d): return right(d) + 2 * (d[0] == 1)")
    reports = []
    for jobs in 1, 3:
        run("check", "s.py:f", "--seed", 7, "--budget", 0, "--jobs", jobs, "--output", "r.json")
        with open("r.json") as file:
            reports.append(json.load(file))
        (solver,) = reports[-1]["solvers"]
        del solver["slowest"], solver["median"], reports[-1]["started"], reports[-1]["command"]
    assert reports[0] == reports[1]
    assert reports[0]["solvers"][0]["verdict"] == "wrong"


def test_lambda_and_closure_work_and_check_stays_a_function():
    answer = 190
    assert yutnori.check(lambda dice: answer, dice=SAMPLE).ok
    assert not yutnori.check(lambda dice: answer + 1, dice=SAMPLE).ok
    assert all(callable(getattr(yutnori, name)) for name in yutnori.__all__)


@pytest.mark.slow
def test_notebooks_cached_recursive_function_works():
    code = """
import functools, yutnori
@functools.cache
def count(n): return n and 1 + count(n - 1)
print(yutnori.check(lambda dice: count(190), dice="1234123412").solvers[0].verdict)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "agrees\n"


def test_function_that_cannot_be_sent_is_an_error_not_a_verdict():
    generator = (each for each in ())
    result = result_of(lambda dice: next(generator))
    assert result.verdict is None
    assert "FILE.py:FUNCTION" in result.error


def test_function_may_import_neighbours_with_our_packages_names(here):
    write("mine/oracle.py", "ANSWER = 100")
    write("mine/pack/__init__.py", "")
    write("mine/pack/rest.py", "REST = 90")
    body = "import oracle\nfrom .rest import REST\n# 풀이\ndef f(d): return oracle.ANSWER + REST"
    write("mine/pack/17825.py", body.encode("cp949"))
    assert result_of("mine/pack/17825.py:f", dice=SAMPLE).verdict == "agrees"
    assert not list(here.rglob("__pycache__"))


def test_file_in_solvers_that_cannot_be_imported_fails_loudly(run, here, monkeypatch):
    monkeypatch.setattr(naming, "BUILT_IN", here)
    assert run("check").status == 2
    write("broken.py", "import no_such_module")
    done = run("check")
    assert done.status == 1
    assert "COMPILE ERROR" in done.out and "no_such_module" in done.out
    write("broken.py", "def other(dice): return 0")
    assert run("check").status == 2


def test_function_is_named_by_its_module():
    write("pack/inner/answers.py", "from . import rest\ndef f(d): return 100 + rest.REST")
    write("pack/inner/rest.py", "REST = 90")
    assert result_of("pack.inner.answers:f", dice=SAMPLE).verdict == "agrees"


@pytest.mark.slow
def test_memory_that_builds_up_over_many_calls_is_no_verdict():
    write("s.py", RIGHT + "kept = []\ndef f(d): kept.append(b'x' * 300_000); return right(d)")
    result = result_of("s.py:f", jobs=1, memory_limit=80)
    assert (result.verdict, result.runs) == ("agrees", WHOLE)
