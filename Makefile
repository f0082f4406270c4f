# The Python that makes .venv: `make test PYTHON=python3.12` picks another.
PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
JAVA := $(if $(JAVA_HOME),$(JAVA_HOME)/bin/java,java)

.PHONY: demo test lint setup cluster-check crash-check install-check lock java

demo: setup
	$(BIN)/searchlogs demo --out demo-study

test: setup
	$(BIN)/python -m pytest

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# A Spark standalone cluster, then an S3-compatible server, both on loopback.
cluster-check: setup
	$(BIN)/python checks/cluster.py
	$(BIN)/python checks/object_store.py

KILLS ?= 20
crash-check: setup
	$(BIN)/python checks/crashes.py --kills $(KILLS)

# Installs a wheel, and the last commit through a git URL, outside the checkout.
install-check: setup
	$(BIN)/python checks/install.py

setup: java $(INSTALLED)

java:
	@"$(JAVA)" -version 2>&1 | grep -Eq 'version "(1[7-9]|[2-9][0-9])' || { \
	  echo 'Java 17 or newer is needed: install it with `apt install openjdk-17-jre-headless` or `brew install openjdk@17`, or point JAVA_HOME at it.' >&2; exit 1; }

$(BIN)/pip:
	@$(PYTHON) -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
	  echo 'searchlogs needs Python 3.11 or newer, with venv: install it with `apt install python3-venv` or `brew install python@3.12`, or name it with `make PYTHON=python3.12`.' >&2; exit 1; }
	$(PYTHON) -m venv .venv

$(INSTALLED): requirements.lock pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --no-deps --requirement requirements.lock --editable .
	@touch $@

# Keeps the versions in the lock where pyproject.toml allows. `make lock UPGRADE=1` takes the newest.
lock: $(INSTALLED)
	$(BIN)/uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 --quiet \
	  --no-header --no-annotate --output-file requirements.lock $(if $(UPGRADE),--upgrade)
