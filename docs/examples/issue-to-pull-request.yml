# Copy this to .github/workflows/. A maintainer starts it by giving an issue the label "flyorch".
# It reads the variables FLYORCH_SOURCE (such as git+URL@COMMIT) and MODEL, and the secret OPENAI_API_KEY.
name: issue to pull request

on:
  issues:
    types: [labeled]

permissions:
  contents: write
  pull-requests: write

jobs:
  fix:
    if: github.event.label.name == 'flyorch'
    runs-on: ubuntu-latest
    timeout-minutes: 180
    env:
      BRANCH: flyorch/issue-${{ github.event.issue.number }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false # the agent and the tests must not find the token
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
      - name: Work on the issue
        env:
          MODEL: ${{ vars.MODEL }}
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        # Anyone can write an issue, so its text goes from file to stdin, and never through the shell.
        run: >-
          jq -r '.issue | .title, "", .body // ""' "$GITHUB_EVENT_PATH" |
          flyorch run --goal-file - --run-dir runs/fix
          --backend codex --model "$MODEL" --base-url https://api.openai.com/v1 --api-key-env OPENAI_API_KEY
          --max-calls 10 --max-cost 10 --max-wait 1800
      - name: Commit the patch
        # Without --reviewed, a doubtful patch stops here, so that it cannot run in your CI unread.
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          flyorch apply --run-dir runs/fix --branch "$BRANCH"
      - name: Open the pull request
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh auth setup-git
          git push origin "$BRANCH"
          flyorch report --run-dir runs/fix --pull-request |
            gh pr create --head "$BRANCH" --title "$(git log -1 --format=%s "$BRANCH")" --body-file -
      - uses: actions/upload-artifact@v4
        if: ${{ failure() }}
        with:
          name: flyorch
          path: runs/fix/patches
