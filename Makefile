PYTHON ?= python3
HOST ?= 127.0.0.1
PORT ?= 8000
DATA ?= data
TABLES ?= 200
FAULTS ?= 100
SEED ?= 1
KIT ?=

BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python
AS_ROOT := $(if $(filter 0,$(shell id -u)),,sudo env "PATH=$$PATH:/usr/sbin:/sbin" PYTHONDONTWRITEBYTECODE=1)
TYPE_OPTIONS := --default-non-nullable=false --empty-objects-unknown

.PHONY: run portal install test test-rules test-sites quick chaos deployments bench check types browser compiled lock catalogues dashboards vendor

run: install ## Start everything and print the address
	@exec $(BIN)/kahvehane up --host $(HOST) --port $(PORT) --data $(DATA)

install: .venv/run.done ## Make .venv, and fetch the servers that this machine lacks
	@$(BIN)/kahvehane setup

portal: install .venv/test.done node_modules/.package-lock.json ## Start the example portal, with the games inside it
	@CADDY=$$($(BIN)/python -c 'from tests.support.caddy import systems_caddy; print(systems_caddy())') \
		PATH="$(CURDIR)/$(BIN):$$PATH" exec examples/portal/start

test: install .venv/test.done browser compiled node_modules/.package-lock.json ## Run every test, on real servers and a real browser
	$(MAKE) --jobs 2 --keep-going --no-print-directory test-rules test-sites

# The first tests with servers mostly wait, so the pure ones run beside them. Their output is held until they end.
test-rules:
	@output=$$($(BIN)/pytest -q -p no:cacheprovider tests/rules 2>&1); status=$$?; echo "$$output"; exit $$status

test-sites:
	$(BIN)/pytest --numprocesses 3 --durations 40 --ignore tests/rules

quick: install .venv/test.done compiled ## Run the tests that need no server, and one match of each game
	$(BIN)/pytest --numprocesses 2 tests/site/test_smoke.py tests/rules

chaos: install .venv/test.done compiled ## Play through faults on a cluster, and check that nothing was lost
	$(BIN)/python -m tests.chaos --tables $(TABLES) --faults $(FAULTS) --seed $(SEED)

deployments: install .venv/test.done node_modules/.package-lock.json ## Run what deploy/ ships, on machines of its own; it needs root
	$(AS_ROOT) $(BIN)/pytest -p no:cacheprovider --timeout 1800 --durations 10 -ra tests/deployments

bench: install .venv/test.done ## Measure speed; beside other servers, given KIT=their folder
	$(BIN)/python -m benchmarks.speed $(if $(KIT),--kit $(KIT))

check: types ## Lint and type-check
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	node_modules/.bin/tsc
	node_modules/.bin/prettier --log-level warn --check '{services,examples}/**/*.{js,ts,css}' '!**/vendor/**'

types: .venv/test.done node_modules/.package-lock.json .types/pig ## Generate the scripts' types from the served schemas
	PYTHONPATH=examples/pig:.types/pig $(BIN)/python -m tests.script_types
	node_modules/.bin/openapi-typescript .types/api.json --output .types/api.d.ts $(TYPE_OPTIONS)
	node_modules/.bin/openapi-typescript .types/socket.json --output .types/socket.d.ts $(TYPE_OPTIONS)

browser: .venv/test.done
	@$(BIN)/python -m tests.support.browsers

lock: $(BIN)/uv ## Pin the dependencies of pyproject.toml again
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate --no-emit-package bgsage \
		pyproject.toml --extra test -o requirements/test.txt
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate --no-emit-package bgsage \
		pyproject.toml -c requirements/test.txt -o requirements/run.txt

catalogues: .venv/run.done ## Bring the Turkish catalogues in step with the pages and scripts
	$(BIN)/python -m kahvehane_gateway.extract

dashboards: .venv/test.done ## Write what deploy/ generates: Grafana's dashboards and NATS's users
	$(BIN)/python deploy/grafana/dashboards.py
	$(BIN)/kahvehane nats-users > deploy/nats/users.conf

vendor: ## Bundle the browser verifier's cryptography again
	bash deploy/bundle-noble

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Kahvehane needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

compiled: .venv/run.done # once, and not in each of the hundreds of processes that tests start
	@$(BIN)/python -m compileall -q shared services tests/support tests/chaos

.venv/run.done: pyproject.toml requirements/run.txt | $(BIN)/uv
	$(INSTALL) -r requirements/run.txt -e .
	@touch $@

.venv/test.done: requirements/test.txt .venv/run.done
	$(INSTALL) -r requirements/test.txt
	@touch $@

.types/pig: examples/pig/pyproject.toml | $(BIN)/uv # for its entry points, outside .venv so that `make run` has no Pig
	$(INSTALL) --no-deps --reinstall --target $@ examples/pig
	@touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund
