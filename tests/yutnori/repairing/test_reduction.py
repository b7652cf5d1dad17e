"""From a proposal to the few lines that matter, on texts alone."""

import pytest

from yutnori.languages import language_of
from yutnori.repairing import patches
from yutnori.repairing.asking import proposal_in
from yutnori.repairing.dead_code import without_dead_code
from yutnori.repairing.reduction import shortest_patch
from yutnori.repairing.restoring import restored


def has(*lines):
    return lambda text: {line.encode() for line in lines} <= set(text.split())


def test_changes_that_are_not_needed_are_undone_and_the_whole_check_runs_once():
    checked = []
    text = b"junk\nx\na\njunk\nb\nY\n"
    found = shortest_patch(b"x\ny\n", text, has("a", "b"), lambda text: not checked.append(text))
    assert [found] == checked and sorted(found.split()) in (
        [b"a", b"b", b"x", b"y"],
        [b"a", b"b", b"x"],
    )


def test_change_that_only_the_whole_check_needs_is_kept():
    needed = ["b"]

    def passes_all(text):
        needed.append("a")  # Its failing input is known from now on.
        return has("a", "b")(text)

    text = b"x\na\nb\n"
    assert shortest_patch(b"x\n", text, lambda text: has(*needed)(text), passes_all) == text


def test_text_that_fails_the_whole_check_or_changes_nothing_is_no_patch():
    assert shortest_patch(b"x\n", b"x\na\n", has("a"), has("b")) is None
    assert shortest_patch(b"x\n", b"x\n", has("x"), has("x")) is None


def test_rewrite_is_told_from_a_patch():
    old = b"a\nb\n\nc\nd\n"
    assert not patches.is_a_rewrite(old, b"a\nB\n\nc\nd\ne\n")
    assert patches.is_a_rewrite(old, b"A\nB\n\nC\nd\n")
    assert patches.is_a_rewrite(old, b"1\n2\n3\n4\n5\nexit\n" + old)


@pytest.mark.parametrize(
    ("reply", "proposal"),
    [
        ("int x;\n", "int x;\n"),
        ("Use `y`:\n```\ny\n```\nSo:\n```cpp\nint y;\n\treturn;\n```\n", "int y;\n\treturn;\n"),
        ("1. Here:\n   ````py\n   s = '```'\n   ````", "s = '```'\n"),
        ("```c\r\nint cut_short;\r\n", "int cut_short;\n"),
    ],
)
def test_proposal_is_the_longest_fenced_block_or_else_the_whole_reply(reply, proposal):
    assert proposal_in(reply) == proposal


def test_c_proposal_gets_back_its_names_comments_and_layout():
    original = (
        "int go(int n) { // 탐색\r\n\tfor (int i=0;i<4;i++) {\r\n\t\tint p=at[i];\r\n"
        "\t\t/* next */\r\n\t\tif (busy[p+n]) continue;\r\n\t}\r\n}"
    )
    proposal = """/** Search. */
int search(int turn)
{
    for (int i = 0; i < 4; i++)
    {
        int position = at[i];
        if (position == END) continue; // FIX: skip a finished piece
        if (busy[position + turn])
            continue;
    }
}
"""
    guard = "\t\tif (p == END) continue;\r\n"
    found = restored(original, proposal, "C++")
    assert guard in found and found.replace(guard, "") == original


def test_python_proposal_gets_back_its_indent_but_keeps_a_change_of_it():
    original = "def f(a):\n  for x in a:  # all\n    y=x\n    return y\n"
    proposal = 'def f(dice):\n    """Go."""\n    for x in dice:\n        y = x\n    return y\n'
    assert restored(original, proposal, "Python") == original.replace("    return", "  return")


def test_guard_that_a_new_one_makes_unreachable_is_removed_and_a_live_one_stays():
    guards = "  if (p == 21) continue;\n", "  if (busy[p]) continue;\n"
    old = "void f() { for (;;) {\n{}{}} }\n".replace("{}{}", "".join(guards))
    new = old.replace(guards[0], "  if (at[i] == 21) return;\n" + guards[0])

    def passes(text):
        return b"busy[p]) continue" in text

    found = without_dead_code(old.encode(), new.encode(), language_of("a.c"), passes)
    assert found.decode() == new.replace(guards[0], "")
