"""Whether every failure in a JUnit file is one to start a process, as Wine has now and then."""

import re
import sys
from xml.etree import ElementTree

# What GCC says of its own child, and where Python's traceback ends.
UNSTARTED = re.compile(r"error: CreateProcess:|>\s+hp, ht, pid, tid = _winapi\.CreateProcess")


def only_unstarted(path):
    cases = ElementTree.parse(path).iter("testcase")
    failed = [case for case in cases if {"failure", "error"} & {each.tag for each in case}]
    return bool(failed) and all(UNSTARTED.search("".join(case.itertext())) for case in failed)


if __name__ == "__main__":
    sys.exit(not only_unstarted(sys.argv[1]))
