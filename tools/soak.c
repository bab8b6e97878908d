// Loops the --quick selection through the library, and says whether this process's resources stayed flat.
//   soak SECONDS PATH_OF_VKBENCH [FILTER...]
// Passes take turns to hold the device in this process and in a worker. For Linux with glibc.
#include <dirent.h>
#include <malloc.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <vkbench/vkbench.h>

// The first pass of each kind loads libraries, and fills caches that stay.
enum { WARM_UP = 2, LEAST_PASSES = WARM_UP + 4 };
enum { RESIDENT, HEAP, DESCRIPTORS, THREADS, GAUGES };

static const struct {
    const char *name;
    long slack; // the allocator keeps freed pages, and some freed blocks count as in use
} gauges[GAUGES] = {{"resident KiB", 8192}, {"heap KiB", 256}, {"descriptors", 0}, {"threads", 0}};

struct reading {
    long of[GAUGES];
};

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void need(bool ok, const char *otherwise) {
    if (!ok) {
        fprintf(stderr, "soak: %s\n", otherwise);
        exit(2);
    }
}

static long count_entries(const char *path) {
    DIR *folder = opendir(path);
    need(folder, "cannot read /proc/self");
    long count = 0;
    for (const struct dirent *entry; (entry = readdir(folder));)
        count += entry->d_name[0] != '.';
    closedir(folder);
    return count;
}

static long resident_kib(void) {
    FILE *file = fopen("/proc/self/status", "r");
    need(file, "cannot read /proc/self/status");
    long kib = 0;
    for (char line[256]; fgets(line, sizeof line, file);)
        if (!strncmp(line, "VmRSS:", 6))
            kib = strtol(line + 6, NULL, 10);
    fclose(file);
    return kib;
}

static struct reading take_reading(void) {
    malloc_trim(0);
    struct mallinfo2 heap = mallinfo2();
    return (struct reading){{
        [RESIDENT] = resident_kib(),
        [HEAP] = (long)((heap.uordblks + heap.hblkhd) / 1024),
        [DESCRIPTORS] = count_entries("/proc/self/fd") - 1, // less the one that counts them
        [THREADS] = count_entries("/proc/self/task"),
    }};
}

// Counts the cases by outcome.
static void run_pass(struct vkbench_words filters, const char *executable, size_t *outcomes) {
    struct vkbench_selection selection = {.size = sizeof selection, .filters = filters, .smallest = 1};
    struct vkbench_options options = {
        .size = sizeof options, .executable = executable, .sampling = VKBENCH_SAMPLING_QUICK};
    struct vkbench_cases *cases;
    struct vkbench_result *result;
    struct vkbench_comparison *comparison;
    struct vkbench_error error;
    need(!vkbench_cases_select(&selection, &cases, &error), error.message);
    need(!vkbench_run(cases, &options, &result, &error), error.message);
    need(!vkbench_compare(result, result, NULL, &comparison, &error), error.message);
    struct vkbench_case found = {.size = sizeof found};
    for (size_t i = 0; vkbench_result_case(result, i, &found, NULL) == VKBENCH_OK; i++) {
        outcomes[found.outcome]++;
        if (found.outcome >= VKBENCH_WRONG)
            fprintf(stderr, "soak: %s: %s\n", found.id, found.reason);
    }
    vkbench_comparison_free(comparison);
    vkbench_result_free(result);
    vkbench_cases_free(cases);
}

static long least(const struct reading *readings, size_t count, int gauge) {
    long value = readings[0].of[gauge];
    for (size_t i = 1; i < count; i++)
        value = readings[i].of[gauge] < value ? readings[i].of[gauge] : value;
    return value;
}

// A leak raises the floor, and a passing peak does not. So the least of the last two passes is held against
// the least of the first two after the warm-up.
static bool judge(const struct reading *readings, size_t count) {
    bool flat = true;
    for (int i = 0; i < GAUGES; i++) {
        long early = least(readings + WARM_UP, 2, i), late = least(readings + count - 2, 2, i);
        bool grew = late - early > gauges[i].slack;
        printf("%s: %ld to %ld, %s\n", gauges[i].name, early, late, grew ? "GREW" : "flat");
        flat &= !grew;
    }
    return flat;
}

int main(int argc, char **argv) {
    char *end = NULL;
    double duration = argc > 2 ? strtod(argv[1], &end) : 0, start = seconds();
    need(end && end > argv[1] && !*end, "usage: soak SECONDS PATH_OF_VKBENCH [FILTER...]");
    // malloc_trim leaves the free top of every other arena resident, and a driver's threads visit them all.
    need(mallopt(M_ARENA_MAX, 1), "cannot keep malloc to one arena");
    struct vkbench_words filters = {(const char *const *)argv + 3, (size_t)argc - 3};
    // The first passes, and the latest of each kind.
    struct reading readings[LEAST_PASSES];
    size_t faults = 0, pass = 0;
    printf("pass  seconds  device in  measured  skipped  faults");
    for (int i = 0; i < GAUGES; i++)
        printf("  %12s", gauges[i].name);
    for (; pass < LEAST_PASSES || seconds() - start < duration; pass++) {
        size_t outcomes[VKBENCH_FAILED + 1] = {0};
        run_pass(filters, pass % 2 ? argv[2] : NULL, outcomes);
        struct reading now = take_reading();
        readings[pass < LEAST_PASSES ? pass : LEAST_PASSES - 2 + pass % 2] = now;
        size_t bad = outcomes[VKBENCH_WRONG] + outcomes[VKBENCH_FAILED];
        faults += bad;
        printf("\n%4zu  %7.0f  %9s  %8zu  %7zu  %6zu", pass + 1, seconds() - start,
               pass % 2 ? "worker" : "process", outcomes[VKBENCH_VERIFIED] + outcomes[VKBENCH_UNCHECKED],
               outcomes[VKBENCH_SKIPPED], bad);
        for (int i = 0; i < GAUGES; i++)
            printf("  %12ld", now.of[i]);
        fflush(stdout);
    }
    putchar('\n');
    return !judge(readings, LEAST_PASSES) || faults;
}
