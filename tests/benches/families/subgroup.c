// The verifiers of the subgroup family, at sizes that no driver here has, and the fp64 work in the SPIR-V.
#include "base/text.h"
#include "played.h"

enum { INPUT, RESULTS, LANES, TOTALS };
enum { N = 1024, NOWHERE = -1 };

static void work_matches_values_worked_by_hand(void **state) {
    (void)state;
    static const struct work_count rows[] = {
        {"subgroup/cosine", "scale=f64,n=1024", "OP", 112640},
        {"subgroup/cosine", "chain=256,n=256Mi", "OP", 68719476736},
        {"subgroup/latency", "op=barrier,steps=1001", "step", 1001},
        {"subgroup/throughput", "op=add,n=3", "OP", 3072},
        {"subgroup/throughput", "n=256Mi", "OP", 274877906944},
    };
    assert_work(rows, VB_COUNT(rows));
}

// A device that runs subgroup/cosine. Its faults are all in its last reduction.
struct device {
    uint32_t lanes;
    int distances[5];
    float cosine_error;
    int lost_cosine, lost_shuffle;
    bool lost_atomic;
};

static void play_chains(const struct device *device, float (*results)[2]) {
    const float *angles = played.data[INPUT];
    for (int i = 0; i < N; i++) {
        float angle = angles[i % 1021], x = angle, sum = 0;
        for (int link = 0;
             link < (int)played.bench_case->value[vb_bench_axis(played.bench_case->bench, "chain")]; link++) {
            x = (float)cos((double)(angle - x)) + device->cosine_error;
            sum += i == N - 1 && link == device->lost_cosine ? 0 : x;
        }
        results[i][0] = results[i][1] = sum;
    }
}

static void play_cosine(const struct device *device, const char *assignments) {
    played_start(case_of("subgroup/cosine", assignments), device->lanes);
    float(*results)[2] = played.data[RESULTS], factor = strstr(assignments, "scale=none") ? 1 : 0.001F;
    *(uint32_t *)played.data[LANES] = device->lanes;
    play_chains(device, results);
    for (int step = 0; step < 5; step++) {
        float others[N];
        for (int i = 0; i < N; i++)
            others[i] = results[i ^ device->distances[step]][1];
        for (int i = 0; i < N; i++)
            results[i][1] += i == N - 1 && step == device->lost_shuffle ? 0 : factor * others[i];
    }
    int stride = strstr(assignments, "lanes=all") ? 1 : VB_MIN((int)device->lanes, 32);
    for (int i = 0; i < N - (device->lost_atomic ? stride : 0); i += stride)
        if (strstr(assignments, "type=f32"))
            *(float *)played.data[TOTALS] += results[i][1];
        else
            *(uint32_t *)played.data[TOTALS] += (uint32_t)(results[i][1] * 256);
}

static struct device honest_device(void) {
    return (struct device){32, {16, 8, 4, 2, 1}, .lost_cosine = NOWHERE, .lost_shuffle = NOWHERE};
}

static void five_shuffle_steps_are_right_at_every_subgroup_size(void **state) {
    (void)state;
    static const int distances[][5] = {{0, 0, 0, 0, 0}, {1, 1, 1, 1, 1},  {2, 1, 2, 1, 2},  {4, 2, 1, 4, 2},
                                       {8, 4, 2, 1, 8}, {16, 8, 4, 2, 1}, {16, 8, 4, 2, 1}, {16, 8, 4, 2, 1}};
    for (size_t i = 0; i < VB_COUNT(distances); i++) {
        struct device device = honest_device();
        device.lanes = 1U << i;
        memcpy(device.distances, distances[i], sizeof device.distances);
        play_cosine(&device, "scale=none,n=1024");
        assert_played_right();
        assert_string_equal(played.readings.list[0].name, "subgroup");
        assert_near(played.readings.list[0].value, device.lanes, 0);
        play_cosine(&device, "scale=f32,n=1024");
        assert_played_right();
        *(uint32_t *)played.data[LANES] *= 2;
        assert_played_wrong("reports subgroups");
        device.distances[4] = i ? 0 : 1;
        play_cosine(&device, "scale=f32,n=1024");
        assert_played_wrong("the shuffles leave");
    }
}

// The worst cosine that Vulkan allows passes, and cannot make up for a missing one.
static void the_bound_on_cosines_catches_one_that_is_dropped(void **state) {
    (void)state;
    const char *const cases[] = {"chain=1,n=1024", "chain=110,n=1024", "chain=256,n=1024"};
    const int last_links[] = {0, 109, 255};
    for (size_t i = 0; i < 2 * VB_COUNT(cases); i++) {
        struct device device = honest_device();
        device.cosine_error = i % 2 ? 0x1p-11F : -0x1p-11F;
        play_cosine(&device, cases[i / 2]);
        assert_played_right();
        device.lost_cosine = last_links[i / 2];
        play_cosine(&device, cases[i / 2]);
        assert_played_wrong("the cosines of lane 1023");
    }
}

static void the_bounds_catch_a_dropped_shuffle_or_atomic(void **state) {
    (void)state;
    const char *const cases[] = {"scale=none,type=f32,lanes=all,n=1024", "scale=f32,type=f32,n=1024",
                                 "scale=convert,lanes=all,n=1024", "scale=f64,type=f32,lanes=all,n=1024",
                                 "scale=f64,chain=1,n=1024"};
    for (size_t i = 0; i < VB_COUNT(cases); i++) {
        struct device device = honest_device();
        play_cosine(&device, cases[i]);
        assert_played_right();
        for (device.lost_shuffle = 0; device.lost_shuffle < 5; device.lost_shuffle++) {
            play_cosine(&device, cases[i]);
            assert_played_wrong("the shuffles leave");
        }
        device.lost_atomic = true;
        play_cosine(&device, cases[i]);
        assert_played_wrong("total 0");
    }
}

// Lanes 32 to 63 vote in a ballot's second word, which no driver here has.
static void a_ballot_of_64_lanes_counts_both_words(void **state) {
    (void)state;
    played_start(case_of("subgroup/latency", "op=ballot,steps=1"), 64);
    const uint32_t *keys = played.data[INPUT];
    uint32_t *results = played.data[RESULTS];
    uint64_t votes = 0;
    for (int lane = 63; lane >= 0; lane--)
        votes = 2 * votes + (keys[lane] >= 0x80000000);
    *(uint32_t *)played.data[LANES] = 64;
    for (uint32_t lane = 0; lane < 64; lane++)
        results[lane] = 2 * keys[lane] + (uint32_t)votes + lane;
    assert_played_wrong("invocation 0");
    for (uint32_t lane = 0; lane < 64; lane++)
        results[lane] += (uint32_t)(votes >> 32);
    assert_played_right();
}

// Numbers from the SPIR-V specification, and from GLSL.std.450.
enum {
    ID_BOUND = 3,
    HEADER_WORDS = 5,
    OP_EXT_INST = 12,
    OP_CAPABILITY = 17,
    OP_TYPE_FLOAT = 22,
    OP_CONSTANT = 43,
    OP_DECORATE = 71,
    OP_F_CONVERT = 115,
    OP_F_ADD = 129,
    OP_F_MUL = 133,
    OP_SHUFFLE_XOR = 346,
    FLOAT_64 = 10,
    RELAXED_PRECISION = 0,
    FMA = 50,
};

struct census {
    uint32_t capability, widenings, narrowings, arithmetic, constants, relaxed, shuffles;
};

static struct census count_fp64(const char *assignments) {
    played_start(case_of("subgroup/cosine", assignments), 32);
    const struct vb_shader *shader = played_plan.programs[0].shader;
    struct census census = {0};
    uint32_t wide = 0;
    bool *relaxed = calloc(shader->code[ID_BOUND], sizeof *relaxed);
    assert_non_null(relaxed);
    for (const uint32_t *at = shader->code + HEADER_WORDS; at < shader->code + shader->size / 4;
         at += *at >> 16) {
        uint32_t op = *at & 0xffff;
        if (op == OP_TYPE_FLOAT && at[2] == 64)
            wide = at[1];
        if (op == OP_DECORATE && at[2] == RELAXED_PRECISION)
            relaxed[at[1]] = true;
        bool computes = op == OP_F_ADD || op == OP_F_MUL || (op == OP_EXT_INST && at[4] == FMA);
        census.capability += op == OP_CAPABILITY && at[1] == FLOAT_64;
        census.widenings += op == OP_F_CONVERT && at[1] == wide;
        census.narrowings += op == OP_F_CONVERT && at[1] != wide;
        census.arithmetic += computes && at[1] == wide;
        census.constants += op == OP_CONSTANT && at[1] == wide;
        census.relaxed += (computes || op == OP_F_CONVERT) && relaxed[at[2]];
        census.shuffles += op == OP_SHUFFLE_XOR;
    }
    free(relaxed);
    return census;
}

// The counts are of one step, which is in a loop. With no constant double and no relaxed precision, a
// compiler has no ground to use floats instead.
static void the_fp64_work_is_in_the_spirv(void **state) {
    (void)state;
    static const struct {
        const char *scale;
        struct census expected;
    } rows[] = {
        {"none", {.shuffles = 1}},
        {"f32", {.shuffles = 1}},
        {"convert", {.capability = 1, .widenings = 2, .narrowings = 1, .shuffles = 1}},
        {"f64", {.capability = 1, .widenings = 2, .narrowings = 1, .arithmetic = 1, .shuffles = 1}},
    };
    for (size_t i = 0; i < 2 * VB_COUNT(rows); i++) {
        char assignments[64];
        VB_FORMAT(assignments, "scale=%s,type=%s", rows[i / 2].scale, i % 2 ? "f32" : "u32");
        struct census found = count_fp64(assignments);
        assert_memory_equal(&found, &rows[i / 2].expected, sizeof found);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(work_matches_values_worked_by_hand),
        cmocka_unit_test(five_shuffle_steps_are_right_at_every_subgroup_size),
        cmocka_unit_test(the_bound_on_cosines_catches_one_that_is_dropped),
        cmocka_unit_test(the_bounds_catch_a_dropped_shuffle_or_atomic),
        cmocka_unit_test(a_ballot_of_64_lanes_counts_both_words),
        cmocka_unit_test(the_fp64_work_is_in_the_spirv),
    };
    return cmocka_run_group_tests(tests, NULL, played_end);
}
