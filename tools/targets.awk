# Prints each target of docs/performance.md as met, missed or unmeasured. The status is 1 if one is missed.
#   awk -v seconds=N -f tools/targets.awk BASELINE CSV
# BASELINE is the output of cuda_baseline, and may be empty. CSV is a run of --all, from `vkbench show --format
# csv`. N is how long that run took, or is empty if it did not finish.

FILENAME == ARGV[1] {
    baseline_ns[$1] = $2
    next
}

# The id and the device's name are quoted. A case that has a figure has no reason, and so no other comma.
/^"[^"]*","[a-z]*",[0-9]*,(verified|unchecked),/ {
    split($0, quoted, "\"")
    id = quoted[2]
    split(substr($0, length(id) + 4), column, ",")
    ns[id] = column[6]
    rate[id] = column[10]
    of_ceiling[id] = column[12]
    if (column[8] != "")
        spreads[++spread_count] = column[8]
    if ($0 ~ /"NVIDIA H[12]00/)
        is_hopper = 1
}

# Each of these ratios is empty where a side is missing.
function speed(id) {
    return ns[id] > 0 && baseline_ns[id] > 0 ? baseline_ns[id] / ns[id] : ""
}

function ratio(a, b) {
    return a > 0 && b > 0 ? a / b : ""
}

function better(a, b) {
    return a == "" || (b != "" && b > a) ? b : a
}

# A case with the axis `sums` adds in another type than the targets are about.
function best_rate(prefix,    id, best) {
    for (id in rate)
        if (index(id, prefix) == 1 && id !~ /,sums=/)
            best = better(best, rate[id])
    return best
}

function median_spread(    i, j, below) {
    for (i = 1; i <= spread_count; i++) {
        below = 0
        for (j = 1; j <= spread_count; j++)
            below += spreads[j] < spreads[i] || (spreads[j] == spreads[i] && j < i)
        if (below == int(spread_count / 2))
            return spreads[i]
    }
    return ""
}

function show(value) {
    return value == "" ? "no figure" : sprintf("%.3f", value)
}

function report(target, known, met, detail) {
    printf "%-10s  %s: %s\n", !known ? "unmeasured" : met ? "met" : "missed", target, detail
    missed += known && !met
}

function at_least(target, value, least, of_what) {
    report(target, value != "", value >= least, show(value) " of " of_what ", where " least " is wanted")
}

function square(size) {
    return "m=" size ",n=" size ",k=" size
}

function matrix_units(type,    portable, vendors, of_library, of_peak) {
    portable = "matmul/coopmat/type=" type "," square(4096) ",b=columns"
    vendors = "matmul/coopmat2/type=" type "," square(4096) ",b=columns"
    of_library = better(speed(portable), speed(vendors))
    of_peak = ratio(better(rate[portable], rate[vendors]), best_rate("alu/coopmat/type=" type ","))
    report(type " matmul at 4096, best kernel", of_library of_peak != "",
           (of_library != "" && of_library >= 0.55) || (of_peak != "" && of_peak >= 0.85),
           show(of_library) " of cuBLAS and " show(of_peak) " of alu/coopmat, where 0.55 or 0.85 is wanted")
    at_least("matmul/coopmat in " type, ratio(rate[portable], rate[vendors]), 0.85, "matmul/coopmat2")
}

function sum(size, n, least,    id) {
    id = "reduce/shuffle/type=f32,op=sum,n=" n ",finish="
    at_least("f32 sum of " size " by shuffles", better(speed(id "pass"), speed(id "atomic")), least, "CUB")
}

function scan(    id) {
    id = "scan/lookback/type=u32,n=268435456"
    at_least("u32 scan of 1 GiB, against a copy", ratio(rate[id], rate["memory/copy/bytes=1073741824"]), 0.95, "memory/copy")
    at_least("u32 scan of 1 GiB, against CUB", speed(id), 1, "CUB")
}

# The ceiling of these cases is memory/read at the size of their weights, which are beyond every cache.
function quantized(bits, rows,    before, after) {
    before = "matmul/quantized/type=q" bits ",method="
    after = ",m=" rows ",n=1,k=4096"
    at_least(bits "-bit weights times one vector, best method",
             better(of_ceiling[before "float" after], of_ceiling[before "dot" after]), 0.9, "memory/read")
}

# The ceiling of this case is its slowest stage alone.
function overlap(    times) {
    times = ratio(1, of_ceiling["offload/overlap/downloads=copy_queue,fmas=16384,chunks=16,bytes=67108864"])
    report("offload/overlap, bound by its kernel", times != "", times <= 1.1,
           show(times) " times its slowest stage, where at most 1.1 is wanted")
}

# A rate above the data sheet's would mean that work was lost.
function peak(type, sheet,    share) {
    share = is_hopper ? ratio(best_rate("alu/fma/type=" type ","), sheet) : ""
    report("alu/fma in " type, share != "", share >= 0.97 && share <= 1,
           show(share) " of an H100's or H200's data sheet, where 0.97 to 1 is wanted")
}

END {
    at_least("f32 matmul at 4096", speed("matmul/tiled/type=f32," square(4096)), 0.92, "cuBLAS")
    at_least("f32 matmul at 1024", speed("matmul/tiled/type=f32," square(1024)), 0.8, "cuBLAS")
    at_least("f32 matmul at 4095", speed("matmul/tiled/type=f32," square(4095)), 0.8, "cuBLAS")
    matrix_units("f16")
    matrix_units("i8")
    sum("1 GiB", 268435456, 1.02)
    sum("256 MiB", 67108864, 1)
    sum("16 MiB", 4194304, 1)
    at_least("u32 atomic add over 2^20 words", speed("atomic/global/type=u32,op=add,addresses=1048576,n=16777216"), 1, "CUDA")
    at_least("Copy of 1 GiB", speed("memory/copy/bytes=1073741824"), 1, "cudaMemcpy")
    scan()
    quantized(4, 245760)
    quantized(8, 131072)
    overlap()
    at_least("dispatch/wait/by=poll", speed("dispatch/wait/by=poll"), 0.77, "CUDA")
    peak("f32", 66.9e12)
    peak("f64", 33.5e12)
    report("--all, its time", 1, seconds != "" && seconds + 0 <= 150,
           (seconds == "" ? "it did not finish" : seconds " s") ", where at most 150 s is wanted")
    spread = median_spread()
    report("--all, its median spread", spread != "", spread < 0.01,
           (spread == "" ? "no figure" : sprintf("%.2f %%", 100 * spread)) ", where under 1 % is wanted")
    exit missed > 0
}
