PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed
NODE_TOOLS := node_modules/.installed
HAS_NPM := $(shell command -v npm)

# The tests start hundreds of processes, and each would compile every module again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: up test test-all lint lint-web bench soak fuzz openapi constraints install

# Options go in ARGS: make up ARGS="--port 9000", make test ARGS="-k dice"
up: $(INSTALLED)
	@exec $(BIN)/vespers up $(ARGS)

test: install
	$(BIN)/pytest -n 2 --dist worksteal -m "not long" $(ARGS)

test-all: install
	$(BIN)/pytest -n 2 --dist worksteal $(ARGS)

lint: $(INSTALLED) lint-web
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-web: $(NODE_TOOLS)
	npm run --silent lint

bench: $(INSTALLED)
	QUICK=$(QUICK) $(BIN)/python -m tests.bench $(ARGS)

# SEED=2 gives other faults in another order.
soak: $(INSTALLED)
	FAULTS=$(or $(FAULTS),200) $(BIN)/pytest -q -s tests/faults/test_faults.py -k nothing_is_lost

# atheris has no build for every platform, so it is installed only here. ARGS: seconds for each, then readers.
fuzz: $(INSTALLED)
	$(BIN)/python -m pip install --quiet atheris==3.0.0
	$(BIN)/python -m tests.fuzz $(ARGS)

# Written aside first, so that a failure does not empty the committed file.
openapi: $(INSTALLED)
	$(BIN)/vespers openapi > $(VENV)/openapi.json
	mkdir -p openapi
	mv $(VENV)/openapi.json openapi/vespers.json

# After a change of dependencies: pins whatever is installed.
constraints: $(INSTALLED)
	$(BIN)/python -m pip freeze --all --exclude setuptools --exclude-editable > constraints.txt

install: $(INSTALLED) $(if $(HAS_NPM),$(NODE_TOOLS))

# pip comes first, as the one that ships with Python 3.11 takes twice as long to choose packages.
$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Vespers needs Python 3.11 or later: try make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --no-compile -c constraints.txt pip
	$(BIN)/python -m pip install --quiet --no-compile -c constraints.txt -e '.[dev]'
	touch $@

$(NODE_TOOLS): package.json
	@test -n "$(HAS_NPM)" || { echo "Checking the browser client needs Node.js and npm." >&2; exit 1; }
	npm install --loglevel=error
	touch $@
