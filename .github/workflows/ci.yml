name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read

jobs:
  # Every check, with every toolchain.
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # the starters of earlier releases are read from history
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache: false
      - uses: actions/setup-node@v6
        with:
          node-version: "20"
      - uses: actions/setup-dotnet@v5
        with:
          dotnet-version: "10.0.x"
      - run: bash .ci/run

  # The installed wheel, and the tests that need no other toolchain and no POSIX signals.
  portable:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    env:
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install nox==2026.10.20 uv==0.13.15
      - run: nox -s wheel
      - run: nox -s tests -- tests/values tests/prompts tests/cache tests/test_released_files.py
