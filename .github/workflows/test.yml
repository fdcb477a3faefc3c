name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
      # Ubuntu 24.04's own is too old for overlays. A sandbox shows /opt, so Codex finds this one there too.
      - name: Install bubblewrap
        run: |
          sudo "$(command -v micromamba)" create --yes --prefix /opt/bubblewrap --channel conda-forge 'bubblewrap>=0.11'
          sudo ln -s /opt/bubblewrap/bin/bwrap /usr/local/bin/bwrap
      - name: Allow user namespaces, and try a sandbox with an overlay
        run: |
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          bwrap --unshare-all --ro-bind / / --overlay-src "$PWD" --tmp-overlay "$PWD" true
      - run: scripts/test

  # macOS has no sandbox, and most tests expect one. This job takes those that need none.
  macos:
    runs-on: macos-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: scripts/test tests/journal tests/neural tests/privacy tests/process
      - run: scripts/check-install
