// `vkbench tune FILE` as a user runs it. Each workgroup has a planted cost, so the fewest workgroups win.
#include "layer/modules/planted.h"

#include <signal.h>

#define PLANTED "VKBENCH_GROUP_COST=0.05"
#define FILL "tune", "fill.comp", "--buffer", "0=u32[256]", "--invocations", "256", "--budget", "1000"

static const char fill[] = "#version 450\n"
                           "#if MODE == 1\n"
                           "#error no such mode\n"
                           "#elif MODE == 3\n"
                           "#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require\n"
                           "#endif\n"
                           "layout(local_size_x_id = 0) in;\n"
                           "layout(binding = 0) buffer Out { uint words[]; };\n"
                           "void main() {\n"
                           "    uint i = gl_GlobalInvocationID.x;\n"
                           "#if MODE == 3\n"
                           "    i = uint(uint64_t(i) * 0x100000001ul >> 32);\n"
                           "#endif\n"
                           "    if (i < words.length() && MODE != 4)\n"
                           "        words[i] = i + (MODE == 2 ? 1 : 0);\n"
                           "}\n";

static struct outcome tune(const char *const *args, const char *fault) {
    scratch_write("fill.comp", fill, strlen(fill));
    return program_run((struct launch){.args = args, .env = UNDER_LAYER(PLANTED, fault)});
}

static json_t *candidate(json_t *listing, int mode, int size) {
    json_t *list = json_at(listing, "candidates");
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *at = json_array_get(list, i);
        if ((int)number_at(at, "values.MODE") == mode && (int)number_at(at, "values.local_size_x") == size)
            return at;
    }
    fail_msg("MODE=%d with a size of %d is not listed", mode, size);
    return NULL;
}

static void only_a_sound_candidate_wins(void **state) {
    (void)state;
    struct outcome outcome =
        tune(WORDS(FILL, "-D", "MODE=0,1,2", "--spec", "local_size_x=16,4,64,128,65536", "--where",
                   "MODE==0 && local_size_x!=128 || MODE!=0 && local_size_x==128", "--format", "json"),
             "VKBENCH_CRASH_FROM=64");
    json_t *listing = outcome_json(outcome);
    assert_int_equal(json_array_size(json_at(listing, "candidates")), 6);
    assert_string_equal(text_at(candidate(listing, 0, 16), "status"), "unchecked");
    assert_near(number_at(candidate(listing, 0, 16), "time_ns"), 8e5, 1);
    assert_string_equal(text_at(candidate(listing, 0, 64), "status"), "verified");
    assert_true(json_is_true(json_at(candidate(listing, 0, 64), "winner")));
    assert_contains(text_at(candidate(listing, 0, 4), "reason"), "crashed");
    assert_string_equal(text_at(candidate(listing, 0, 65536), "status"), "skipped");
    assert_contains(text_at(candidate(listing, 1, 128), "reason"), "no such mode");
    assert_string_equal(text_at(candidate(listing, 2, 128), "status"), "wrong");
    assert_true(json_is_null(json_at(candidate(listing, 2, 128), "time_ns")));
    assert_string_equal(text_at(listing, "searches.0.flags"), "-D MODE=0 --spec local_size_x=64");
    assert_string_equal(text_at(listing, "searches.0.pairs.verdict"), "faster");
    assert_near(number_at(listing, "searches.0.pairs.ratio"), 0.25, 1e-4);
    assert_contains(outcome.err, "4.00 times as fast as MODE=0 local_size_x=16");
}

// The first candidate does not compile, and the last needs a feature that the reference does not.
static void the_reference_stays_unless_it_is_beaten(void **state) {
    (void)state;
    struct outcome outcome = tune(WORDS(FILL, "-D", "MODE=1,0", "--spec", "0=64"), NULL);
    assert_status(outcome, 0);
    assert_contains(outcome.err, "so MODE=0 is the reference");
    outcome = tune(WORDS(FILL, "-D", "MODE=0,3", "--spec", "0=64", "--out", "text"), NULL);
    assert_status(outcome, 0);
    const char *text = scratch_read("text", NULL);
    assert_contains(text, "Device");
    assert_contains(text, "2 timed, 0 pruned, 0 wrong or failed");
    assert_contains(text, "-D MODE=0\n");
}

static void each_point_has_its_own_winner(void **state) {
    (void)state;
    struct outcome outcome =
        tune(WORDS(FILL, "-D", "MODE=0", "--param", "MOST=32,64", "--spec", "local_size_x=16,32,64",
                   "--where", "local_size_x<=MOST", "--format", "csv"),
             NULL);
    assert_status(outcome, 0);
    assert_contains(outcome.out, "reason,\"MOST\",\"local_size_x\"\n");
    assert_contains(outcome.out, ",verified,400000.0,,,1,\"\",32,32\n");
    assert_contains(outcome.out, ",verified,400000.0,,,0,\"\",64,32\n");
    assert_contains(outcome.out, ",verified,200000.0,,,1,\"\",64,64\n");
}

static void agreeing_on_no_output_is_not_verified(void **state) {
    (void)state;
    struct outcome outcome = tune(WORDS(FILL, "-D", "MODE=4", "--spec", "0=32,64"), NULL);
    assert_status(outcome, 0);
    assert_contains(outcome.out, "in doubt");
    assert_lacks(outcome.out, "(verified)");
}

static void without_a_sound_candidate_there_is_no_winner(void **state) {
    (void)state;
    scratch_write("want.bin", (uint32_t[256]){1}, 1024);
    struct outcome outcome =
        tune(WORDS(FILL, "-D", "MODE=0", "--spec", "0=32,64", "--expect", "0=@want.bin"), NULL);
    assert_status(outcome, 1);
    assert_contains(outcome.out, "2 wrong or failed");
    assert_lacks(outcome.out, "winner");
}

// Each pipeline takes a minute, so the interrupt comes during the first candidate.
static void an_interrupted_candidate_is_not_blamed(void **state) {
    (void)state;
    scratch_write("fill.comp", fill, strlen(fill));
    struct program program =
        program_start((struct launch){.args = WORDS(FILL, "-D", "MODE=0,3", "--format", "json"),
                                      .env = UNDER_LAYER("VKBENCH_DELAY_PIPELINE=60000")});
    program_await(program, "searching");
    assert_int_equal(kill(program.id, SIGINT), 0);
    struct outcome outcome = program_finish(program);
    assert_status(outcome, 128 + SIGINT);
    json_t *listing = scratch_json(outcome.out);
    assert_true(json_is_array(json_at(listing, "candidates")));
    assert_null(json_at(listing, "candidates.0"));
    assert_true(json_is_null(json_at(listing, "searches.0.winner")));
}

static void mistakes_are_named(void **state) {
    (void)state;
    const struct {
        const char *const *args;
        const char *message;
    } mistakes[] = {
        {WORDS(FILL, "-D", "MODE=0"), "nothing to search"},
        {WORDS(FILL, "-D", "MODE=1", "--spec", "0=32,64"), "no such mode"},
        {WORDS(FILL, "-D", "MODE=0", "--spec", "TILE=32,64"), "TILE"},
        {WORDS(FILL, "-D", "MODE=2,0", "--where", "8/MODE>1"), "zero"},
    };
    for (size_t i = 0; i < VB_COUNT(mistakes); i++) {
        struct outcome outcome = tune(mistakes[i].args, NULL);
        assert_status(outcome, 2);
        assert_contains(outcome.err, mistakes[i].message);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(only_a_sound_candidate_wins),
        scratch_test(the_reference_stays_unless_it_is_beaten),
        scratch_test(each_point_has_its_own_winner),
        scratch_test(agreeing_on_no_output_is_not_verified),
        scratch_test(without_a_sound_candidate_there_is_no_winner),
        scratch_test(an_interrupted_candidate_is_not_blamed),
        scratch_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
