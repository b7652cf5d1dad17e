import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from oracle import packing
from oracle.plays import among, with_beginnings
from tests.helpers import seeded

SCORES = st.lists(st.integers(0, 40), max_size=10)


@seeded
@given(SCORES)
def test_code_gives_back_the_gains_and_every_beginning(scores):
    gains, code = [score for score in scores if score], packing.code_of(scores)
    assert packing.gains_of(np.array([code]))[:, 0].tolist() == [0] * (10 - len(gains)) + gains
    assert packing.has_every_gain(code) == (len(gains) == 10)
    starts = [packing.code_of(gains[:count]) for count in range(1, len(gains) + 1)]
    assert with_beginnings(np.array([code])).tolist() == starts
    assert all(packing.begins_with(code, start) for start in starts)
    assert packing.parent(code) == packing.code_of(gains[:-1])


@seeded
@given(st.lists(st.integers(0, 63), min_size=5, max_size=5), st.integers(0, 4), st.integers(0, 63))
def test_placing_a_piece_moves_no_other(squares, moved, to):
    position = 0
    for piece, square in [*enumerate(squares), (moved, to)]:
        position = packing.placed(position, piece, square)
    squares[moved] = to
    assert [packing.square_of(position, piece) for piece in range(5)] == squares


@seeded
@given(SCORES, SCORES)
def test_among_is_membership(keys, others):
    found = among(np.array(keys, np.int64), np.array(others, np.int64))
    assert found.tolist() == [key in others for key in keys]
