PYTHON ?= python3
BIN := .venv/bin
# pip does this for all but an editable package. Where Python may not write bytecode, as in many
# containers, each command would compile keyco again.
COMPILE := $(BIN)/python -m compileall -q keyco indexer

.PHONY: run install test check

run: install  ## Serve the demo. Options go in ARGS, as in `make run ARGS="--port 8080"`.
	$(BIN)/keyco serve --demo $(ARGS)

install: .venv/installed  ## Put `keyco` in .venv/bin.

test: .venv/installed-dev  ## Run the tests. pytest's options go in ARGS.
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile $(ARGS)

check: .venv/installed-dev  ## Check style, types, the direction of imports, and the migrations.
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	export KEYCO_HOME=.venv/check-home DATABASE_URL= && \
		$(BIN)/mypy && $(BIN)/keyco makemigrations --check --dry-run

# An environment without pip was broken off, and `venv` would not complete it.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "keyco needs Python 3.11 or later: name one, as in make PYTHON=python3.12")'
	$(PYTHON) -m venv --clear .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --disable-pip-version-check --editable .
	$(COMPILE)
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --disable-pip-version-check --editable '.[dev]'
	$(COMPILE)
	@touch $@ .venv/installed
