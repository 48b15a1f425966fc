PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test test-browsers test-windows lint bench bench-quick faults reference lock

$(VENV)/ready: requirements.lock pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet -r requirements.lock
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

demo: $(VENV)/ready
	$(BIN)/hero demo

test: $(VENV)/ready
	$(BIN)/python -m pytest -n auto

test-browsers: $(VENV)/ready
	xvfb-run -a $(BIN)/python -m pytest tests/cli/web/console/other_browsers.py

test-windows: $(VENV)/ready
	PYTHON=$(BIN)/python .ci/windows -m pytest -n auto </dev/null

lint: $(VENV)/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/ready
	$(BIN)/python -m benchmarks.speed

bench-quick: $(VENV)/ready
	$(BIN)/python -m benchmarks.speed --quick

faults: $(VENV)/ready
	$(BIN)/python -m benchmarks.faults

reference: $(VENV)/ready
	$(BIN)/python -m cli.reference > docs/commands.md

lock:
	uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-header --no-annotate pyproject.toml -o requirements.lock
