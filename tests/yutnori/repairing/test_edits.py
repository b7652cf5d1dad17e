"""Text in, and the edited texts out."""

import re

import pytest

from tests.helpers import ROOT
from yutnori.explaining.entrance import Clues
from yutnori.explaining.tracing.sites import Role, sites_of
from yutnori.explaining.tracing.values import NO_BOARD, Board
from yutnori.languages import language_of
from yutnori.languages.syntax import Parsed, text, walk
from yutnori.repairing import additions, changes
from yutnori.repairing.candidates import edits_for
from yutnori.repairing.tidying import tidied

SEARCH = """\
END = 32
def go(turn, total):
    for i in range(4):
        now = at[i]
        to = step[now]
        if to != END and taken[to]:
            return
        at[i] = to
        go(turn + 1, total + score[to])
"""


def parsed(source, suffix="py"):
    return Parsed(source, language_of(f"a.{suffix}"))


def node(program, code):
    return [each for each in walk(program.root) if text(each) == code][-1]


def results(program, edits):
    return {each.applied_to(program.data).decode() for each in edits}


@pytest.mark.parametrize(
    ("kind", "at", "old", "new"),
    [
        (changes.number_replaced, "4", "range(4)", "range(3)"),
        (changes.number_replaced, "1", "turn + 1", "turn"),
        (
            changes.statement_removed,
            "taken[to]",
            "        if to != END and taken[to]:\n            return\n",
            "",
        ),
        (
            changes.condition_added,
            "to != END and taken[to]",
            "to != END and taken[to]",
            "to == END or (to != END and taken[to])",
        ),
    ],
    ids=lambda each: getattr(each, "__name__", ""),
)
def test_kind_of_edit_writes_what_a_person_would(kind, at, old, new):
    program = parsed(SEARCH)
    assert SEARCH.replace(old, new) in results(program, kind(program, node(program, at)))


@pytest.mark.parametrize(
    ("old", "new"), [("at-1", "at+1"), ("at + 1", "at - 1"), ("at-1*die", "at+1*die")]
)
@pytest.mark.parametrize("suffix", ["c", "py"])
def test_negative_number_turns_the_sign_before_it(old, new, suffix):
    form = {"c": "int f() {{ return {}; }}", "py": "to = {}"}[suffix].format
    program = parsed(form(old), suffix)
    texts = results(program, changes.number_replaced(program, node(program, "1")))
    assert form(new) in texts
    assert not any(signs in each.replace(" ", "") for each in texts for signs in ("--", "+-"))


def test_guard_names_the_constant_and_follows_its_variable_at_once():
    program = parsed(SEARCH)
    board = NO_BOARD._replace(counters=frozenset("i"))
    found = results(
        program, additions.guard_added(program, node(program, "total + score[to]"), board)
    )
    assert SEARCH.replace("        to =", "        if now == END: continue\n        to =") in found
    assert not any("== 32" in each or "if i ==" in each for each in found)
    assert sum("if now == END: continue" in each for each in found) == 1


def test_lanes_are_joined_at_25_and_at_40():
    program = parsed("int f(int l, int p) {\n  p += 1;\n  return road[l][p];\n}", "c")
    names = {"inner-25": [(1, 4), (2, 3)], "ring-40": [(0, 20), (1, 7), (2, 6)]}
    assert (
        "int f(int l, int p) {\n  p += 1;\n"
        "  if (l == 2 && p >= 3 && p < 7) { l = 1; p += 1; }\n"
        "  if (l == 1 && p == 7) { l = 0; p += 13; }\n"
        "  return road[l][p];\n}"
    ) in results(program, additions.lanes_joined(program, Board("road", names)))


def test_debug_prints_go_with_their_loop_and_nothing_else_goes():
    kept = "int main() {\n  cout.tie(NULL);\n  cout << best;\n}\n"
    debug = (
        "  for (int i = 0; i < 4; i++) {\n    for (int j : a) cout << j;\n    cout << endl;\n  }\n"
    )
    program = parsed(kept.replace("  cout << best", debug + "  cout << best"), "cpp")
    assert kept.encode() in tidied(program)


@pytest.mark.parametrize(
    ("name", "guard", "offered"),
    [
        ("orders.c", "        if (from == 21) return 0;\n", "if (from == 21) return 0;"),
        (
            "lanes.py",
            "            if piece == DONE:\n                continue\n",
            "if piece == DONE: continue",
        ),
        ("Main.java", "            if (from == END) continue;\n", "if (from == END) continue;"),
        ("lists.c", "        if (p >= len[l]) continue;\n", "if (p >= len[nl]) continue;"),
    ],
    ids=["orders", "python", "java", "lists"],
)
def test_guard_for_a_finished_piece_is_offered_in_each_language(name, guard, offered):
    right = (ROOT / "tests" / "students" / name).read_text()
    assert guard in right
    program = Parsed(right.replace(guard, ""), language_of(name))
    sums = [site.node for site in sites_of(program) if site.role is Role.SUM]
    (total,) = [node for node in sums if re.match(r"(sum|total) \+|.* \+ go", text(node))]
    edits = edits_for(Clues(program, [], total, NO_BOARD))
    assert offered in [edit.text.strip() for edit in edits]


@pytest.mark.parametrize(
    ("kind", "ending", "jump"),
    [
        ("void", "", "return;"),
        ("int", "return sum;", "return -1;"),
        ("bool", "return true;", "return false;"),
    ],
)
def test_guard_in_a_function_that_makes_one_move_returns_as_that_function_does(kind, ending, jump):
    source = f"""{kind} move(int at) {{
  int to = next[at];
  sum += score[to];
  {ending}
}}
int main() {{ if (last == 32) move(0); }}"""
    program = parsed(source, "cpp")
    edits = additions.guard_added(program, node(program, "sum += score[to]"), NO_BOARD)
    assert f"if (at == 32) {jump}" in [edit.text.strip() for edit in edits]
