import pytest

from tests.helpers import ids, result_of, slipped
from tests.students.slips import NINETEEN

pytestmark = [pytest.mark.usefixtures("here"), pytest.mark.slow]


@pytest.mark.parametrize(
    ("name", "edit", "cause", "text"),
    [
        ("table.c", ("horse[i] = next;", "horse[i] = next << 20;"), "sanitizer-says", "board[now]"),
        ("lanes.py", ("at >= len", "at > len"), "crashes-at", "if ROADS[lane][at] == 40:"),
        ("Main.java", ("boolean[33]", "boolean[32]"), "crashes-at", "taken[to]) continue;"),
    ],
    ids=["c", "python", "java"],
)
@pytest.mark.usefixtures("no_mistakes_named")
def test_crash_names_its_line(name, edit, cause, text):
    result = result_of(slipped(name, edit), budget=0.5)
    assert (result.verdict, result.cause.id) == ("crash", cause)
    assert text in result.cause.params["text"]


def test_wrong_solver_that_also_crashes_is_told_of_both():
    crash = "dfs(0, 0);", "dfs(0, 0); if (dice[0] == 3 && dice[1] == 3) return 3;"
    result = result_of(slipped("table.c", NINETEEN, crash))
    assert ids(result) == {"score:inner-19:18"}
    assert {"also-unanswered", "also-wrong"} & {note.id for note in result.notes}
