// The cores that a process may use, under an affinity mask and in made-up control groups.
#include "scratch.h"

#include "base/cores.h"
#include "base/system.h"

#include <sched.h>

static void put(const char *path, const char *text) {
    scratch_write(path, text, strlen(text));
}

static void an_affinity_mask_counts(void **state) {
    (void)state;
    cpu_set_t all, one;
    assert_int_equal(sched_getaffinity(0, sizeof all, &all), 0);
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    assert_int_equal(vb_host_describe().cores, 1);
    assert_int_equal(sched_setaffinity(0, sizeof all, &all), 0);
}

static void the_tightest_quota_of_version_2_counts(void **state) {
    (void)state;
    assert_int_equal(vb_cgroup_cores("groups", "fs"), 0);
    put("groups", "0::/outer/inner\n");
    put("fs/outer/inner/cpu.max", "max 100000\n");
    assert_int_equal(vb_cgroup_cores("groups", "fs"), 0);
    put("fs/outer/cpu.max", "250000 100000\n");
    assert_int_equal(vb_cgroup_cores("groups", "fs"), 3);
    put("fs/outer/inner/cpu.max", "800000 100000\n");
    assert_int_equal(vb_cgroup_cores("groups", "fs"), 3);
    put("fs/outer/inner/cpu.max", "10000 100000\n");
    assert_int_equal(vb_cgroup_cores("groups", "fs"), 1);
}

static void a_container_of_version_1_sees_only_its_own_group(void **state) {
    (void)state;
    put("groups", "5:memory:/docker/abc\nnonsense\n4:cpu,cpuacct:/docker/abc\n0::/\n");
    put("fs/cpu,cpuacct/cpu.cfs_period_us", "50000\n");
    put("fs/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    assert_int_equal(vb_cgroup_cores("groups", "fs"), 0);
    put("fs/cpu,cpuacct/cpu.cfs_quota_us", "200000\n");
    assert_int_equal(vb_cgroup_cores("groups", "fs"), 4);
    put("fs/cpu,cpuacct/cpu.cfs_period_us", "0\n");
    assert_int_equal(vb_cgroup_cores("groups", "fs"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_affinity_mask_counts),
        scratch_test(the_tightest_quota_of_version_2_counts),
        scratch_test(a_container_of_version_1_sees_only_its_own_group),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
