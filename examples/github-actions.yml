# Measures a pull request and its base on one machine, posts the table, and fails on a regression.
# Copy it to .github/workflows/. docs/reference/verdicts.md explains the verdicts.
name: Benchmarks

on: pull_request

permissions:
  contents: read
  pull-requests: write

jobs:
  compare:
    # A hosted runner has no GPU and is noisy: it catches wrong results and gross slow-downs. For the rest, name
    # a quiet runner with a GPU. Do not let pull requests from forks run on a machine of your own.
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    env:
      CASES: '*'
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: old
          persist-credentials: false
      - uses: actions/checkout@v4
        with:
          path: new
          persist-credentials: false

      # Both are built first, so that the runs follow each other closely.
      - name: Build
        run: |
          old/scripts/run --version
          new/scripts/run --version

      # Status 1 means that a case was wrong or failed. The comparison says whether that is new.
      - name: Measure
        run: |
          for side in old new; do
            "$side/build/vkbench" --filter "$CASES" --out "$side.json" || [ $? -eq 1 ]
          done

      - name: Compare
        run: new/build/vkbench compare old.json new.json --format markdown --out verdicts.md

      # The token of a pull request from a fork cannot comment, so the job's summary has the table too.
      - name: Post the table
        if: ${{ !cancelled() && hashFiles('verdicts.md') != '' }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          FORK: ${{ github.event.pull_request.head.repo.full_name != github.repository }}
        run: |
          cat verdicts.md >> "$GITHUB_STEP_SUMMARY"
          if [ "$FORK" = false ]; then
            gh pr comment "$NUMBER" --repo "$GITHUB_REPOSITORY" --body-file verdicts.md --edit-last --create-if-none
          fi

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: runs
          path: '*.json'
