"""One build for many edits, and the tests that a run's plays give."""

from contextlib import closing

import numpy as np
import pytest

from oracle.dice import SAMPLES
from oracle.packing import last_gain, parent
from tests.helpers import needs, slipped, write
from tests.students.slips import NINETEEN
from tests.yutnori.explaining.test_traces import tracer_of
from yutnori.checking import naming
from yutnori.checking.budget import Budget
from yutnori.checking.more import Lab
from yutnori.checking.options import Options
from yutnori.checking.progress import SILENT
from yutnori.explaining.mutating.bench import Bench, Subject
from yutnori.explaining.mutating.outcomes import play_tests
from yutnori.explaining.tracing.orders import UNTRACED
from yutnori.explaining.tracing.traces import TracedPlays, layered_key
from yutnori.languages.edits import replaced
from yutnori.languages.syntax import Parsed, conditions
from yutnori.running.pool import Pool

pytestmark = pytest.mark.usefixtures("here")


@pytest.fixture
def lab():
    with closing(Pool(1)) as pool:
        yield Lab(pool, Budget(0, pool), SILENT)


def test_edit_that_does_not_compile_is_dropped_and_the_others_can_be_switched_on(lab):
    needs("gcc")
    source = '#include <stdio.h>\nint a;\nint main(void) {\n  puts(a > 1 ? "7" : "190");\n}\n'
    (solver,) = naming.solvers([write("a.c", source)], Options())
    program = Parsed(source, solver.language)
    (condition,) = conditions(program)
    broken, sound = (replaced(condition, code, "expression") for code in ("undeclared", "a < 1"))
    with closing(Bench(Subject(solver, program), [broken, sound], lab)) as bench:
        assert (bench.holds(broken), bench.holds(sound)) == (False, True)
        answers = [bench.run(edit, SAMPLES[0], UNTRACED, 1).answer for edit in (None, sound)]
    assert answers == [190, 7]


def test_program_that_may_prune_fails_only_the_tests_where_it_makes_an_illegal_move(lab):
    with tracer_of(slipped("table.c", NINETEEN)) as tracer:
        subject = Subject(tracer.solver, tracer.parsed, tracer.reading)
    with closing(Bench(subject, [], lab)) as bench:

        def tests(may_prune):
            run = lambda *arguments: bench.run(None, *arguments)  # noqa: E731
            return play_tests(subject.reading, run, SAMPLES[1], 19, 2, may_prune=may_prune)

        strict, lenient = tests(False), tests(True)
    assert 19 in last_gain(np.setdiff1d(strict.required, strict.tried))
    assert np.isin(lenient.required, lenient.tried).all() and lenient.failing.any()


def test_move_of_a_layered_search_leads_to_the_node_that_the_next_move_starts_from():
    keys = layered_key(turn=np.array([1, 2]), total=np.array([10, 23]), gain=np.array([10, 13]))
    trace = TracedPlays(SAMPLES[0], keys, keys, 23, keys, layered=True)
    assert trace.ends(keys[:1]) == parent(keys[1:])
