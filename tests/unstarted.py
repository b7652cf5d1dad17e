"""Whether every failure in a JUnit file is one to start a process, as Wine has now and then."""

import re
import sys
from xml.etree import ElementTree

UNSTARTED = re.compile(
    r"error: CreateProcess:"  # GCC, of its own child.
    r"|>\s+hp, ht, pid, tid = _winapi\.CreateProcess"  # The end of Python's traceback.
    r"|could not be started: Internal error"  # A report of ours.
)


def only_unstarted(path):
    cases = ElementTree.parse(path).iter("testcase")
    failed = [case for case in cases if {"failure", "error"} & {each.tag for each in case}]
    return bool(failed) and all(UNSTARTED.search("".join(case.itertext())) for case in failed)


if __name__ == "__main__":
    sys.exit(not only_unstarted(sys.argv[1]))
