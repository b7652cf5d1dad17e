PYTHON ?= python3
BIN = .venv/bin

.PHONY: check test lint

check: .venv/installed
	$(BIN)/yutnori check

test: .venv/installed
	$(BIN)/pytest -n auto

lint: .venv/installed
	$(BIN)/pip install --quiet -e '.[lint]'
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -e '.[test]'
	touch $@
