#!/bin/sh
# Run in a copy of this folder, with the wheel, pytest, pytest-xdist and mypy installed.
set -eu

test "$(pip show -f yutnori | sed -n 's|^  \([a-z_]*\)/.*|\1|p' | sort -u)" = yutnori
mypy --strict tests solvers
pytest -q -n 2 --seed 1 --import-mode=importlib

status=0
pytest -q -n 2 -k yutnori --junitxml junit.xml --yutnori-report r.md \
    --yutnori-solver solvers.mine:solve --yutnori-solver solvers/mine.py:constant >log || status=$?
tail -n 1 log
test "$status" = 1
grep -q 'solvers.mine:solve *| agrees' r.md
grep -q 'mine.py:constant: WRONG' r.md
if grep -q '<propert' junit.xml; then exit 1; fi

yutnori fix wrong.cpp --examples 0 --output r.html >log
grep -q 'if (from == FINISH) continue;' log
