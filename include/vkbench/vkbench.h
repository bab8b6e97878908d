// vkbench: verified Vulkan compute microbenchmarks, as a library. For C99 or later, and C++.
//
// Errors.   A function that can fail returns a status, and fills the caller's `error`, which may be NULL.
//           The library never prints, exits, handles a signal or changes the environment.
// Handles.  They are opaque. A failure leaves NULL, except where vkbench_run says otherwise. Each *_free
//           accepts NULL. Strings and arrays that are read from a handle last until it is freed.
// Structs.  Zero one, and set its `size` to its sizeof. In what you pass, zero and NULL mean the default.
//           Later versions add fields only at the end, so a program works with an older or newer library.
//           An older one zeroes the outputs that it does not know, and refuses such inputs unless they are 0.
// Lists.    Read one by index, from 0 until VKBENCH_NOT_FOUND.
// Enums.    Their values never change, but more may be added.
// Locale.   Yours changes no result, id or value that is read. Callbacks run in it.
// Threads.  Callbacks run on the calling thread. Threads may read one handle together. Make one call at a
//           time that opens a device in this process: see `executable`.
#ifndef VKBENCH_VKBENCH_H
#define VKBENCH_VKBENCH_H

#include <stddef.h>
#include <stdint.h>

// Define VKBENCH_SHARED to use a Windows DLL. VKBENCH_BUILD is for compiling the library itself.
#if defined(_WIN32) && defined(VKBENCH_SHARED) && defined(VKBENCH_BUILD)
#define VKBENCH_API __declspec(dllexport)
#elif defined(_WIN32) && defined(VKBENCH_SHARED)
#define VKBENCH_API __declspec(dllimport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define VKBENCH_API __attribute__((visibility("default")))
#else
#define VKBENCH_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

// The exit codes of the vkbench command. An interrupted run exits with 128 plus the signal's number.
enum vkbench_exit {
    VKBENCH_EXIT_OK = 0,       // skips included
    VKBENCH_EXIT_FAULT = 1,    // a case was wrong or failed
    VKBENCH_EXIT_USAGE = 2,    // bad usage, a bad file, or nothing matched
    VKBENCH_EXIT_NO_DEVICE = 3 // no loader, driver or usable device
};

enum vkbench_status {
    VKBENCH_OK = 0,
    VKBENCH_INVALID = 1,   // a bad argument, option, filter or shader
    VKBENCH_BAD_FILE = 2,  // a file cannot be read, understood or written
    VKBENCH_NO_DEVICE = 3, // no loader, driver or usable device
    VKBENCH_NO_MEMORY = 4,
    VKBENCH_FAULT = 5, // of the driver or a worker, beyond any one case
    VKBENCH_CANCELLED = 6,
    VKBENCH_NOT_FOUND = 7 // an index beyond the end, or a fact that is absent
};

// This one struct never grows, and needs no initialising.
struct vkbench_error {
    enum vkbench_status status;
    char message[1024]; // empty on success; it may have several lines
};

struct vkbench_devices;
struct vkbench_cases;
struct vkbench_result;
struct vkbench_comparison;

// "major.minor.patch". The string is static.
VKBENCH_API const char *vkbench_version(void);

// ---- Options

enum vkbench_sampling {
    VKBENCH_SAMPLING_FULL = 0,  // 12 rounds
    VKBENCH_SAMPLING_QUICK = 1, // 3 rounds
    VKBENCH_SAMPLING_ONCE = 2   // a single iteration, for profilers
};

enum vkbench_flag {
    VKBENCH_COLD_CACHE = 1, // evict the device's data caches before each iteration
    VKBENCH_NO_TUNING = 2   // ignore what `vkbench tune` has saved
};

struct vkbench_progress {
    size_t size;
    const char *id;    // the case in hand
    const char *stage; // such as "round 3 of 12", where cases are not done one by one; otherwise NULL
    size_t done, total;
    double fraction; // of the time
    double left_ns;  // 0 until there is something to estimate it from
};

// Wherever a function takes options, NULL gives the defaults. What a callback receives lasts for that call.
struct vkbench_options {
    size_t size;
    // A vkbench executable, by its path or its name on PATH, which then holds the device: a crash or a hang
    // costs one case. One of another build than this library is refused. With NULL the device is opened in
    // this process, nothing survives a crash, and cases that need a fresh process are skipped.
    const char *executable;
    const char *device;           // an index, part of a name or driver, or a UUID. Default: the best one
    const uint32_t *queue_family; // default: a compute-only family if there is one
    const uint32_t *seed;         // of the inputs and the order of sampling. Default: 1
    const double *threshold;      // the smallest change that counts between variants. Default: 0.03
    const char *pipeline_cache;   // a file that keeps compiled pipelines between runs
    const char *tuning;           // the folder of saved tunings. Default: the user's
    enum vkbench_sampling sampling;
    uint32_t flags; // of enum vkbench_flag

    void *context; // for the callbacks, each of which may be NULL
    // The device is open, and `result` has its facts but no case. Not 0 cancels the run, with no result.
    int (*started)(void *context, const struct vkbench_result *result);
    void (*progress)(void *context, const struct vkbench_progress *progress);
    // One line for the user: a warning, or a detail of the failure that is about to be returned.
    void (*note)(void *context, const char *line);
    // Asked often. Once it has answered other than 0, the call ends with VKBENCH_CANCELLED.
    int (*cancel)(void *context);
    // A family of built-in cases is finished, and `result` has all that is. See vkbench_result_replace.
    void (*checkpoint)(void *context, const struct vkbench_result *result);

    // The seconds that the driver may take over one compile or one submit. By default that is 90 for a
    // compile, 40 for a submit, and 10 for an iteration of your own shader.
    double timeout;
    // A result that is not complete, for vkbench_run to finish on the same device and driver. It supplies the
    // cases, `queue_family`, `seed`, `sampling`, `flags`, `max_time` and `warm_up`, so leave those NULL or 0.
    // It is only read.
    const struct vkbench_result *resume;

    // A case is skipped if one iteration is predicted to take more seconds. The default suits the device.
    double max_time;
    // The most seconds that one warm-up may last, or 0 for none. The default is 2 on a GPU.
    const double *warm_up;
};

// ---- Devices

struct vkbench_device {
    size_t size;
    const char *name, *vendor, *driver, *uuid;
    const char *type;     // "discrete", "integrated", "virtual", "software" or "other"
    const char *selector; // picks exactly this one as vkbench_options.device
    const char *unusable; // why, or NULL if it is usable
    uint32_t vendor_id, is_default;
};

VKBENCH_API enum vkbench_status vkbench_devices_list(const struct vkbench_options *options,
                                                     struct vkbench_devices **devices,
                                                     struct vkbench_error *error);
VKBENCH_API enum vkbench_status vkbench_devices_get(const struct vkbench_devices *devices, size_t index,
                                                    struct vkbench_device *device,
                                                    struct vkbench_error *error);
VKBENCH_API void vkbench_devices_free(struct vkbench_devices *devices);

// ---- Cases: what to run. Making them needs no device.

// The values of a flag that can be repeated.
struct vkbench_words {
    const char *const *list;
    size_t count;
};

struct vkbench_selection {
    size_t size;
    struct vkbench_words filters; // as --filter: "matmul/*". None selects every default case
    struct vkbench_words sets;    // as --set: "n=1024,2048"
    size_t smallest;              // not 0 keeps only the smallest case of each kernel and type
};

// Your own shaders, in the words of `vkbench shader`.
struct vkbench_shader {
    size_t size;
    struct vkbench_words files;    // GLSL, SPIR-V or JSON manifests. Several are variants
    struct vkbench_words defines;  // as -D: "MUL=3"
    struct vkbench_words includes; // as -I
    struct vkbench_words specs;    // as --spec: "3=64"
    struct vkbench_words pushes;   // as --push: "add=7"
    struct vkbench_words buffers;  // as --buffer: "0=f32[1048576]:random"
    struct vkbench_words expects;  // as --expect: "1.2=@want.bin"
    struct vkbench_words dumps;    // as --dump: "1.2=out.bin"
    const char *groups, *invocations, *entry, *subgroup_size, *flops, *bytes, *tolerance, *name;
    size_t no_restore;                    // not 0 lets each iteration see what the last one left
    struct vkbench_words params;          // as --param: "M=256,1024"
    struct vkbench_words conditions;      // as --where: "BM*BN<=4096"
    struct vkbench_words compile_options; // as --compile-option
    size_t optimise;                      // not 0 is as -O
};

// Built-in cases; all the default ones if `selection` is NULL.
VKBENCH_API enum vkbench_status vkbench_cases_select(const struct vkbench_selection *selection,
                                                     struct vkbench_cases **cases,
                                                     struct vkbench_error *error);

// One case for each variant at each point of the parameters. GLSL is compiled by a glslang process, whose
// messages arrive as notes.
VKBENCH_API enum vkbench_status vkbench_cases_compile(const struct vkbench_shader *shader,
                                                      const struct vkbench_options *options,
                                                      struct vkbench_cases **cases,
                                                      struct vkbench_error *error);
VKBENCH_API enum vkbench_status vkbench_cases_id(const struct vkbench_cases *cases, size_t index,
                                                 const char **id, struct vkbench_error *error);
VKBENCH_API void vkbench_cases_free(struct vkbench_cases *cases);

// Measures the cases, which can then be run again. One that is skipped, wrong or failed does not make this
// fail: see its outcome. If the run stops after it has started, `result` is still set, with the cases that
// were finished, so free it whatever the status. With options.resume, `cases` is NULL.
VKBENCH_API enum vkbench_status vkbench_run(struct vkbench_cases *cases,
                                            const struct vkbench_options *options,
                                            struct vkbench_result **result, struct vkbench_error *error);

// ---- Results

enum vkbench_outcome {
    VKBENCH_VERIFIED = 0,  // its output was checked, and was right
    VKBENCH_UNCHECKED = 1, // there was nothing to check it against
    VKBENCH_SKIPPED = 2,   // this and the next two have a reason, and no figures
    VKBENCH_WRONG = 3,
    VKBENCH_FAILED = 4
};

struct vkbench_case {
    size_t size;
    const char *id;
    enum vkbench_outcome outcome;
    uint32_t revision; // one id and revision is the same work on every device
    const char *reason;
    double work, rate;     // of one iteration, and per second; 0 if it has no rate
    const char *work_unit; // such as "FLOP" or "B"
};

enum vkbench_clock { VKBENCH_CLOCK_HOST = 0, VKBENCH_CLOCK_DEVICE = 1 };

struct vkbench_figure {
    size_t size;
    const char *name, *unit; // such as "execute" and "ns"
    const char *note;        // what a reader must know about it; often empty
    double median;           // of the medians of the rounds, for one iteration
    double spread;           // its noise: their interquartile range over `median`. Unknown from one round
    uint32_t rounds;
    enum vkbench_clock clock;
    const double *samples; // in time order
    size_t sample_count;
};

// What several cases show together.
struct vkbench_finding {
    size_t size;
    const char *id, *text;
    const char *unit; // empty if it has no value
    double value;
};

struct vkbench_fact {
    size_t size;
    const char *text; // NULL if it is a number
    double number;    // true is 1 and false is 0
};

VKBENCH_API enum vkbench_status vkbench_result_case(const struct vkbench_result *result, size_t index,
                                                    struct vkbench_case *out, struct vkbench_error *error);

// Figure 0 is the case's primary one: the one that gives its rate, and that comparisons judge.
VKBENCH_API enum vkbench_status vkbench_result_figure(const struct vkbench_result *result, size_t case_index,
                                                      size_t index, struct vkbench_figure *figure,
                                                      struct vkbench_error *error);
VKBENCH_API enum vkbench_status vkbench_result_finding(const struct vkbench_result *result, size_t index,
                                                       struct vkbench_finding *finding,
                                                       struct vkbench_error *error);

// A value from the header of the result file, by its keys and indices: "complete", "device.name",
// "device.limits.subgroup", "device.features.0".
VKBENCH_API enum vkbench_status vkbench_result_fact(const struct vkbench_result *result, const char *path,
                                                    struct vkbench_fact *fact, struct vkbench_error *error);

VKBENCH_API enum vkbench_status vkbench_result_load(const char *path, struct vkbench_result **result,
                                                    struct vkbench_error *error);

// `path` is a file, or a folder (one that exists, or a name ending in "/") in which a name is chosen. A file
// that holds anything is never replaced: the name gains "-2", "-3", ... instead. `saved` may be NULL;
// otherwise it receives the path that was written, cut to `saved_size` bytes.
VKBENCH_API enum vkbench_status vkbench_result_save(const struct vkbench_result *result, const char *path,
                                                    char *saved, size_t saved_size,
                                                    struct vkbench_error *error);

// Replaces the file at `path`, such as an earlier checkpoint. After a failure or a kill it is whole: the old
// one or the new.
VKBENCH_API enum vkbench_status vkbench_result_replace(const struct vkbench_result *result, const char *path,
                                                       struct vkbench_error *error);
VKBENCH_API void vkbench_result_free(struct vkbench_result *result);

// ---- Comparisons

enum vkbench_verdict {
    VKBENCH_SLOWER = 0,
    VKBENCH_FASTER = 1,
    VKBENCH_SAME = 2,
    VKBENCH_INCONCLUSIVE = 3, // too noisy, or too few rounds
    VKBENCH_INCOMPARABLE = 4  // another revision, or a side with no figure
};

struct vkbench_judgement {
    size_t size;
    const char *id;
    const char *reason; // empty unless the verdict needs one
    enum vkbench_verdict verdict;
    uint32_t is_regression;     // it is slower, or it was measured and is now wrong or failed
    double before_ns, after_ns; // 0 where a side has no figure
    double ratio;               // after over before; 0 if there is none
    double low, high;           // its confidence interval; 0 if there is none
};

struct vkbench_criteria {
    size_t size;
    struct vkbench_words filters; // none compares every case that both results have
    const double *threshold;      // the smallest change that counts. Default: 0.03
};

// `criteria` may be NULL. The comparison outlives the results. Its judgements come worst first; there are
// none if the results share no case.
VKBENCH_API enum vkbench_status vkbench_compare(const struct vkbench_result *before,
                                                const struct vkbench_result *after,
                                                const struct vkbench_criteria *criteria,
                                                struct vkbench_comparison **comparison,
                                                struct vkbench_error *error);
VKBENCH_API enum vkbench_status vkbench_comparison_get(const struct vkbench_comparison *comparison,
                                                       size_t index, struct vkbench_judgement *judgement,
                                                       struct vkbench_error *error);
VKBENCH_API void vkbench_comparison_free(struct vkbench_comparison *comparison);

// Of a run of several variants, fastest first. "Before" is the reference: the first variant that is sound. It
// is in the list too, with a ratio of 1.
VKBENCH_API enum vkbench_status vkbench_result_ranking(const struct vkbench_result *result, size_t index,
                                                       struct vkbench_judgement *judgement,
                                                       struct vkbench_error *error);

#ifdef __cplusplus
}
#endif

#endif
