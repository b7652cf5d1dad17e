import subprocess
import sys

import pytest

from tests.helpers import write
from tests.unstarted import only_unstarted

UNSTARTED = (
    "def test_a():\n    said = 'gcc: error: Create' + 'Process: No such file'\n    assert 0\n"
)
REPORTED = "def test_c():\n    said = 'could not be started: Internal' + ' error'\n    assert 0\n"
WRONG = "def test_b():\n    assert 1 == 2\n"


@pytest.mark.parametrize(
    ("tests", "retried"),
    [(UNSTARTED + REPORTED, True), (UNSTARTED + WRONG, False), ("", False)],
)
def test_only_failures_to_start_a_process_are_retried(here, tests, retried):
    write("test_it.py", tests)
    options = "--showlocals", "--junitxml=r.xml", "--disable-plugin-autoload"
    subprocess.run([sys.executable, "-m", "pytest", *options], capture_output=True, check=False)
    assert only_unstarted("r.xml") == retried
