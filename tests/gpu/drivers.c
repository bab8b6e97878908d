// What each driver calls things, from its source or its output. No driver is needed.
#include "testing.h"

#include "gpu/cache.h"
#include "gpu/executable.h"

static void each_drivers_statistics_are_recognised(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        // ANV 25.0 and 26.1
        {"{'Max live registers': 90, 'Spill Count': 3, 'Instruction Count': 7}",
         "{'registers': 90, 'spills': 3, 'instructions': 7}"},
        {"{'Max live registers': 90, 'GRF registers': 128, 'Spills': 3, 'Fills': 5, 'Instructions': 7, 'Code "
         "size': 9}",
         "{'registers': 90, 'spills': 3, 'instructions': 7, 'code_bytes': 9}"},
        // NVK 25.0 and 26.1
        {"{'Instruction count': 7, 'Code Size': 9, 'Number of GPRs': 40, 'SLM Size': 16}",
         "{'instructions': 7, 'code_bytes': 9, 'registers': 40, 'scratch_bytes': 16}"},
        {"{'Number of GPRs': 40, 'Spills to memory': 3, 'Spills to reg': 8, 'SLM size': 16}",
         "{'registers': 40, 'spills': 3, 'scratch_bytes': 16}"},
        // AMD's own driver
        {"{'numUsedVgprs': 64, 'numUsedSgprs': 30, 'ldsSizePerLocalWorkGroup': 65536, 'ldsUsageSizeInBytes': "
         "512, 'scratchMemUsageInBytes': 16}",
         "{'registers': 64, 'shared_bytes': 512, 'scratch_bytes': 16}"},
    };
    for (size_t i = 0; i < VB_COUNT(rows); i++) {
        json_t *parsed[2];
        for (size_t side = 0; side < 2; side++) {
            char text[256];
            VB_COPY(text, rows[i][side]);
            for (char *quote; (quote = strchr(text, '\''));)
                *quote = '"';
            parsed[side] = json_loads(text, 0, NULL);
        }
        json_t *executable = json_pack("{so}", "statistics", parsed[0]),
               *summary = vb_executable_summarise(executable);
        if (!json_equal(summary, parsed[1]))
            fail_msg("%s is not summed up as %s", rows[i][0], rows[i][1]);
        json_decref(executable);
        json_decref(summary);
        json_decref(parsed[1]);
    }
}

static const uint32_t drivers[] = {VK_DRIVER_ID_MESA_RADV, VK_DRIVER_ID_NVIDIA_PROPRIETARY,
                                   VK_DRIVER_ID_AMD_PROPRIETARY};
static const char *const variables[] = {"MESA_SHADER_CACHE_DISABLE", "__GL_SHADER_DISK_CACHE",
                                        "AMD_VK_USE_PIPELINE_CACHE"};

static void a_disk_cache_is_off_only_by_its_own_variable_and_value(void **state) {
    (void)state;
    static const struct {
        size_t driver;
        const char *value;
        bool off;
    } rows[] = {{0, "true", true}, {0, "1", true},     {0, "YES", true},  {0, "false", false},
                {0, "0", false},   {0, "", false},     {1, "0", true},    {1, "1", false},
                {2, "0", true},    {2, "false", true}, {2, "true", true}, {2, "1", false}};
    for (size_t i = 0; i < VB_COUNT(rows); i++) {
        for (size_t j = 0; j < VB_COUNT(variables); j++)
            unsetenv(variables[j]);
        setenv(variables[rows[i].driver], rows[i].value, true);
        for (size_t j = 0; j < VB_COUNT(drivers); j++)
            assert_int_equal(vb_cache_disk_is_off(drivers[j]), j == rows[i].driver && rows[i].off);
    }
}

static void every_drivers_disk_cache_is_turned_off_and_on(void **state) {
    (void)state;
    vb_cache_disable_disk();
    for (size_t i = 0; i < VB_COUNT(drivers); i++)
        assert_true(vb_cache_disk_is_off(drivers[i]));
    vb_cache_redirect_disk("folder");
    for (size_t i = 0; i < VB_COUNT(drivers); i++)
        assert_false(vb_cache_disk_is_off(drivers[i]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_drivers_statistics_are_recognised),
        cmocka_unit_test(a_disk_cache_is_off_only_by_its_own_variable_and_value),
        cmocka_unit_test(every_drivers_disk_cache_is_turned_off_and_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
