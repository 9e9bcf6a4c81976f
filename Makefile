PYTHON ?= python3
DATA ?= ../shared/data
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: site test lint bench reproduce validate reference constraints

site: .venv/installed
	$(BIN)/corpuslens demo --out site/public

test: .venv/installed-test
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadgroup

lint: .venv/installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# These three read the real datasets from DATA/<slug>/.
bench: .venv/installed-test
	$(BIN)/python benchmarks/compare.py --data-dir $(DATA) $(ROWS)

reproduce: .venv/installed-test
	$(BIN)/python benchmarks/reproduce.py --data-dir $(DATA)

validate: .venv/installed-test
	$(BIN)/python benchmarks/validate.py --data-dir $(DATA) $(CHECKS)

# Rewrites datasets/reference/. CACHE names a cache folder, and SITE an atlas that is already built.
reference: .venv/installed
	$(BIN)/python tools/reference.py --data-dir $(DATA) $(if $(CACHE),--cache-dir $(CACHE)) $(if $(SITE),--site $(SITE))

# Pins what is installed now. torch loses the suffix of its build, which differs by platform.
constraints:
	$(BIN)/python -m pip freeze --exclude-editable | sed 's/+cpu$$//' > constraints.txt

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e .
	touch $@

.venv/installed-test: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e '.[test]'
	touch $@ .venv/installed
