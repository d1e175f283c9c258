PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench docs

run: .venv/.run
	@$(BIN)/evolab $(ARGS)

test: .venv/.dev
	$(BIN)/pytest -n 2 $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.bench
	$(BIN)/python -m benchmarks $(ARGS)

docs: .venv/.dev
	$(BIN)/python -m docs.settings
	$(BIN)/python -m docs.screenshots

$(BIN)/python:
	@$(PYTHON) -m venv .venv

# Set-up talks on standard error, so that `make run ARGS="--batch --json"` prints only JSON.
.venv/.run: pyproject.toml | $(BIN)/python
	@echo "Installing evolab into .venv (once, about a minute)" >&2
	@$(BIN)/pip install -q -e . >&2
	@touch $@

.venv/.dev .venv/.bench: .venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q -e ".[$*]"
	@touch $@ .venv/.run
