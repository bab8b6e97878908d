// A program written against the header of e776258. It calls every function and sets every field, and prints
// only what is the same on every machine. It runs in a folder that holds stored/ and shaders/.
//   program PATH_OF_VKBENCH
#include <stdio.h>
#include <stdlib.h>
#include <vkbench/vkbench.h>

#define WORD(word) ((struct vkbench_words){(const char *const[]){word}, 1})

static struct vkbench_error error;

static void require(enum vkbench_status status) {
    if (status == VKBENCH_OK)
        return;
    fprintf(stderr, "status %d: %s\n", status, error.message);
    exit(EXIT_FAILURE);
}

static struct vkbench_result *load(const char *name) {
    char path[100];
    struct vkbench_result *result;
    snprintf(path, sizeof path, "stored/%s.json", name);
    require(vkbench_result_load(path, &result, &error));
    return result;
}

static void print_cases(const struct vkbench_result *result, int with_figures) {
    struct vkbench_case found = {.size = sizeof found};
    struct vkbench_figure figure = {.size = sizeof figure};
    for (size_t i = 0; vkbench_result_case(result, i, &found, NULL) == VKBENCH_OK; i++) {
        printf("%s: outcome %d, revision %u, work %g %s, %s\n", found.id, found.outcome, found.revision,
               found.work, found.work_unit, found.reason[0] ? "a reason" : "no reason");
        if (!with_figures)
            continue;
        printf("  rate %.9g\n", found.rate);
        for (size_t f = 0; vkbench_result_figure(result, i, f, &figure, NULL) == VKBENCH_OK; f++)
            printf("  %s %.9g %s, spread %.9g, clock %d, %u rounds, %zu samples from %g, note \"%s\"\n",
                   figure.name, figure.median, figure.unit, figure.spread, figure.clock, figure.rounds,
                   figure.sample_count, figure.samples[0], figure.note);
    }
}

static void print_judgement(const struct vkbench_judgement *judgement) {
    printf("%s: verdict %d, regression %u, %.9g to %.9g ns, ratio %.9g in %.9g to %.9g, %s\n", judgement->id,
           judgement->verdict, judgement->is_regression, judgement->before_ns, judgement->after_ns,
           judgement->ratio, judgement->low, judgement->high,
           judgement->reason[0] ? "a reason" : "no reason");
}

static void print_facts(const struct vkbench_result *result) {
    static const char *const paths[] = {"complete",          "started",         "seed",
                                        "sampling.rounds",   "tool.version",    "host.cores",
                                        "device.name",       "device.layers.0", "device.limits.subgroup",
                                        "device.features.2", "device.wait",     "device.memory_types.0.flags",
                                        "selection.cases",   "findings.0.id",   "device.timestamps.bits",
                                        "no.such.fact"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        struct vkbench_fact fact = {.size = sizeof fact};
        enum vkbench_status status = vkbench_result_fact(result, paths[i], &fact, NULL);
        printf("%s: status %d, %s, %g\n", paths[i], status, fact.text ? fact.text : "no text", fact.number);
    }
}

static void read_stored(void) {
    struct vkbench_result *result = load("quick");
    struct vkbench_finding finding = {.size = sizeof finding};
    print_facts(result);
    for (size_t i = 0; vkbench_result_finding(result, i, &finding, NULL) == VKBENCH_OK; i++)
        printf("%s: %.9g %s, \"%.30s\"\n", finding.id, finding.value, finding.unit, finding.text);
    vkbench_result_free(result);

    result = load("host-clock");
    print_cases(result, 1);
    vkbench_result_free(result);

    struct vkbench_judgement place = {.size = sizeof place};
    result = load("ranking");
    print_cases(result, 1);
    for (size_t i = 0; vkbench_result_ranking(result, i, &place, NULL) == VKBENCH_OK; i++)
        print_judgement(&place);
    vkbench_result_free(result);
}

static void compare_with(const char *name, const struct vkbench_criteria *criteria) {
    struct vkbench_result *before = load("steady");
    struct vkbench_result *after = load(name);
    struct vkbench_comparison *comparison;
    struct vkbench_judgement judgement = {.size = sizeof judgement};
    require(vkbench_compare(before, after, criteria, &comparison, &error));
    vkbench_result_free(before);
    vkbench_result_free(after);
    for (size_t i = 0; vkbench_comparison_get(comparison, i, &judgement, NULL) == VKBENCH_OK; i++)
        print_judgement(&judgement);
    vkbench_comparison_free(comparison);
}

// Which callbacks have been called.
struct calls {
    int started, progress, cancel, checkpoint;
};

static int on_start(void *context, const struct vkbench_result *result) {
    ((struct calls *)context)->started = result != NULL;
    return 0;
}

static void on_progress(void *context, const struct vkbench_progress *progress) {
    ((struct calls *)context)->progress = progress->done <= progress->total && progress->fraction <= 1;
}

static void on_note(void *context, const char *line) {
    (void)context;
    fprintf(stderr, "%s\n", line);
}

// Stops the run after its first family.
static int on_cancel(void *context) {
    struct calls *calls = context;
    calls->cancel = 1;
    return calls->checkpoint;
}

static void on_checkpoint(void *context, const struct vkbench_result *result) {
    ((struct calls *)context)->checkpoint = 1;
    require(vkbench_result_replace(result, "stored/checkpoint.json", &error));
}

static void run_stop_and_resume(const char *executable, const char *device) {
    const char *const filters[] = {"memory/copy", "reduce/shared/type=f32,op=sum,n=64,finish=pass"};
    struct vkbench_selection selection = {sizeof selection, {filters, 2}, WORD("bytes=4Ki"), 1};
    struct vkbench_cases *cases;
    const char *id;
    require(vkbench_cases_select(&selection, &cases, &error));
    for (size_t i = 0; vkbench_cases_id(cases, i, &id, NULL) == VKBENCH_OK; i++)
        printf("selected %s\n", id);

    const uint32_t family = 0, seed = 5;
    const double threshold = 0.05;
    struct calls calls = {0};
    struct vkbench_options options = {sizeof options,
                                      executable,
                                      device,
                                      &family,
                                      &seed,
                                      &threshold,
                                      "program.cache",
                                      "no-tunings",
                                      VKBENCH_SAMPLING_ONCE,
                                      VKBENCH_COLD_CACHE | VKBENCH_NO_TUNING,
                                      &calls,
                                      on_start,
                                      on_progress,
                                      on_note,
                                      on_cancel,
                                      on_checkpoint,
                                      200,
                                      NULL};
    struct vkbench_result *result;
    printf("stopped with status %d\n", vkbench_run(cases, &options, &result, &error));
    printf("callbacks %d %d %d %d\n", calls.started, calls.progress, calls.cancel, calls.checkpoint);
    print_cases(result, 0);
    vkbench_result_free(result);
    vkbench_cases_free(cases);

    struct vkbench_result *earlier = load("checkpoint");
    options = (struct vkbench_options){.size = sizeof options,
                                       .executable = executable,
                                       .pipeline_cache = "program.cache",
                                       .resume = earlier};
    require(vkbench_run(NULL, &options, &result, &error));
    print_cases(result, 0);
    char saved[100];
    require(vkbench_result_save(result, "stored/checkpoint.json", saved, sizeof saved, &error));
    printf("saved as %s\n", saved);
    vkbench_result_free(result);
    vkbench_result_free(earlier);
}

static void run_a_shader(void) {
    struct vkbench_shader shader = {.size = sizeof shader,
                                    .files = WORD("shaders/scale.comp"),
                                    .defines = WORD("MUL=3"),
                                    .includes = WORD("shaders/lib"),
                                    .specs = WORD("3=4"),
                                    .pushes = WORD("add=7"),
                                    .buffers = WORD("1.2=u32[8]:ramp"),
                                    .expects = WORD("1.2=@shaders/scaled.bin"),
                                    .dumps = WORD("1.2=program.bin"),
                                    .invocations = "8",
                                    .entry = "main",
                                    .bytes = "64",
                                    .tolerance = "1e-5",
                                    .name = "mine",
                                    .no_restore = 1};
    struct vkbench_options options = {.size = sizeof options, .sampling = VKBENCH_SAMPLING_QUICK};
    struct vkbench_cases *cases;
    struct vkbench_result *result;
    require(vkbench_cases_compile(&shader, &options, &cases, &error));
    require(vkbench_run(cases, &options, &result, &error));
    print_cases(result, 0);
    vkbench_result_free(result);
    vkbench_cases_free(cases);
}

static void print_refusals(void) {
    struct vkbench_result *result;
    struct vkbench_cases *cases;
    struct vkbench_selection selection = {.size = sizeof selection, .filters = WORD("no/such/kernel")};
    printf("a missing file: %d\n", vkbench_result_load("missing.json", &result, &error));
    printf("an unknown kernel: %d\n", vkbench_cases_select(&selection, &cases, &error));
    printf("exit codes %d %d %d %d\n", VKBENCH_EXIT_OK, VKBENCH_EXIT_FAULT, VKBENCH_EXIT_USAGE,
           VKBENCH_EXIT_NO_DEVICE);
}

int main(int argc, char **argv) {
    if (argc != 2 || !vkbench_version()[0])
        return EXIT_FAILURE;
    read_stored();

    const double threshold = 1.5;
    struct vkbench_criteria criteria = {sizeof criteria, WORD("*k=64"), &threshold};
    compare_with("slower", NULL);
    compare_with("slower", &criteria);
    compare_with("drifting", NULL);
    compare_with("host-clock", NULL);
    compare_with("wrong", NULL);

    struct vkbench_options options = {.size = sizeof options, .executable = argv[1]};
    struct vkbench_devices *devices;
    struct vkbench_device device = {.size = sizeof device};
    require(vkbench_devices_list(&options, &devices, &error));
    require(vkbench_devices_get(devices, 0, &device, &error));
    printf("a %s device of %s, vendor %u, default %u, %s\n", device.type, device.vendor, device.vendor_id,
           device.is_default, device.unusable ? "unusable" : "usable");
    run_stop_and_resume(argv[1], device.selector);
    vkbench_devices_free(devices);

    run_a_shader();
    print_refusals();
    return EXIT_SUCCESS;
}
