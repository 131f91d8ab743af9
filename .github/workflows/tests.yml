name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  tests:
    name: ${{ matrix.os }}, Python ${{ matrix.python }}, ${{ matrix.versions }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, python: "3.13", versions: highest }
          - { os: macos-latest, python: "3.13", versions: highest }
          - { os: windows-latest, python: "3.13", versions: highest }
          - { os: ubuntu-latest, python: "3.11", versions: lowest-direct }
          - { os: ubuntu-latest, python: "3.15", versions: highest }
    env:
      OPENBLAS_NUM_THREADS: "1"
      UV_SYSTEM_PYTHON: "1"
    defaults:
      run:
        shell: bash
    steps:
      # The tests compare bytes, so line ends must stay as they are.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Install
        # The tools of the tests have no bounds. They come second, and leave the rest as it is.
        run: |
          python -m pip install uv
          uv pip install --resolution ${{ matrix.versions }} --requirements pyproject.toml --extra demo --extra documents --extra dask
          uv pip install --editable ".[dev]"
          for model in en_core_web_sm de_core_news_sm; do keyness install-model "$model"; done
      - run: pytest --numprocesses auto --dist loadfile
