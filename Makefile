PYTHON ?= python3
BIN = .venv/bin
# Without cached bytecode, each of the tests' many Python processes would compile all it imports.
unexport PYTHONDONTWRITEBYTECODE
# A process is slow to start under Wine, so this is only what differs there.
ON_WINDOWS = test_windows.py cli/test_outputs.py \
	cli/test_commands.py::test_korean_locale_and_a_terminal_that_cannot_show_it \
	running/test_limits.py::test_limit_holds_and_leaves_no_process \
	running/test_limits.py::test_native_program_gets_the_judges_stack_whatever_the_shells_is \
	running/test_functions.py::test_whatever_a_function_does_ends_in_a_verdict \
	languages/test_real_files.py::test_language_runs_from_an_awkward_path_and_writes_nothing_there \
	languages/test_real_files.py::test_command_is_split_but_never_given_to_a_shell \
	grading/test_grade.py::test_missing_compiler_is_no_grade_and_is_not_kept \
	proofs/test_proofs.py::test_prefix_agrees_and_counts_towards_a_wider_one
WINE_PYTEST = tests/wine.sh -m pytest -o cache_dir=.wine/cache $(addprefix tests/yutnori/,$(ON_WINDOWS))

.PHONY: check test test-slow lint test-wheel test-windows test-compilers test-unprivileged

check: .venv/cross-check
	@mkdir -p build; $(BIN)/yutnori check --output build/report.md --output build/report.html \
		--output build/report.json; status=$$?; \
		echo; echo 'The report is in build/report.md, .html and .json'; exit $$status

test: .venv/installed
	$(BIN)/pytest -n auto --dist worksteal -m "not slow"

# Whole checks of faulty programs, audits of the committed data, Dask and the browsers.
test-slow: .venv/installed
	PATH="$$PATH:$(CURDIR)/.compilers/geckodriver/bin" $(BIN)/pytest -n auto --dist worksteal -m slow

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32 --follow-imports silent yutnori/sandbox/windows.py yutnori/system/windows.py
	$(BIN)/lint-imports

test-wheel: .venv/tools
	set -e; scratch=$$(mktemp -d); trap 'rm -rf "$$scratch"' EXIT; \
	$(BIN)/python -m build --outdir "$$scratch" . >/dev/null; \
	cp -r tests/user_project "$$scratch"; cp examples/wrong.cpp "$$scratch/user_project"; \
	$(PYTHON) -m venv "$$scratch/venv"; . "$$scratch/venv/bin/activate"; \
	pip install --quiet --no-compile "$$scratch"/*.whl pytest pytest-xdist mypy; \
	cd "$$scratch/user_project"; ./try.sh; \
	pip uninstall --quiet --yes numba; yutnori check wrong.cpp | grep 'need Numba'; \
	pip install --quiet pytest==7.1.3 pluggy==1.0.0; \
	echo 'def test_under_an_old_pluggy(): assert 1 + 1 == 2' > ../test_old.py; \
	pytest -q -p no:xdist -p no:xdist.looponfail -p no:hypothesispytest ../test_old.py

# For root: the sandbox's tests once more, as an ordinary user with the system's Python.
test-unprivileged: .venv/installed
	set -e; scratch=$$(mktemp -d); trap 'rm -rf "$$scratch"' EXIT; \
	git ls-files -z | xargs -0 cp --parents -t "$$scratch"; cd "$$scratch"; \
	/usr/bin/python3 -m venv --without-pip .venv; \
	$(CURDIR)/$(BIN)/pip --python .venv/bin/python install --quiet --no-compile -e . pytest; \
	chown -R 65534 .; setpriv --reuid 65534 --regid 65534 --clear-groups \
		env -i HOME="$$scratch" PATH=/usr/bin:/bin YUTNORI_SKIP_NOTHING=1 \
		.venv/bin/pytest -q --basetemp "$$scratch/tmp" tests/yutnori/sandbox/test_sandbox.py

# Compilers that are older and newer than the judge's, from conda-forge.
test-compilers: .venv/installed
	set -e; for tool in gcc=14 openjdk=8 openjdk=25; do \
	test -d .compilers/$$tool/bin || micromamba create -y -q -p $(CURDIR)/.compilers/$$tool -c conda-forge $$tool; \
	PATH="$(CURDIR)/.compilers/$$tool/bin:$$PATH" $(BIN)/pytest -q tests/yutnori/languages/test_machines.py \
		-k 'implicit or release or would_not_start'; done

# Wine now and then fails to start a process. If nothing else failed, those tests get one more try.
test-windows: .venv/tools
	rm -f .wine/tests.xml
	$(WINE_PYTEST) --showlocals -o junit_logging=all --junitxml=.wine/tests.xml || \
		($(BIN)/python tests/unstarted.py .wine/tests.xml && $(WINE_PYTEST) --last-failed)

# The cross-check runs as a command, or under pytest-xdist.
.venv/cross-check: pyproject.toml
	@echo 'Installing into .venv, which takes about a minute the first time...'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -e . 'pytest>=8' pytest-xdist
	touch $@

.venv/installed: .venv/cross-check
	@echo 'Installing what the tests need...'
	$(BIN)/pip install --quiet -e '.[test]'
	touch $@

.venv/tools: .venv/installed
	$(BIN)/pip install --quiet -e '.[lint]'
	touch $@
