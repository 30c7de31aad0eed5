# `make run`, `make demo` and `make test` need only Python 3.11 or later. They install pinned versions into .venv.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint requirements.lock
# Tests start many Python processes, and each starts sooner with cached bytecode.
PYTEST := env -u PYTHONDONTWRITEBYTECODE $(BIN)/python -m pytest -q --numprocesses auto --maxprocesses 4 --dist worksteal

.PHONY: run demo test test-postgres install models crossvalidate benchmarks lock migrations

demo: install
	@$(BIN)/pubwatch demo

run: install
	@$(BIN)/pubwatch serve

test: .venv/installed-dev
	$(PYTEST)

# The service's tests again, on a PostgreSQL server that Debian's pg_virtualenv starts for them and then removes.
test-postgres: .venv/installed-dev
	pg_virtualenv -t -o log_checkpoints=off $(PYTEST) --postgres tests/service tests/web tests/upgrade

install: .venv/installed

# These three need the labelled corpus. docs/development/training.md and docs/reference/speed.md describe them.
CORPUS ?= ../shared/corpus

models: .venv/installed-training
	$(BIN)/python -m training --corpus $(CORPUS)

crossvalidate: .venv/installed-training
	$(BIN)/python -m training.crossvalidate --corpus $(CORPUS)

benchmarks: .venv/installed-dev build/peers/installed
	$(BIN)/python -m benchmarks --corpus $(CORPUS) --peers build/peers/bin/python

# After changing the dependencies in pyproject.toml. This target alone needs uv.
lock:
	PATH="$(BIN):$$PATH" uv pip compile pyproject.toml --all-extras --group build --group dev --universal --python-version 3.11 \
		--custom-compile-command "make lock" --no-annotate --quiet --output-file requirements.lock

# After changing src/pubwatch/service/models.
migrations: .venv/installed-dev
	$(BIN)/django-admin makemigrations service --no-header --settings pubwatch.service.db.config
	$(BIN)/ruff check --fix --quiet src/pubwatch/service/migrations
	$(BIN)/ruff format src/pubwatch/service/migrations

.venv/installed: pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("pubwatch needs Python 3.11 or later: try make PYTHON=python3.11")'
	@echo "Installing pubwatch into .venv. This is needed only once."
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@$(INSTALL) editables hatchling
	@$(INSTALL) --no-build-isolation --editable .
	@touch $@

.venv/installed-dev: .venv/installed
	@$(INSTALL) --requirement requirements.lock
	@touch $@

.venv/installed-training: .venv/installed training/requirements.txt
	@$(INSTALL) --requirement training/requirements.txt
	@touch $@

# The programs that the benchmarks run beside pubwatch, apart from its own dependencies.
build/peers/installed: benchmarks/requirements.txt
	@$(PYTHON) -m venv build/peers
	@build/peers/bin/python -m pip install --quiet --disable-pip-version-check --requirement $<
	@touch $@
