PYTHON ?= python3
BIN := .venv/bin
QUESTION := What return does the presenter promise?

.PHONY: demo test check lint setup

demo: setup
	$(BIN)/python -m fixtures.webinar demo
	$(BIN)/videoseek ask demo/webinar.mp4 "$(QUESTION)" --subtitles demo/webinar.srt

test: setup
	$(BIN)/pytest -n 2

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
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[local,postgres,dev]'
	touch $@
