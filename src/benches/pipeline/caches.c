// Measures what each kind of cache saves. A round is three processes. The first compiles cold, which fills a
// pipeline cache file, and an empty folder that the driver was given for its disk cache. The second has only
// that folder, and the third only the file.
//
// Each time runs to the end of the pipeline's first dispatch, because some drivers compile there.
#include "base/process.h"
#include "base/system.h"
#include "benches/pipeline/mix.h"
#include "gpu/cache.h"
#include "harness/call.h"
#include "harness/host.h"

#include <string.h>

enum process_role { COMPILE, FROM_DISK, FROM_FILE };
enum { THREADS = 4 };

// The ways to get a pipeline.
enum cache_way { COLD, DISK, MEMORY, IN_FILE, CHANGED, THREADED, WAYS };

static const struct {
    const char *name, *creation; // the metrics for the whole time, and for the part before the first dispatch
    const char *hits, *misses; // the facts that count the rounds in which the driver reported a hit or a miss
} ways[WAYS] = {
    {"cold", "cold_create", "cold_hits", "cold_misses"},
    {"disk", "disk_create"},
    {"memory", "memory_create", "memory_hits", "memory_misses"},
    {"file", "file_create", "file_hits", "file_misses"},
    {"changed", "changed_create"},
    {"threads", "threads_create"},
};

struct cache_process {
    struct vb_gpu gpu;
    struct vb_call call;
    const struct vb_subprocess_request *subprocess;
    struct vb_readings *readings;
};

// The creation of one pipeline. It has its own copy of everything that the creating thread writes to.
struct compile_task {
    struct vb_gpu gpu;
    struct vb_program program;
    uint32_t key, salt;
    struct vb_pipeline pipeline;
    struct vb_error error;
};

static void compile(void *item) {
    struct compile_task *task = item;
    struct vb_pipeline_params params = {&task->program, task->salt, task->gpu.cache};
    vb_pipeline_create(&task->gpu, &task->pipeline, params, &task->error);
}

// Creates and runs the pipelines of one way, and destroys them, so that only a cache can serve the next.
static bool measure(struct cache_process *process, enum cache_way way, struct vb_error *error) {
    struct vb_gpu *gpu = &process->gpu;
    struct vb_call *call = &process->call;
    struct vb_plan *plan = &call->workload.plan;
    uint32_t count = way == THREADED ? THREADS : 1, salt = process->subprocess->salt;
    struct compile_task tasks[THREADS];
    double start = vb_now();
    if (way == IN_FILE && !vb_cache_load(gpu, process->subprocess->file, error))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        // Only CHANGED and THREADED use a key other than that of the cold compile.
        uint32_t key = salt + (way == CHANGED);
        if (way == THREADED)
            key += 2 + i;
        vb_mix_vary(plan, key, salt);
        tasks[i] = (struct compile_task){*gpu, plan->programs[0], key, salt};
    }
    bool ok = true;
    if (way == THREADED)
        ok = vb_threads_run(compile, tasks, count, sizeof *tasks, error);
    else
        compile(tasks);
    double creation = vb_now() - start, whole = creation;
    // Check every task before running any pipeline, because one that failed may have lost the device.
    for (uint32_t i = 0; ok && i < count; i++)
        if (tasks[i].error.code)
            ok = vb_fail(error, tasks[i].error.code, "%s", tasks[i].error.message);
    for (uint32_t i = 0; i < count; i++) {
        vb_mix_vary(plan, tasks[i].key, salt);
        call->workload.pipelines[0] = tasks[i].pipeline;
        ok = ok && vb_call_poison(call, error);
        ok = ok && vb_call_time(call, &whole, error);
        VB_DESTROY(gpu, vkDestroyPipeline, &call->workload.pipelines[0].handle);
    }
    vb_read_time(process->readings, ways[way].name, whole);
    vb_read_time(process->readings, ways[way].creation, creation);
    enum vb_feedback feedback = tasks[0].pipeline.feedback;
    if (ways[way].hits && feedback != VB_FEEDBACK_NONE)
        vb_read_fact(process->readings, feedback == VB_FEEDBACK_HIT ? ways[way].hits : ways[way].misses, 1);
    return ok;
}

static bool do_task(struct cache_process *process, struct vb_error *error) {
    const struct vb_subprocess_request *subprocess = process->subprocess;
    struct vb_gpu *gpu = &process->gpu;
    if (subprocess->task == FROM_DISK)
        return measure(process, DISK, error);
    if (subprocess->task == FROM_FILE) {
        bool ok = measure(process, IN_FILE, error);
        return ok && measure(process, MEMORY, error);
    }
    // A driver writes an index and caches its internal shaders even if it keeps none of an application's.
    vb_read_fact(process->readings, "disk_before", (double)vb_folder_bytes(subprocess->disk_cache));
    bool ok = vb_cache_create(gpu, "", NULL, error);
    ok = ok && measure(process, COLD, error);
    ok = ok && vb_cache_save(gpu, subprocess->file, error);
    ok = ok && measure(process, CHANGED, error);
    return ok && measure(process, THREADED, error);
}

static bool run_task(const struct vb_case *bench_case, const struct vb_settings *settings,
                     const struct vb_subprocess_request *subprocess, struct vb_readings *readings,
                     struct vb_error *error) {
    struct cache_process process = {.subprocess = subprocess, .readings = readings};
    bool ok = vb_call_prepare(&process.call, bench_case, settings->seed, error);
    ok = ok && vb_gpu_create(&process.gpu, settings, NULL, error);
    ok = ok && vb_call_allocate(&process.call, &process.gpu, error);
    ok = ok && vb_call_poison(&process.call, error);
    ok = ok && do_task(&process, error);
    vb_call_destroy(&process.call);
    vb_gpu_destroy(&process.gpu);
    return ok;
}

// The rest of this file runs in the worker.

struct feedback_tally {
    double hits[WAYS], misses[WAYS];
};

static double fact(const struct vb_readings *readings, const char *name) {
    const struct vb_reading *reading = vb_readings_find(readings, name);
    return reading ? reading->value : 0;
}

// Runs the three processes. It also finds the sizes of the disk cache and of the pipeline cache file.
static bool run_processes(struct vb_host_job *job, const char *folder, struct vb_readings *found,
                          struct vb_error *error) {
    struct vb_subprocess_request subprocess = {.task = COMPILE, .salt = vb_fresh_salt()};
    VB_FORMAT(subprocess.disk_cache, "%s/driver", folder);
    VB_FORMAT(subprocess.file, "%s/pipelines", folder);
    if (!vb_folder_create(subprocess.disk_cache, error))
        return false;
    if (!vb_host_fresh(job, &subprocess, found, error))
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
    struct feedback_tally *tally = job->state;
    for (enum cache_way way = 0; way < WAYS; way++)
        pass_on(found, ways[way].name, readings);
    for (enum cache_way way = 0; way < WAYS; way++) {
        pass_on(found, ways[way].creation, readings);
        if (!ways[way].hits)
            continue;
        tally->hits[way] += fact(found, ways[way].hits);
        tally->misses[way] += fact(found, ways[way].misses);
        vb_read_fact(readings, ways[way].hits, tally->hits[way]);
        vb_read_fact(readings, ways[way].misses, tally->misses[way]);
    }
    vb_read_fact(readings, "thread_count", THREADS);
    vb_read_fact(readings, "spirv_bytes", (double)job->workload.plan.programs[0].shader->size);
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

static const struct vb_host_bench host = {
    .state_size = sizeof(struct feedback_tally), .sample = sample, .in_fresh_process = run_task};

const struct vb_bench vb_pipeline_caches = {
    .name = "pipeline/caches",
    .revision = 1,
    .summary = "Creating a pipeline and running it once: cold, from the driver's disk cache, from a pipeline "
               "cache in memory or in a file, with a changed constant, and four at once on four threads.",
    .check = VB_MIX_CHECK,
    .axes = {{"shader", "a hash of 1, 32 or 512 steps", VB_CHOICES("tiny", "medium", "large"),
              .contrast = true}},
    .defaults = VB_CHOICES("shader=tiny,medium,large"),
    .plan = vb_mix_plan,
    .verify = vb_mix_verify,
    .host = &host,
    .primary = "cold",
    .traits.metric_orders =
        VB_METRIC_ORDERS({"pipeline/*", "cold disk memory file changed threads cold_create disk_create "
                                        "memory_create file_create changed_create threads_create"}),
};
