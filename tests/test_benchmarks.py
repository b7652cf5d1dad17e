import difflib
from itertools import product

from benchmarks.slipping import PROGRAMS, slipped


def programs(which):
    return [
        (PROGRAMS / name).read_text() for name in {slip.program for (slip,) in slipped(which, 0)}
    ]


def test_held_out_slips_share_no_program_with_the_tuning_set():
    """Not even under another name, or with a few words changed."""
    tuning, held_out = programs("tuning"), programs("held-out")
    assert len(tuning) >= 8 and len(held_out) >= 12
    for one, other in product(tuning, held_out):
        assert difflib.SequenceMatcher(None, one.split(), other.split()).ratio() < 0.7
