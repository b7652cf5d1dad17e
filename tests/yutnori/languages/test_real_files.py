"""Files as they lie in students' folders. Each reads the first sample, whose dice sum to 23."""

import os
import shutil
import sys

import pytest

from tests.helpers import SAMPLE, needs, on_sample, posix_only, result_of, start, write
from yutnori.checking import remarks
from yutnori.languages import LANGUAGES

pytestmark = pytest.mark.usefixtures("here")

C = r"""#include <stdio.h>
int main(void) {
    %s
    int sum = 0, die;
    while (scanf("%%d", &die) == 1) sum += die;
    printf("%%d\n", sum ? sum + 167 : 0);
}"""
PYTHON = "print(sum(map(int, input().split())) + 167)  # 윷놀이"
JAVA = """%s { public static void main(String[] a) { // public class Decoy { 윷놀이
    java.util.Scanner in = new java.util.Scanner(System.in); int sum = 167;
    while (in.hasNextInt()) sum += in.nextInt();
    System.out.println(sum); }
    public static class Inner {} }"""
PROGRAMS = {
    "C": C % "",
    "C++": C % 'static_assert(__cplusplus > 201402L, "C++17");',
    "Python": "print(sum(map(int, open(0).read().split())) + 167)",
    "Java": JAVA % "public class Main",
    "JavaScript": """const text = require("fs").readFileSync("/dev/stdin", "utf8");
        console.log(text.trim().split(" ").reduce((sum, die) => sum + +die, 167));""",
    "Rust": """fn main() { let mut s = String::new(); std::io::stdin().read_line(&mut s).unwrap();
        let sum: i32 = s.split_whitespace().map(|d| d.parse::<i32>().unwrap()).sum();
        println!("{}", sum + 167); }""",
    "Go": """package main
        import "fmt"
        func main() { sum, die := 167, 0
        for i := 0; i < 10; i++ { fmt.Scan(&die); sum += die }
        fmt.Println(sum) }""",
    "Kotlin": 'fun main() { println(readLine()!!.split(" ").map { it.toInt() }.sum() + 167) }',
}


@pytest.mark.slow
@pytest.mark.parametrize("language", LANGUAGES[::-1], ids=lambda language: language.name)
def test_language_runs_from_an_awkward_path_and_writes_nothing_there(language, here):
    needs(language.build.split()[0].format(python=sys.executable))
    name = f"[백준] 풀이/-17825 주사위 (1)_test{language.suffixes[0]}"
    result = on_sample(name, PROGRAMS[language.name])
    assert (result.verdict, result.notes) == ("agrees", ())
    assert result.time_limit == language.limits.seconds
    assert len(list(here.rglob("*"))) == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("header", "ran_as"),
    [
        ("package boj.gold; public class Main", "boj.gold.Main"),
        ("class Helper {} class Solution", "Solution"),
        pytest.param(
            "package 백준; public class 주사위윷놀이", "백준.주사위윷놀이", marks=posix_only
        ),
    ],
)
def test_java_of_any_name_runs_under_the_c_locale_with_a_note(header, ran_as):
    needs("javac")
    path = write("BOJ_17825.java", (JAVA % header).encode("cp949"))
    env = os.environ | {"LC_ALL": "C"}
    check = start("check", path, "--dice", "1234123412", env=env, encoding="utf-8")
    out, _ = check.communicate()
    assert check.returncode == 0
    assert f"class {ran_as}. A judge expects a class named Main and no package" in out


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-8-sig", "cp949"])
def test_source_in_any_encoding_runs(encoding):
    needs("gcc")
    assert on_sample("a.c", (C % "// 윷놀이").replace("\n", "\r\n").encode(encoding)).ok
    assert on_sample("a.py", f"# -*- coding: cp949 -*-\n{PYTHON}".encode(encoding)).ok


@pytest.mark.parametrize("output", ["190", "190  \\r\\n\\r\\n", "\\n\\t190\\n"])
def test_white_space_and_standard_error_make_no_difference(output):
    source = f"import sys; sys.stderr.write('x' * 3_000_000); sys.stdout.write('{output}')"
    assert on_sample("a.py", source).verdict == "agrees"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "source", "tool", "said"),
    [
        ("내 풀이.cpp", '#include "pch.h"', "g++", "내 풀이.cpp:1:"),
        ("notes.py", "this is my idea of it", sys.executable, 'File "notes.py", line 1'),
        ("Mine.java", "public class Other { prose }", "javac", "Mine.java:1: error"),
        ("notes.js", "this is my idea", "node", "notes.js:1"),
    ],
)
def test_compile_error_shows_the_compilers_lines_under_the_users_name(name, source, tool, said):
    needs(tool)
    result = on_sample(name, source)
    assert (result.verdict, result.runs) == ("compile-error", 0)
    assert said in result.output
    assert "submitted" not in result.output and "yutnori-" not in result.output


@pytest.mark.slow
def test_file_that_only_defines_solve_gets_a_suggestion():
    write("mine.py", "def solve(dice):\n    return 190")
    result = result_of("mine.py")
    assert (result.verdict, result.runs) == ("bad-output", 3)
    assert result.cause.params == {"solver": "mine.py:solve"}


def test_main_that_is_never_called_gets_no_such_suggestion():
    source = "def solve(dice): return 190\ndef main(): print(solve(input()))"
    assert on_sample("mine.py", source).cause.id == "never-reads"


def test_local_includes_and_imports_are_found_and_noted():
    needs("gcc")
    write("lib/base.h", "#define BASE 167")
    result = on_sample("src/a.c", '#include "../lib/base.h"\n' + (C % "").replace("167", "BASE"))
    assert (result.verdict, result.notes[0].id) == ("agrees", "several-files")
    write("helper.py", "ANSWER = 190")
    write("queue.py", "raise SystemExit('a neighbour that no judge has')")
    assert on_sample("a.py", "import queue, helper; print(helper.ANSWER)").ok


def test_command_is_split_but_never_given_to_a_shell(run, here):
    write("my file.py", "import sys; print(190 if sys.argv[1:] == [';', 'touch', '$x'] else 0)")
    line = f"{sys.executable} 'my file.py' ; touch $x"
    assert run("check", "--command", line, "--dice", "1234123412").status == 0
    assert os.listdir(here) == ["my file.py"]


@posix_only
def test_executable_runs_and_one_that_cannot_is_an_error():
    script = write("program", "#!/bin/sh\necho 190")
    assert "not executable" in result_of(script).error
    script.chmod(0o755)
    assert result_of(script, dice=SAMPLE).verdict == "agrees"
    write("program", "echo 190")
    assert "#! line" in result_of(script).error


def test_header_of_any_suffix_may_include_another():
    needs("gcc")
    write("a.hh", '#include "b.hh"')
    write("b.hh", '#include "c.tpp"')
    write("c.tpp", "#define BASE 167")
    assert on_sample("a.c", '#include "a.hh"\n' + (C % "").replace("167", "BASE")).ok


def test_source_in_utf16_that_is_mostly_hangul_runs():
    assert on_sample("a.py", ("#" + "주사위윷놀이" * 999 + f"\n{PYTHON}").encode("utf-16-le")).ok


@pytest.mark.slow
def test_java_sees_the_judges_properties_and_gets_a_note_if_too_new():
    needs("javac")
    guard = 'if (!"1".equals(System.getProperty("ONLINE_JUDGE"))) return; int sum'
    source = (JAVA % "record Piece(int at) {} public class Main").replace("int sum", guard)
    result = on_sample("Main.java", source)
    assert (result.verdict, [note.id for note in result.notes]) == ("agrees", ["java-too-new"])


def test_node_recurses_as_deep_as_on_the_judge():
    needs("node")
    assert on_sample("a.js", "const f = (n) => n && 1 + f(n - 1); console.log(f(2e5) - 199810);").ok


def test_import_from_outside_the_standard_library_gets_a_note():
    result = on_sample("a.py", f"import collections, psutil\n{PYTHON}")
    assert (result.verdict, [note.params for note in result.notes]) == (
        "agrees",
        [{"names": "psutil"}],
    )


@pytest.mark.slow
def test_habits_from_visual_studio_get_a_note():
    needs("g++")
    result = on_sample("a.cpp", "#include <stdlib.h>\n" + C % 'system("pause");')
    assert (result.verdict, [note.id for note in result.notes]) == ("agrees", ["uses-pause"])
    result = on_sample("a.cpp", (C % "").replace("scanf", "scanf_s"))
    assert [(note.id, note.params) for note in result.notes] == [("uses-scanf-s", {"line": "5"})]


@pytest.mark.slow
def test_python_option_picks_the_interpreter_and_a_slow_program_is_told_of_it(monkeypatch):
    monkeypatch.setattr(remarks, "SLOW_SECONDS", -1)
    source = "import sys; print(190 * sys.flags.optimize)"
    usual = on_sample("a.py", source)
    assert (usual.verdict, [note.id for note in usual.notes]) == (
        "wrong",
        ["try-pypy" if shutil.which("pypy3") else "get-pypy"],
    )
    chosen = on_sample("a.py", source, python=f'"{sys.executable}" -O')
    assert (chosen.verdict, chosen.notes, chosen.arguments[1]) == ("agrees", (), "--python")


@pytest.mark.slow
@posix_only
def test_compiler_without_the_all_in_one_header_is_given_one(here, monkeypatch):
    needs("clang++")
    write("bin/g++", '#!/bin/sh\nexec clang++ -stdlib=libc++ "$@"').chmod(0o755)
    monkeypatch.setenv("PATH", f"{here / 'bin'}{os.pathsep}{os.environ['PATH']}")
    body = "std::set<int> s; static_assert(_LIBCPP_VERSION); std::cout << s.size() + 190;"
    assert on_sample("a.cpp", f"#include <bits/stdc++.h>\nint main() {{ {body} }}").ok


def test_flood_of_warnings_is_no_compile_error():
    needs("gcc")
    warnings = f'#warning "{"x" * 2000}"\n' * 600
    assert on_sample("a.c", warnings + '#include <stdio.h>\nint main() { puts("190"); }').ok


@posix_only
def test_cpp20_runs_with_a_note():
    needs("g++")
    source = (
        '#include <cstdio>\nconsteval int f() { return 190; } int main() { printf("%d", f()); }'
    )
    result = on_sample("a.cpp", source)
    assert (result.verdict, [each.id for each in result.notes]) == ("agrees", ["cpp-too-new"])
