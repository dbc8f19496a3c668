PYTHON ?= python$(shell cat .python-version)
PORT ?= 8000
BIN := .venv/bin
ASK := $(BIN)/videoseek ask demo/webinar.mp4 --subtitles demo/webinar.srt

.PHONY: demo test test-postgres check lint setup

demo: setup
	$(BIN)/python -m fixtures.webinar demo
	$(ASK) "Does the presenter promise a return?"
	$(ASK) "How long is the risk warning shown?"
	$(BIN)/videoseek serve --port $(PORT)

test: setup
	$(BIN)/pytest -n 2

test-postgres: setup
	$(BIN)/pytest -n 2 --postgres -m "not local_models" tests/audit tests/dashboard tests/test_docs.py

check: lint
	$(BIN)/pytest -n 2 -q -m "not slow"

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

setup: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[local,postgres,s3,dev]'
	touch $@
