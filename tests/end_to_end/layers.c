// Holds the include order of src/, by reading the sources.
#include "sources.h"

enum { MAX_FILES = 1024, MAX_INCLUDES = 48, NAME_SIZE = 96 };

// What each folder may include besides itself, directly or through other headers.
static const char *const layers[][2] = {
    {"base", ""},
    {"result", "base"},
    {"findings", "base result"},
    {"compare", "base result"},
    {"report", "base result findings compare"},
    {"sensors", "base result"},
    {"spirv", "base"},
    {"plan", "base result spirv"},
    {"custom", "base result spirv plan"},
    {"gpu", "base result spirv plan shaders"},
    {"harness", "base result sensors spirv plan shaders gpu"},
    {"benches", "base result sensors spirv plan shaders gpu harness"},
    {"runner", "base result findings compare sensors spirv plan custom shaders gpu harness benches"},
    {"api", "base result findings compare report sensors spirv plan custom shaders gpu harness benches "
            "runner vkbench"},
    {"cli", "base result findings compare report spirv plan custom benches runner api vkbench"},
};

// Any other header without a folder of ours belongs to an operating system.
static const char portable_headers[] = "assert.h ctype.h errno.h float.h inttypes.h limits.h locale.h math.h "
                                       "stdalign.h stdarg.h stdatomic.h stdbool.h "
                                       "stddef.h stdint.h stdio.h stdlib.h string.h jansson.h";

#define WORD(words) "(^|[^[:alnum:]_])(" words ")"

struct source {
    char name[NAME_SIZE]; // under src/
    char includes[MAX_INCLUDES][NAME_SIZE];
    size_t include_count;
    bool prints, has_descriptor, has_host, names_shader_job;
};

static struct source sources[MAX_FILES];
static size_t source_count;

static bool is_vulkan(const char *name) {
    return is_in(name, "volk.h vulkan");
}

static const char *allowed_for(const char *name) {
    for (size_t i = 0; i < VB_COUNT(layers); i++)
        if (is_in(name, layers[i][0]))
            return layers[i][1];
    return NULL;
}

static struct source *find(const char *name) {
    for (size_t i = 0; i < source_count; i++)
        if (!strcmp(sources[i].name, name))
            return &sources[i];
    return NULL;
}

// Adds a file, or appends to one.
static void add_source(const char *name, const char *text) {
    assert_true(source_count < MAX_FILES);
    struct source *source = find(name);
    if (!source) {
        source = memset(&sources[source_count++], 0, sizeof *source);
        VB_COPY(source->name, name);
    }
    char *code = source_code(text, NULL), *rest = code;
    source->prints |=
        has_match(code, WORD("v?printf|puts|putchar|perror|exit|_exit|_Exit|quick_exit|abort") " *\\(|" WORD(
                            "stdout|stderr") "([^[:alnum:]_]|$)");
    source->has_descriptor |= has_match(code, "struct vb_bench [[:alnum:]_]+ *=");
    source->has_host |= has_match(code, "[ {,]\\.host *=");
    source->names_shader_job |= strstr(code, "shader_job") != NULL;
    for (char *line; (line = strsep(&rest, "\n"));) {
        assert_true(source->include_count < MAX_INCLUDES);
        source->include_count +=
            sscanf(line, " # include %*[\"<]%95[^\">]", source->includes[source->include_count]) == 1;
    }
    free(code);
}

// Marks every file that `start` includes, however indirectly. With `linked`, a header among the benchmarks
// also brings its C file, so that a kernel's shared code counts as its own.
static void reach(const struct source *start, bool linked, bool reached[MAX_FILES]) {
    const struct source *queue[MAX_FILES + 1] = {start};
    for (size_t next = 0, count = 1; next < count; next++)
        for (size_t i = 0; i < 2 * queue[next]->include_count; i++) {
            char name[NAME_SIZE];
            VB_COPY(name, queue[next]->includes[i / 2]);
            if (i % 2 && linked && is_in(name, "benches"))
                name[strlen(name) - 1] = 'c';
            const struct source *found = find(name);
            if (found && !reached[found - sources]) {
                reached[found - sources] = true;
                queue[count++] = found;
            }
        }
}

// For our own headers this holds the spelling, and check_reach holds the order.
static bool may_include(const struct source *source, const char *header) {
    if (is_vulkan(header))
        return is_in(source->name, "gpu");
    if (is_in(header, "shaders vkbench"))
        return is_in(header, allowed_for(source->name));
    if (!strcmp(header, "spirv/unified1/spirv.h"))
        return is_in(source->name, "spirv");
    if (find(header))
        return true;
    if (strstr(header, ".."))
        return false;
    return is_in(source->name, "base") || is_in(header, portable_headers);
}

static void check_direct(const struct source *source, struct vb_text *faults) {
    if (source->prints && !is_in(source->name, "cli"))
        vb_text_add(faults, "%s prints or exits\n", source->name);
    for (size_t i = 0; i < source->include_count; i++)
        if (!may_include(source, source->includes[i]))
            vb_text_add(faults, "%s includes %s\n", source->name, source->includes[i]);
}

// A user's shader is lowered to an ordinary plan, so the code that runs a plan cannot tell where it came
// from.
static void check_origin_is_hidden(const struct source *source, struct vb_text *faults) {
    if (!is_in(source->name, "gpu harness"))
        return;
    const struct source *job = find("plan/shader_job.h");
    assert_non_null(job);
    bool reached[MAX_FILES] = {0};
    reach(source, false, reached);
    if (source->names_shader_job || reached[job - sources])
        vb_text_add(faults, "%s knows of shader jobs\n", source->name);
}

// Vulkan's headers come only through gpu/, so a folder that may not reach it sees none of them.
static void check_reach(const struct source *source, struct vb_text *faults) {
    bool kernel = is_in(source->name, "benches") && source->has_descriptor && !source->has_host;
    const char *allowed = kernel ? "base result plan" : allowed_for(source->name);
    bool reached[MAX_FILES] = {0};
    reach(source, kernel, reached);
    for (size_t i = 0; i < source_count; i++)
        if (reached[i] && !is_in(sources[i].name, allowed) &&
            strncmp(sources[i].name, source->name, strcspn(source->name, "/") + 1))
            vb_text_add(faults, "%s reaches %s\n", source->name, sources[i].name);
}

static struct vb_text find_faults(void) {
    struct vb_text faults = {0};
    for (const struct source *source = sources; source < sources + source_count; source++) {
        if (!allowed_for(source->name)) {
            vb_text_add(&faults, "%s is in no layer\n", source->name);
            continue;
        }
        check_direct(source, &faults);
        check_reach(source, &faults);
        check_origin_is_hidden(source, &faults);
    }
    return faults;
}

static void the_sources_keep_the_order(void **state) {
    (void)state;
    source_count = 0;
    sources_visit(add_source);
    struct vb_text faults = find_faults();
    assert_string_equal(vb_text_string(&faults), "");
    vb_text_free(&faults);

    // The real files are understood well enough for a fault among them to show.
    add_source("plan/caps.h", "#include \"gpu/vk.h\"");
    add_source("base/text.c", "exit(1);");
    faults = find_faults();
    assert_contains(vb_text_string(&faults), "cli/run.c reaches gpu/vk.h");
    assert_contains(vb_text_string(&faults), "benches/matmul/naive.c reaches gpu/vk.h");
    assert_contains(vb_text_string(&faults), "base/text.c prints or exits");
    vb_text_free(&faults);
}

static void plant_sound_tree(void) {
    source_count = 0;
    add_source("base/os.c", "#include <unistd.h>\nsnprintf(out, 9, \"\\\" exit(1)\"); // puts(stdout)");
    add_source("plan/plan.h", "");
    add_source("plan/shader_job.h", "#include \"plan/plan.h\"");
    add_source("gpu/vk.h", "#include <volk.h>");
    add_source("harness/context.h", "#include \"gpu/vk.h\"\n#include \"plan/plan.h\"");
    add_source("benches/f/shared.h", "");
    add_source("benches/f/kernel.c",
               "#include \"benches/f/shared.h\"\nconst struct vb_bench k = {.plan = p};");
    add_source("benches/f/host.c", "#include \"harness/context.h\"\nconst struct vb_bench h = {.host = s};");
    add_source("report/report.h", "");
    add_source("runner/run.h", "");
    add_source("cli/main.c", "#include \"runner/run.h\"\n#include \"report/report.h\"\nputs(s); exit(0);");
}

static void each_planted_fault_is_found(void **state) {
    (void)state;
    static const char *const rows[][3] = {
        {"base/os.c", "", ""},
        {"base/os.c", "#include \"report/report.h\"", "base/os.c reaches report/report.h\n"},
        {"compare/a.c", "#include \"report/report.h\"", "compare/a.c reaches report/report.h\n"},
        {"base/os.c", "#include \"../runner/run.h\"", "base/os.c includes ../runner/run.h\n"},
        {"runner/run.h", "#include \"gpu/vk.h\"", "cli/main.c reaches gpu/vk.h\n"},
        {"harness/a.c", "#  include <volk.h>", "harness/a.c includes volk.h\n"},
        {"base/os.c", "#include <vulkan/vulkan.h>", "base/os.c includes vulkan/vulkan.h\n"},
        {"cli/main.c", "#include <sys/stat.h>", "cli/main.c includes sys/stat.h\n"},
        {"benches/f/kernel.c", "#include \"gpu/vk.h\"", "benches/f/kernel.c reaches gpu/vk.h\n"},
        {"benches/f/shared.c", "#include \"gpu/vk.h\"", "benches/f/kernel.c reaches gpu/vk.h\n"},
        {"report/a.c", "char c = '\"'; printf(\"a\");", "report/a.c prints or exits\n"},
        {"gpu/a.c", "fputs(\"//\", stderr);", "gpu/a.c prints or exits\n"},
        {"runner/a.c", "_exit(1);", "runner/a.c prints or exits\n"},
        {"custom/a.c", "#include <spirv/unified1/spirv.h>", "custom/a.c includes spirv/unified1/spirv.h\n"},
        {"plan/plan.h", "#include \"plan/shader_job.h\"", "harness/context.h knows of shader jobs\n"},
        {"gpu/a.c", "struct vb_shader_job *job;", "gpu/a.c knows of shader jobs\n"},
        {"misc/a.c", "", "misc/a.c is in no layer\n"},
    };
    for (size_t i = 0; i < VB_COUNT(rows); i++) {
        plant_sound_tree();
        add_source(rows[i][0], rows[i][1]);
        struct vb_text faults = find_faults();
        assert_string_equal(vb_text_string(&faults), rows[i][2]);
        vb_text_free(&faults);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sources_keep_the_order),
        cmocka_unit_test(each_planted_fault_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
