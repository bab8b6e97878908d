#!/usr/bin/env bash
# Measures many GPUs, with one Slurm task for each, and then writes the report.
#   sbatch --ntasks=GPUS vkbench.sbatch FOLDER [VKBENCH_OPTION...]
# Every node must reach FOLDER, and have vkbench and jq. Without options, it measures every default case.
#   VKBENCH            the executable, if it is not in PATH
#   VKBENCH_GPU_TYPE   the type that `vkbench devices` gives Slurm's GPUs, if it is not "discrete"
#
#SBATCH --job-name=vkbench
#SBATCH --gpus-per-task=1
#SBATCH --cpus-per-task=2
#SBATCH --time=2:00:00
#SBATCH --requeue
#SBATCH --open-mode=append

# Only srun calls the two functions.
# shellcheck disable=SC2317,SC2329
set -euo pipefail

# Prints the identity of the card that Slurm gave this task. Vulkan ignores the variables that name it, so
# without this every task of a node could measure the same card.
assigned_card() {
    local gpu=${CUDA_VISIBLE_DEVICES:-${ROCR_VISIBLE_DEVICES:-${ZE_AFFINITY_MASK:-${GPU_DEVICE_ORDINAL:-}}}}
    # A number counts the GPUs that the task can reach, in the order of their PCI addresses.
    "$VKBENCH" devices --format json | jq -er --arg gpu "$gpu" --arg type "${VKBENCH_GPU_TYPE:-discrete}" '
        def fail(message): "vkbench.sbatch: \(message)\n" | halt_error(3);
        [.devices[] | select(.type == $type)] | sort_by(.pci_address)
        | if map(.driver) | unique | length > 1 then
              fail("more than one driver lists \($type) GPUs; choose one with VK_DRIVER_FILES")
          elif $gpu | test("^[0-9]+$") then .[$gpu | tonumber]
          elif $gpu | test("^(GPU|MIG)-[^,]+$") then map(select(.uuid == $gpu[4:]))[0]
          else fail("a task needs exactly one GPU, and Slurm gave it \"\($gpu)\"") end
        | if . == null then fail("Vulkan has no \($type) GPU \($gpu) here; see `vkbench devices`")
          else .card // fail("the card has no identity, since the settings folder cannot hold a key") end'
}

# After a preemption the job may get other cards. So a file belongs to a card, and not to a task.
measure() {
    local folder=$1 card
    shift
    card=$(assigned_card) || return
    local file=$folder/$card.json
    echo "card $card is on $SLURMD_NODENAME"
    if [ -s "$file" ]; then
        exec "$VKBENCH" --resume "$file" --device "$card"
    fi
    exec "$VKBENCH" "$@" --device "$card" --out "$file"
}

if [ $# -eq 0 ] || [[ $1 == -* ]] || [ -z "${SLURM_JOB_ID:-}" ]; then
    echo "usage: sbatch --ntasks=GPUS vkbench.sbatch FOLDER [VKBENCH_OPTION...]" >&2
    exit 2
fi
results=$1
shift
[ $# -gt 0 ] || set -- --all
folder=$results/job-$SLURM_JOB_ID
mkdir -p "$folder"

export VKBENCH=${VKBENCH:-vkbench}
export -f assigned_card measure
# A card that fails stops neither the others nor the report, but the job ends with its status.
status=0
srun --label --export=ALL --kill-on-bad-exit=0 --wait=0 --cpus-per-task="$SLURM_CPUS_PER_TASK" \
    bash -o pipefail -c 'measure "$@"' measure "$folder" "$@" || status=$?
"$VKBENCH" report "$results" --out "$results/report.html"
exit "$status"
