# Gates a project's own shaders. Each must give the same output as on the base branch, and be no slower.
# Copy it to .github/workflows/, and describe each shader in a manifest (docs/reference/shaders.md).
# Set the variables VKBENCH_REPOSITORY and VKBENCH_REF of your repository to the vkbench that you use.
name: Shaders

on: pull_request

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  # The manifests to judge, as a pattern of the shell.
  MANIFESTS: shaders/*.json
  # The smallest slow-down that fails, in percent.
  THRESHOLD: 10
  # For how many seconds each manifest may take extra rounds, while it is undecided.
  BUDGET: 120

jobs:
  gate:
    # A hosted runner has no GPU, so its times describe a CPU. For a GPU's, name a runner that has one. Do not
    # let pull requests from forks run on a machine of your own.
    runs-on: ubuntu-24.04
    timeout-minutes: 45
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
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.VKBENCH_REPOSITORY }}
          ref: ${{ vars.VKBENCH_REF }}
          path: vkbench
          persist-credentials: false

      - name: Build vkbench
        run: |
          vkbench/scripts/run --version

      # Every manifest is judged, even after one has failed. A new one has nothing to be compared with, so it
      # only has to run. A pattern that matches nothing is passed on as a file's name, and fails.
      - name: Judge the shaders
        run: |
          rm -rf verdicts
          mkdir verdicts
          status=0
          for new in new/$MANIFESTS; do
            name=${new#new/}
            out=verdicts/${name//\//_}
            if [ -e "old/$name" ]; then
              vkbench/build/vkbench ab "old/$name" "$new" --strict --threshold "$THRESHOLD%" \
                --budget "$BUDGET" --format json --out "$out" || status=1
            else
              vkbench/build/vkbench shader "$new" --strict --no-ceilings --out "$out" || status=1
            fi
          done
          exit "$status"

      - name: Write the summary
        if: ${{ !cancelled() }}
        run: |
          shopt -s nullglob
          for file in verdicts/*; do
            vkbench/build/vkbench show "$file" --format markdown | tee -a "$GITHUB_STEP_SUMMARY"
          done
          for old in old/$MANIFESTS; do
            if [ ! -e "new/${old#old/}" ]; then
              printf '\nRemoved, and so not judged:\n\n    %s\n' "${old#old/}" >> "$GITHUB_STEP_SUMMARY"
            fi
          done

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: verdicts
          path: verdicts
