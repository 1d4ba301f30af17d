name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup target add wasm32-unknown-unknown
      - run: GOBIN="$HOME/.cargo/bin" go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.7
      # The checks install system packages, so they run as root with this user's toolchain.
      - run: sudo --preserve-env env "PATH=$PATH" "HOME=$HOME" bash .ci/run
