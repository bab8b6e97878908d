# Gates a Vulkan driver. It builds a pull request and its base, and lets the two take turns on one GPU. It fails
# if a case is slower, wrong, lost or undecided, or if a driver does not load.
# Copy it to .github/workflows/. The build is Mesa's, so replace that step for another driver.
# Set the variables VKBENCH_REPOSITORY and VKBENCH_REF of your repository to the vkbench that you use.
name: Driver

on: pull_request

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  # The value of Mesa's option vulkan-drivers.
  DRIVER: amd
  # The cases to judge. Without a selection, ab takes the smallest case of each kernel and type.
  SELECTION: --filter matmul --filter reduce --filter memory
  # The smallest slow-down that fails, in percent.
  THRESHOLD: 5
  # For how many seconds undecided cases may take extra rounds.
  BUDGET: 600

jobs:
  gate:
    # The runner needs the GPU, and what Mesa needs to build. The condition keeps forks off that machine only
    # while they leave this file alone, so also require approval for their workflows.
    runs-on: [self-hosted, gpu]
    if: ${{ github.event.pull_request.head.repo.full_name == github.repository }}
    timeout-minutes: 120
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

      # A machine of your own keeps its files from one job to the next.
      - name: Build vkbench
        run: |
          rm -rf verdicts.json old-install new-install
          vkbench/scripts/run --version

      - name: Build both drivers
        run: |
          for side in old new; do
            meson setup "$side/build" "$side" --buildtype release --prefix "$PWD/$side-install" \
              -Dvulkan-drivers="$DRIVER" -Dgallium-drivers= -Dplatforms=
            meson install -C "$side/build"
          done

      # Each side sees only its own driver, so one that does not load cannot fall back to the system's.
      - name: Judge the driver
        run: |
          old=$(echo old-install/share/vulkan/icd.d/*.json)
          new=$(echo new-install/share/vulkan/icd.d/*.json)
          read -ra selection <<< "$SELECTION"
          vkbench/build/vkbench ab --a "VK_DRIVER_FILES='$PWD/$old'" --b "VK_DRIVER_FILES='$PWD/$new'" \
            "${selection[@]}" --strict --threshold "$THRESHOLD%" --budget "$BUDGET" \
            --format json --out verdicts.json

      - name: Write the summary
        if: ${{ !cancelled() }}
        run: |
          if [ -e verdicts.json ]; then
            vkbench/build/vkbench show verdicts.json --format markdown | tee -a "$GITHUB_STEP_SUMMARY"
          else
            echo 'Nothing was measured. The log of the step that failed says why.' >> "$GITHUB_STEP_SUMMARY"
          fi

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: verdicts
          path: verdicts.json
