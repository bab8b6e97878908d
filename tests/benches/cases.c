#include "cases.h"

#include "base/match.h"
#include "base/random.h"
#include "benches/list.h"
#include "runner/selection/select.h"
#include "testing.h"

enum { CANDIDATES = 2000, MAX_CHOICES = 32, SMALL_NUMBER = 200 };

struct vb_case case_of(const char *bench, const char *assignments) {
    size_t index = 0;
    while (index + 1 < vb_bench_count && strcmp(vb_benches[index]->name, bench))
        index++;
    assert_string_equal(vb_benches[index]->name, bench);
    static struct vb_assignments parsed;
    struct vb_case bench_case = vb_case_initial(vb_benches[index]);
    struct vb_error error;
    parsed.count = 0;
    assert_ok(vb_assignments_parse(&parsed, assignments, &error), error);
    for (size_t i = 0; i < parsed.count; i++) {
        int axis = vb_bench_axis(bench_case.bench, parsed.list[i].axis.text);
        assert_true(axis >= 0 && vb_axis_parse(&bench_case.bench->axes[axis], parsed.list[i].values[0].text,
                                               &bench_case.value[axis]));
    }
    return bench_case;
}

struct vb_id case_name(const struct vb_case *bench_case) {
    struct vb_id name = vb_case_id(bench_case);
    for (size_t i = 0; i < VB_MAX_AXES; i++) {
        const struct vb_axis *axis = &bench_case->bench->axes[i];
        size_t length = strlen(name.text);
        if (axis->tunable && bench_case->value[i])
            vb_format(name.text + length, sizeof name.text - length, " %s=%s", axis->name,
                      vb_axis_show(axis, bench_case->value[i]).text);
    }
    return name;
}

bool case_plans(const struct vb_case *bench_case, const struct vb_caps *caps) {
    struct vb_plan plan;
    struct vb_error error;
    return vb_plan_build(&plan, bench_case, caps, &error);
}

static const struct {
    enum check check;
    const char *benches[8];
} exemptions[] = {
    // Their sizes are in bytes, and their terms are words of 16. families/memory.c drops a whole word.
    {CHECK_DROPPED_TERM,
     {"memory/read", "memory/reread", "memory/write", "memory/copy", "memory/triad", "memory/upload",
      "memory/download"}},
    // Its size is rounded down to a power of two. families/image.c drops a row and a column of texels.
    {CHECK_DROPPED_TERM, {"memory/image"}},
    // Its k is rounded up to whole blocks. families/quantized.c drops a row, a block and a column.
    {CHECK_DROPPED_TERM, {"matmul/quantized"}},
    // They are memcpy here, whose cost per byte jumps at each cache's size. No compiler sees them.
    {CHECK_SCALING, {"memory/upload", "memory/download"}},
    // Old lavapipe ends the chain before it is long enough for that test. See families/subgroup_chains.c.
    {CHECK_SCALING, {"atomic/latency", "subgroup/latency"}},
    // Its dispatches cost the same at every size. scaling/spread has the same shader, and is checked.
    {CHECK_SCALING, {"scaling/serial"}},
};

bool is_exempt(const struct vb_bench *bench, enum check check) {
    for (size_t i = 0; i < VB_COUNT(exemptions); i++)
        for (const char *const *name = exemptions[i].benches; *name; name++)
            if (exemptions[i].check == check && !strcmp(*name, bench->name))
                return true;
    return false;
}

struct vb_cases cases_default(void) {
    struct vb_cases cases = {0};
    struct vb_error error;
    assert_ok(vb_select(&(struct vb_selection){0}, &cases, &error), error);
    assert_true(cases.count >= vb_bench_count);
    return cases;
}

uint64_t random_between(uint64_t *random, uint64_t least, uint64_t most) {
    double fraction = (double)vb_random_below(random, 1 << 20) / (1 << 20);
    uint64_t offset = (uint64_t)pow((double)(most - least) + 2, fraction) - 1;
    return least + VB_MIN(offset, most - least);
}

uint64_t random_choice(uint64_t *random, const struct vb_axis *axis) {
    uint64_t count = 1;
    while (axis->choices[count])
        count++;
    assert_true(count <= MAX_CHOICES);
    return vb_random_below(random, count);
}

static struct vb_case random_case(const struct vb_bench *bench, uint64_t *random) {
    struct vb_case bench_case = vb_case_initial(bench);
    for (size_t i = 0; i < vb_bench_axis_count(bench); i++) {
        const struct vb_axis *axis = &bench->axes[i];
        if (axis->tunable)
            continue;
        if (axis->choices) {
            bench_case.value[i] = random_choice(random, axis);
        } else if (axis->safe) {
            bench_case.value[i] = axis->safe;
        } else if (vb_random_below(random, 3)) {
            bench_case.value[i] =
                random_between(random, axis->min, VB_MIN(axis->max, axis->min + SMALL_NUMBER));
        }
    }
    return bench_case;
}

struct coverage {
    bool seen[VB_MAX_AXES][MAX_CHOICES][VB_MAX_AXES][MAX_CHOICES];
};

// A number counts as two choices: its initial value, and any other.
static uint64_t level(const struct vb_case *bench_case, size_t i) {
    const struct vb_axis *axis = &bench_case->bench->axes[i];
    return axis->choices ? bench_case->value[i] : !axis->safe && bench_case->value[i] != axis->initial;
}

// How many values or pairs the case would be the first to reach.
static unsigned novelty(struct coverage *coverage, const struct vb_case *bench_case, bool mark) {
    unsigned count = 0;
    for (size_t i = 0; i < VB_MAX_AXES; i++)
        for (size_t j = 0; j <= i; j++) {
            bool *seen = &coverage->seen[i][level(bench_case, i)][j][level(bench_case, j)];
            count += !*seen;
            *seen |= mark;
        }
    return count;
}

struct vb_cases cases_covering(const struct vb_bench *bench, const struct vb_caps *caps, uint64_t *random) {
    static struct coverage coverage;
    memset(&coverage, 0, sizeof coverage);
    struct vb_cases cases = {.list = calloc(CANDIDATES, sizeof *cases.list)};
    assert_non_null(cases.list);
    const char *only = getenv("ONLY_BENCH");
    if (bench->host || (only && !vb_glob(only, bench->name)))
        return cases;
    size_t candidates = 0;
    for (size_t i = 0; i < CANDIDATES; i++) {
        do
            cases.list[candidates] = random_case(bench, random);
        while (bench->is_valid && !bench->is_valid(&cases.list[candidates]));
        candidates += case_plans(&cases.list[candidates], caps);
    }
    struct vb_plan plan;
    struct vb_error skip;
    if (!candidates && !vb_plan_build(&plan, cases.list, caps, &skip) && !strstr(skip.message, " lacks "))
        fail_msg("every case of %s is skipped: %s", bench->name, skip.message);
    // Greedy: the candidate that adds most moves to the front, until none adds anything.
    for (;; cases.count++) {
        size_t best = 0;
        unsigned most = 0;
        for (size_t i = cases.count; i < candidates; i++) {
            unsigned added = novelty(&coverage, &cases.list[i], false);
            if (added > most) {
                most = added;
                best = i;
            }
        }
        if (!most)
            return cases;
        struct vb_case chosen = cases.list[best];
        cases.list[best] = cases.list[cases.count];
        cases.list[cases.count] = chosen;
        novelty(&coverage, &chosen, true);
    }
}

static uint64_t count_groups(struct vb_case bench_case, size_t axis, uint64_t value,
                             const struct vb_caps *caps) {
    struct vb_plan plan;
    struct vb_error error;
    uint64_t groups = 0;
    bench_case.value[axis] = value;
    if (vb_plan_build(&plan, &bench_case, caps, &error))
        for (uint32_t i = 0; i < plan.iteration.count; i++)
            groups += (uint64_t)plan.iteration.list[i].groups[0] * plan.iteration.list[i].groups[1];
    return groups;
}

uint64_t case_tile(const struct vb_case *bench_case, size_t axis, const struct vb_caps *caps) {
    const struct vb_axis *sizes = &bench_case->bench->axes[axis];
    // A tile may be narrower for a tiny problem, so the search starts above those sizes.
    uint64_t low = VB_MAX(sizes->min, VB_MIN(sizes->safe / 2, 32)),
             high = VB_MIN(sizes->max, 16 * sizes->safe);
    uint64_t groups = count_groups(*bench_case, axis, low, caps);
    if (count_groups(*bench_case, axis, high, caps) <= groups)
        return sizes->safe;
    while (high - low > 1) {
        uint64_t middle = low + (high - low) / 2;
        *(count_groups(*bench_case, axis, middle, caps) > groups ? &high : &low) = middle;
    }
    return low;
}

struct vb_caps caps_large_gpu(void) {
    struct vb_caps caps = {
        .type = VB_DISCRETE,
        .vendor = VB_VENDOR_NVIDIA,
        .max_invocations = 1024,
        .max_shared_bytes = 48 * VB_KIB,
        .max_groups = {INT32_MAX, 65535, 65535},
        .subgroup_size = 32,
        .min_subgroup_size = 32,
        .max_subgroup_size = 32,
        .max_subgroups = 32,
        .max_image_side = 32768,
        .mappable_memory = 60 * VB_GIB,
        .has_queue = {true, true, true, true},
        .max_storage_range = UINT32_MAX,
        .max_allocation = 80 * VB_GIB,
        .memory = 60 * VB_GIB,
    };
    for (size_t i = 0; i < VB_FEATURE_COUNT; i++)
        caps.has[i] = true;
    for (size_t type = 0; type < VB_MATRIX_TYPE_COUNT; type++) {
        uint32_t k = type == VB_MATRIX_I8 || type == VB_MATRIX_E4M3 || type == VB_MATRIX_E5M2 ? 32 : 16;
        caps.subgroup_matrix[type] = (struct vb_matrix_shape){16, 16, k};
        caps.workgroup_matrix[type][7] = (struct vb_matrix_shape){32, 16, k};
        caps.workgroup_matrix[type][8] = (struct vb_matrix_shape){32, 32, k};
    }
    return caps;
}

void assert_work(const struct work_count *rows, size_t count) {
    for (size_t i = 0; i < count; i++) {
        struct vb_case bench_case = case_of(rows[i].bench, rows[i].assignments);
        assert_near(vb_case_work(&bench_case), rows[i].work, 0);
        assert_string_equal(vb_case_unit(&bench_case), rows[i].unit);
    }
}
