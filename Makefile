PYTHON ?= python3
BIN := .venv/bin

.PHONY: setup demo lint pytest test benchmark

setup: .venv/.ready

.venv/.ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode --editable ".[dev]"
	$(BIN)/keyness install-model en_core_web_sm
	touch $@

.venv/.languages: .venv/.ready
	$(BIN)/keyness install-model de_core_news_sm
	$(BIN)/keyness install-model zh_core_web_sm
	touch $@

# The peers pin other versions of NumPy and Polars, so they live apart.
.venv/peers/.ready: .venv/.ready benchmarks/peers/requirements.txt
	$(PYTHON) -m venv .venv/peers
	.venv/peers/bin/python -m pip install --quiet --requirement benchmarks/peers/requirements.txt
	touch $@

demo: .venv/.ready
	$(BIN)/keyness demo --report demo-report.html

lint: .venv/.ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

test: lint pytest

# The workers fill the cores, so libraries' own threads would only spin. Files go in order, so the slow ones start early.
pytest: .venv/.languages
	$(BIN)/python -m compileall -q spacy_keyness
	OPENBLAS_NUM_THREADS=1 POLARS_MAX_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

benchmark: .venv/peers/.ready
	$(BIN)/python benchmarks/run.py $(ONLY)
