name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  check:
    name: ${{ matrix.name }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: Format, lint, types, generated agents and tests
            runner: ubuntu-24.04
            run: .ci/run
          - name: The compiled binary on Linux
            runner: ubuntu-24.04
            run: npx -y deno@2.9.6 task test --compiled tests/e2e
          # macOS has no bubblewrap or systemd. With CI=false, the tests that need them are skipped by name.
          - name: The compiled binary on macOS
            runner: macos-latest
            run: CI=false npx -y deno@2.9.6 task test --compiled tests/e2e
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
          # The update test builds the first release from the history.
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      # The tests take actionlint, Gitea and the forges' tools from conda-forge.
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: ${{ runner.temp }}/bin/micromamba
          init-shell: none
      - run: echo "$RUNNER_TEMP/bin" >>"$GITHUB_PATH"
      - name: Let bubblewrap make its namespaces
        if: runner.os == 'Linux'
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - if: runner.os == 'macOS'
        run: brew install fish gawk ripgrep shellcheck tmux
      - run: ${{ matrix.run }}
