# Copy this to .github/workflows/, and start it from the Actions tab on a branch whose tests fail.
# It reads the variables FLYORCH_SOURCE (such as git+URL@COMMIT) and MODEL, and the secret OPENAI_API_KEY.
name: fix failing tests

on: workflow_dispatch

permissions:
  contents: read

jobs:
  fix:
    runs-on: ubuntu-latest
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install flyorch, Codex and the sandbox
        env:
          FLYORCH_SOURCE: ${{ vars.FLYORCH_SOURCE }}
        run: |
          pipx install "$FLYORCH_SOURCE"
          npm install --global @openai/codex
          sudo apt-get update && sudo apt-get install --yes bubblewrap
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Install the project (change this to suit yours)
        run: python -m venv .venv && .venv/bin/pip install --editable . pytest
      - name: Fix
        env:
          MODEL: ${{ vars.MODEL }}
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        run: >-
          flyorch run --run-dir runs/fix --conditions always-fix
          --backend codex --model "$MODEL" --base-url https://api.openai.com/v1 --api-key-env OPENAI_API_KEY
          --max-calls 10 --max-tokens 1000000 --max-wait 1800
      - name: Write the report
        if: ${{ !cancelled() }}
        run: flyorch report --run-dir runs/fix --with-source
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: flyorch
          path: |
            runs/fix/patches
            runs/fix/report
