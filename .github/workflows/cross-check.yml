name: Cross-check

on: [push, pull_request]

permissions:
  contents: read

jobs:
  cross-check:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install
        run: python -m pip install -e . pytest pytest-xdist
      - name: Cross-check the solvers
        run: >
          python -m pytest -n auto tests/test_crosscheck.py
          --hypothesis-profile=ci --hypothesis-seed="$GITHUB_RUN_ID"
          --yutnori-report=report.md --yutnori-report=report.html --yutnori-report=report.json
      - name: Put the report in the step summary
        if: ${{ !cancelled() }}
        run: cat report.md >> "$GITHUB_STEP_SUMMARY"
      - name: Keep the report
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: discrepancy-report
          path: |
            report.html
            report.json

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install
        run: python -m pip install -e . pytest pytest-xdist
      # The tests would pass without a sandbox too, since `check` then runs unconfined.
      - name: Require the sandbox
        env:
          LEAST: ${{ runner.os == 'Windows' && 'WRITES' || 'FULL' }}
        run: >
          python -c "import os; from yutnori.running.protection import Protection, require;
          require(Protection[os.environ['LEAST']], 'check')"
      - name: Test building, running and the limits
        if: ${{ !cancelled() }}
        run: >
          python -m pytest -n auto tests/yutnori/running tests/yutnori/sandbox
          tests/yutnori/languages/test_real_files.py
      - name: Test what only Windows has
        if: ${{ !cancelled() && runner.os == 'Windows' }}
        run: python -m pytest -n auto tests/yutnori/test_windows.py
