"""Text in, and the mutants' texts out."""

import pytest

from yutnori.explaining.mutating.mutators import mutants
from yutnori.languages import language_of
from yutnori.languages.syntax import Parsed


def texts(source, suffix):
    program = Parsed(source, language_of(f"a.{suffix}"))
    return {edit.applied_to(program.data).decode() for edit in mutants(program)}


def test_python_gets_forced_conditions_skipped_statements_and_moved_numbers():
    assert texts("if a and b > 3:\n    f()\n", "py") == {
        "if True:\n    f()\n",
        "if False:\n    f()\n",
        "if True and b > 3:\n    f()\n",
        "if False and b > 3:\n    f()\n",
        "if a and True:\n    f()\n",
        "if a and False:\n    f()\n",
        "if a and b > 2:\n    f()\n",
        "if a and b > 4:\n    f()\n",
        "if a and b > 3:\n    pass\n",
    }


@pytest.mark.parametrize(
    ("suffix", "around", "truths"),
    [
        ("c", "void f() {{ {} }}", ("0", "1")),
        ("cpp", "void f() {{ {} }}", ("false", "true")),
        ("java", "class A {{ void f() {{ {} }} }}", ("false", "true")),
    ],
)
def test_each_language_is_mutated_in_its_own_words(suffix, around, truths):
    expected = ["if (a == b) {}", *(f"if ({each}) g();" for each in truths)]
    assert texts(around.format("if (a == b) g();"), suffix) == set(map(around.format, expected))


def test_entry_of_a_table_gets_one_mutant():
    assert texts("int t[] = {0, 7};", "c") == {"int t[] = {1, 7};", "int t[] = {0, 6};"}


def test_what_the_compiler_must_know_and_a_loops_condition_are_left_alone():
    source = (
        "const int N = 9; int a[4]; void f() { while (i < n) {} switch (i) { case 2: break; } }"
    )
    assert texts(source, "cpp") == set()


def test_code_that_the_judge_does_not_compile_has_no_mutants():
    assert texts("void f() {\n#ifndef ONLINE_JUDGE\n  g(3);\n#endif\n}", "c") == set()
