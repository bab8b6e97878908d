// What each kind of cache saves. A round is three processes. The first compiles cold, and so fills a cache
// file of ours and an empty folder that the driver has for its own cache. The second has only that folder,
// and the third only the file.
//
// Each time runs to the end of the pipeline's first dispatch, because some drivers compile there.
#include "base/process.h"
#include "base/system.h"
#include "base/thread.h"
#include "benches/pipeline/mix.h"
#include "gpu/cache.h"
#include "harness/call.h"
#include "harness/host.h"

#include <stdlib.h>
#include <string.h>

enum { SHADER };
enum task { COMPILE, FROM_DISK, FROM_FILE };
enum { THREADS = 4 };

// The ways to get a pipeline.
enum way { COLD, DISK, MEMORY, FILED, CHANGED, THREADED, WAYS };

static const struct {
    const char *name, *creation; // metrics: the whole, and the part before the first dispatch
    const char *hits, *misses;   // facts: in how many rounds the driver's feedback said so
} ways[WAYS] = {
    {"cold", "cold_create", "cold_hits", "cold_misses"},
    {"disk", "disk_create"},
    {"memory", "memory_create", "memory_hits", "memory_misses"},
    {"file", "file_create", "file_hits", "file_misses"},
    {"changed", "changed_create"},
    {"threads", "threads_create"},
};

struct process {
    struct vb_application application;
    struct vb_call call;
    const struct vb_subprocess_request *subprocess;
    struct vb_readings *readings;
};

// A pipeline in the making, with all that a thread writes to.
struct builder {
    struct vb_gpu gpu;
    struct vb_program program;
    uint32_t key, salt;
    struct vb_pipeline pipeline;
    struct vb_error error;
};

static void make(void *item) {
    struct builder *builder = item;
    vb_pipeline_create(&builder->gpu, &builder->pipeline, &builder->program, builder->salt, &builder->error);
}

// Adds the time of the pipeline's first dispatch to *ns, and verifies it.
static bool run_first(struct vb_call *call, const struct builder *builder, double *ns,
                      struct vb_error *error) {
    vb_mix_vary(&call->workload.plan, builder->key, builder->salt);
    if (!vb_call_poison(call, error))
        return false;
    call->workload.pipelines[0] = builder->pipeline;
    double start = vb_now();
    bool ok = vb_call_dispatch(call, error);
    *ns += vb_now() - start;
    call->workload.pipelines[0].handle = VK_NULL_HANDLE;
    return ok && vb_call_check(call, error);
}

// Creates and runs the pipelines of one way, and destroys them, so that only a cache can serve the next.
static bool measure(struct process *process, enum way way, struct vb_error *error) {
    struct vb_gpu *gpu = &process->application.gpu;
    struct vb_plan *plan = &process->call.workload.plan;
    uint32_t count = way == THREADED ? THREADS : 1, salt = process->subprocess->salt;
    struct builder builders[THREADS];
    double start = vb_now();
    if (way == FILED && !vb_cache_load(gpu, process->subprocess->file, error))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t key = salt + (way == CHANGED ? 1 : way == THREADED ? 2 + i : 0);
        vb_mix_vary(plan, key, salt);
        builders[i] = (struct builder){*gpu, plan->programs[0], key, salt};
    }
    bool ok = true;
    if (way == THREADED)
        ok = vb_threads_run(make, builders, count, sizeof *builders, error);
    else
        make(builders);
    double creation = vb_now() - start, whole = creation;
    // Before any is run: the thread that failed may have lost the device for all.
    for (uint32_t i = 0; ok && i < count; i++)
        ok = !builders[i].error.code ||
             vb_fail(error, builders[i].error.code, "%s", builders[i].error.message);
    for (uint32_t i = 0; i < count; i++) {
        ok = ok && run_first(&process->call, &builders[i], &whole, error);
        vb_pipeline_destroy(gpu, &builders[i].pipeline);
    }
    vb_read_time(process->readings, ways[way].name, whole);
    vb_read_time(process->readings, ways[way].creation, creation);
    enum vb_feedback feedback = builders[0].pipeline.feedback;
    if (ways[way].hits && feedback != VB_FEEDBACK_NONE)
        vb_read_fact(process->readings, feedback == VB_FEEDBACK_HIT ? ways[way].hits : ways[way].misses, 1);
    return ok;
}

static bool do_task(struct process *process, struct vb_error *error) {
    const struct vb_subprocess_request *subprocess = process->subprocess;
    struct vb_gpu *gpu = &process->application.gpu;
    if (subprocess->task == FROM_DISK)
        return measure(process, DISK, error);
    if (subprocess->task == FROM_FILE)
        return measure(process, FILED, error) && measure(process, MEMORY, error);
    // A driver makes an index and caches its own shaders even if it keeps none of ours.
    vb_read_fact(process->readings, "disk_before", (double)vb_folder_bytes(subprocess->disk_cache));
    return vb_cache_create(gpu, "", NULL, error) && measure(process, COLD, error) &&
           vb_cache_save(gpu, subprocess->file, error) && measure(process, CHANGED, error) &&
           measure(process, THREADED, error);
}

static bool run_task(const struct vb_case *bench_case, const struct vb_settings *settings,
                     const struct vb_subprocess_request *subprocess, struct vb_readings *readings,
                     struct vb_error *error) {
    struct process *process = calloc(1, sizeof *process);
    if (!process)
        return vb_fail_memory(error);
    process->subprocess = subprocess;
    process->readings = readings;
    bool ok = vb_call_prepare(&process->call, bench_case, settings->seed, error) &&
              vb_application_open(&process->application, settings, NULL, error) &&
              vb_call_allocate(&process->call, &process->application.gpu, error) &&
              vb_call_poison(&process->call, error) && do_task(process, error);
    vb_call_destroy(&process->call);
    vb_application_close(&process->application);
    free(process);
    return ok;
}

// The rest of this file runs in the worker.

struct tally {
    double hits[WAYS], misses[WAYS];
};

static double fact(const struct vb_readings *readings, const char *name) {
    for (uint32_t i = 0; i < readings->count; i++)
        if (!strcmp(readings->list[i].name, name))
            return readings->list[i].value;
    return 0;
}

// Adds how much the driver wrote to its disk cache, and the size of our file.
static bool run_processes(struct vb_host_job *job, const char *folder, struct vb_readings *found,
                          struct vb_error *error) {
    struct vb_subprocess_request subprocess = {.task = COMPILE, .salt = vb_fresh_salt()};
    VB_FORMAT(subprocess.disk_cache, "%s/driver", folder);
    VB_FORMAT(subprocess.file, "%s/pipelines", folder);
    if (!vb_folder_create(subprocess.disk_cache, error) || !vb_host_fresh(job, &subprocess, found, error))
        return false;
    double written = (double)vb_folder_bytes(subprocess.disk_cache) - fact(found, "disk_before");
    vb_read_fact(found, "disk_bytes", VB_MAX(written, 0));
    vb_read_fact(found, "file_bytes", (double)vb_folder_bytes(subprocess.file));
    subprocess.task = FROM_DISK;
    if (written > 0 && !vb_host_fresh(job, &subprocess, found, error))
        return false;
    subprocess.task = FROM_FILE;
    subprocess.disk_cache[0] = 0;
    return vb_host_fresh(job, &subprocess, found, error);
}

static void pass_on(const struct vb_readings *found, const char *name, struct vb_readings *readings) {
    const struct vb_reading *reading = vb_readings_find(found, name);
    if (reading)
        vb_read_time(readings, name, reading->value);
    else
        vb_read_missing(readings, name, "the driver kept no disk cache in the folder that it was given");
}

static void read_round(struct vb_host_job *job, const struct vb_readings *found,
                       struct vb_readings *readings) {
    struct tally *tally = job->state;
    for (enum way way = 0; way < WAYS; way++)
        pass_on(found, ways[way].name, readings);
    for (enum way way = 0; way < WAYS; way++) {
        pass_on(found, ways[way].creation, readings);
        if (!ways[way].hits)
            continue;
        vb_read_fact(readings, ways[way].hits, tally->hits[way] += fact(found, ways[way].hits));
        vb_read_fact(readings, ways[way].misses, tally->misses[way] += fact(found, ways[way].misses));
    }
    vb_read_fact(readings, "thread_count", THREADS);
    vb_read_fact(readings, "spirv_bytes", (double)job->plan->programs[0].shader->size);
    vb_read_fact(readings, "disk_bytes", fact(found, "disk_bytes"));
    vb_read_fact(readings, "file_bytes", fact(found, "file_bytes"));
}

static bool sample(struct vb_host_job *job, struct vb_readings *readings, struct vb_error *error) {
    struct vb_readings found = {0};
    char folder[VB_PATH_SIZE];
    vb_process_folder(folder);
    // The message would hold a path, which has no place in a result.
    if (!vb_folder_create(folder, error))
        return vb_fail(error, VB_ERR_SKIP,
                       "it needs a temporary folder, and can make none in TMPDIR or /tmp%s",
                       strrchr(error->message, ':'));
    bool ok = run_processes(job, folder, &found, error);
    vb_folder_remove(folder);
    if (ok)
        read_round(job, &found, readings);
    return ok;
}

static void plan_caches(const struct vb_case *bench_case, struct vb_plan *plan) {
    vb_mix_plan(plan, (enum vb_mix_size)bench_case->value[SHADER]);
}

static const struct vb_host_bench host = {
    .state_size = sizeof(struct tally), .verifies = true, .sample = sample, .in_fresh_process = run_task};

const struct vb_bench vb_pipeline_caches = {
    .name = "pipeline/caches",
    .revision = 1,
    .summary = "Creating a pipeline and running it once: cold, from the driver's disk cache, from a pipeline "
               "cache in memory or in a file, with a changed constant, and four at once on four threads.",
    .check = VB_MIX_CHECK,
    .axes = {{"shader", "a hash of 1, 32 or 512 steps", VB_MIX_SIZES, .contrast = true}},
    .defaults = VB_CHOICES("shader=tiny,medium,large"),
    .plan = plan_caches,
    .verify = vb_mix_verify,
    .host = &host,
    .primary = "cold",
};
