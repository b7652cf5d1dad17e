name: Cross-check

on: [push, pull_request]

permissions:
  contents: read

jobs:
  cross-check:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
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
        uses: actions/upload-artifact@v4
        with:
          name: discrepancy-report
          path: |
            report.html
            report.json
