"""The loop on texts alone."""

from yutnori.repairing.loop import MOST_EDITS, Repair, Step, repaired


def adding(*steps):
    """Each step adds a line. One in capitals also adds departures."""
    waiting = iter(steps)

    def step_from(text):
        line = next(waiting, None)
        return line and Step(text + line.lower().encode() + b"\n", line.islower())

    return step_from


def has(*lines):
    return lambda text: {each.encode() for each in lines} <= set(text.split())


def test_edits_add_up_and_the_whole_check_runs_once():
    checked = []
    found = repaired(b"x\n", adding("a", "b"), has("a", "b"), lambda t: not checked.append(t))
    assert (found, checked) == (Repair(b"x\na\nb\n", True), [b"x\na\nb\n"])


def test_part_that_is_not_needed_is_undone():
    found = repaired(b"x\n", adding("a", "junk", "b"), has("a", "b"), has("a", "b"))
    assert found == Repair(b"x\na\nb\n", True)


def test_part_that_only_the_whole_check_needs_is_kept():
    needed = ["b"]

    def passes_all(text):
        needed.append("a")  # Its failing input is known from now on.
        return has("a", "b")(text)

    found = repaired(b"x\n", adding("a", "b"), lambda text: has(*needed)(text), passes_all)
    assert found == Repair(b"x\na\nb\n", True)


def test_text_that_fails_the_whole_check_is_no_patch():
    assert repaired(b"x\n", adding("a"), has("a"), has("b")) == Repair(b"x\na\n", False)


def test_progress_is_offered_only_up_to_the_first_edit_that_adds_departures():
    assert repaired(b"x\n", adding("a", "C", "d"), has("b"), has("b")) == Repair(b"x\na\n", False)
    assert repaired(b"x\n", adding("C"), has("b"), has("b")) is None


def test_it_stops_when_nothing_helps_or_after_its_last_edit():
    assert repaired(b"x\n", adding(), has("a"), has("a")) is None
    found = repaired(b"", adding(*"c" * 20), has("a"), has("a"))
    assert found.text == b"c\n" * MOST_EDITS
