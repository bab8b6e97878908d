#include "shaders/scaling/resident.h"
#include "benches/kernel.h"

enum { WORKGROUP, SHARED, LAUNCHED };
enum { KEYS, CENSUS };

// This matches the buffer in shaders/scaling/resident.comp.
struct census {
    uint32_t door, counted, waited, sums[];
};

// Launches several times what the device could hold. A software device runs one workgroup a thread, on up
// to 32.
static uint64_t preferred_groups(const struct vb_caps *caps, uint32_t workgroup) {
    return caps->type == VB_SOFTWARE ? 64 : VB_MIN(32 * VB_KIB, 2 * VB_MIB / workgroup);
}

// A GPU starts its workgroups within microseconds, and one poll takes it 0.4 us or more. A software device
// polls in about 0.2 us, and on a busy machine its threads wait milliseconds for a core.
static uint32_t quiet_polls(const struct vb_caps *caps) {
    return caps->type == VB_SOFTWARE ? 40000 : 512;
}

static void plan_resident(const struct vb_case *bench_case, struct vb_plan *plan) {
    uint32_t workgroup = (uint32_t)bench_case->value[WORKGROUP],
             words = (uint32_t)vb_div_up(bench_case->value[SHARED], 4);
    struct vb_resident_push push = {
        .groups = vb_plan_tune(plan, LAUNCHED, preferred_groups(&plan->caps, workgroup)),
        .quiet_polls = quiet_polls(&plan->caps),
        .limit = quiet_polls(&plan->caps) * 3 / 2,
    };
    vb_plan_buffer(plan, VB_INPUT, workgroup, 4);
    vb_plan_buffer(plan, VB_OUTPUT, sizeof(struct census) / 4 + push.groups, 4);
    struct vb_program program = {
        .shader = vb_plan_shader(plan, "scaling/resident"),
        .constants = {workgroup, words > 0, VB_MAX(words, 1)},
        .shared_bytes = UINT64_C(4) * words,
        .loop_iterations = push.limit,
    };
    // Every iteration of a batch needs the door open again.
    vb_plan_fill(plan, &plan->iteration, CENSUS, 0);
    vb_plan_kernel(plan, program, push.groups, &push, sizeof push);
    plan->reference_size = sizeof(uint32_t);
}

static bool verify(struct vb_job *job, struct vb_error *error) {
    const struct census *census = job->data[CENSUS];
    uint32_t groups = (uint32_t)job->plan->config.value[LAUNCHED], sum = *(uint32_t *)job->reference;
    if (census->door != (VB_DOOR_CLOSED | groups))
        return vb_wrong(error, "the arrivals read %#x, not %#x", census->door, VB_DOOR_CLOSED | groups);
    if (!census->counted || census->counted > groups || census->counted != census->waited)
        return vb_wrong(error, "%u of %u workgroups were counted, and %u waited", census->counted, groups,
                        census->waited);
    for (uint32_t group = 0; group < groups; group++)
        if (census->sums[group] != sum * (2 * group + 1))
            return vb_wrong(error, "the sum of workgroup %u is %u, not %u", group, census->sums[group],
                            sum * (2 * group + 1));
    vb_read_metric(&job->readings, "in_flight", "workgroup", census->counted);
    return true;
}

const struct vb_bench vb_scaling_resident = {
    .name = "scaling/resident",
    .revision = 1,
    .summary = "How many workgroups are in flight at once. Its time is only that of a bounded wait.",
    .check = "Every workgroup must arrive, the count must equal those that waited, and a sum shows that each "
             "invocation stayed until the count was taken.",
    .axes = {{"workgroup", "invocations", .min = 1, .max = 1024, .initial = 256, .contrast = true},
             {"shared", "bytes of shared memory a workgroup", .max = VB_MIB},
             {"launched", "workgroups, and so the most that can be counted", .min = 1, .max = 32 * VB_KIB,
              .tunable = true}},
    .defaults = VB_CHOICES("workgroup=32,128,256,1024", "workgroup=32,shared=4Ki,16Ki,32Ki", "shared=32Ki"),
    .plan = plan_resident,
    .fill = vb_fill_addends,
    .verify = verify,
    .never_tuned = "its workgroup is the unit that it counts in",
};
