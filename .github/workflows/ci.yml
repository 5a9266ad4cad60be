name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # installing from a git URL needs a whole clone
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: bash .ci/run
