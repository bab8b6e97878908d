// Holds the include order of src/, by reading the sources.
#include "testing.h"

#include "base/file.h"

#include <ftw.h>
#include <regex.h>

enum { MAX_FILES = 1024, MAX_INCLUDES = 48, NAME_SIZE = 96 };

// What each folder may include besides itself, directly or through other headers.
static const char *const layers[][2] = {
    {"base", ""},
    {"result", "base"},
    {"findings", "base result"},
    {"compare", "base result"},
    {"report", "base result findings compare"},
    {"spirv", "base"},
    {"plan", "base result spirv"},
    {"custom", "base result spirv plan"},
    {"gpu", "base result spirv plan shaders"},
    {"harness", "base result spirv plan shaders gpu"},
    {"benches", "base result spirv plan shaders gpu harness"},
    {"runner", "base result findings compare spirv plan custom shaders gpu harness benches"},
    {"api",
     "base result findings compare report spirv plan custom shaders gpu harness benches runner vkbench"},
    {"cli", "base result findings compare report spirv plan custom benches runner api vkbench"},
};

// Any other header without a folder of ours belongs to an operating system.
static const char portable_headers[] =
    "assert.h ctype.h errno.h float.h inttypes.h limits.h locale.h math.h stdalign.h stdarg.h stdbool.h "
    "stddef.h stdint.h stdio.h stdlib.h string.h jansson.h";

#define WORD(words) "(^|[^[:alnum:]_])(" words ")"

struct source {
    char name[NAME_SIZE]; // under src/
    char includes[MAX_INCLUDES][NAME_SIZE];
    size_t include_count;
    bool prints, has_descriptor, has_host;
};

static struct source sources[MAX_FILES];
static size_t source_count;

static bool has_word(const char *list, const char *word, size_t length) {
    for (const char *at = list; *at; at += strspn(at, " ")) {
        size_t size = strcspn(at, " ");
        if (size == length && !strncmp(at, word, length))
            return true;
        at += size;
    }
    return false;
}

static bool is_in(const char *name, const char *folders) {
    return has_word(folders, name, strcspn(name, "/"));
}

static bool is_vulkan(const char *name) {
    return is_in(name, "volk.h vulkan");
}

static const char *allowed_for(const char *name) {
    for (size_t i = 0; i < VB_COUNT(layers); i++)
        if (is_in(name, layers[i][0]))
            return layers[i][1];
    return NULL;
}

// Blanks comments and the insides of literals, but for the names of headers.
static void keep_code(char *text) {
    for (char *at = text; *at; at++) {
        char *end = at;
        if (!strncmp(at, "include \"", 9)) {
            at += 8 + strcspn(at + 9, "\"") + 1;
            continue;
        }
        if (!strncmp(at, "//", 2))
            end += strcspn(at, "\n");
        else if (!strncmp(at, "/*", 2) && strstr(at, "*/"))
            end = strstr(at, "*/");
        else if (*at == '"' || *at == '\'') {
            for (end++; *end && *end != *at; end++)
                end += *end == '\\';
            end += *end != 0;
        }
        memset(at, ' ', (size_t)(end - at));
    }
}

static bool has_match(const char *text, const char *pattern) {
    regex_t regex;
    assert_int_equal(regcomp(&regex, pattern, REG_EXTENDED | REG_NEWLINE | REG_NOSUB), 0);
    bool found = !regexec(&regex, text, 0, NULL, 0);
    regfree(&regex);
    return found;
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
    char *code = strdup(text), *rest = code;
    keep_code(code);
    source->prints |=
        has_match(code, WORD("v?printf|puts|putchar|perror|exit|_exit|_Exit|quick_exit|abort") " *\\(|" WORD(
                            "stdout|stderr") "([^[:alnum:]_]|$)");
    source->has_descriptor |= has_match(code, "struct vb_bench [[:alnum:]_]+ *=");
    source->has_host |= has_match(code, "[ {,]\\.host *=");
    for (char *line; (line = strsep(&rest, "\n"));) {
        assert_true(source->include_count < MAX_INCLUDES);
        source->include_count +=
            sscanf(line, " # include %*[\"<]%95[^\">]", source->includes[source->include_count]) == 1;
    }
    free(code);
}

static int load_file(const char *path, const struct stat *status, int kind) {
    (void)status;
    const char *extension = strrchr(path, '.');
    if (kind != FTW_F || !extension || !has_word(".c .h", extension, strlen(extension)))
        return 0;
    struct vb_text text = {0};
    struct vb_error error;
    assert_ok(vb_file_read(path, VB_MIB, &text, &error), error);
    add_source(path + strlen(SOURCE_DIR "/src/"), vb_text_string(&text));
    vb_text_free(&text);
    return 0;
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

static void check_direct(const struct source *source, struct vb_text *faults) {
    if (source->prints && !is_in(source->name, "cli"))
        vb_text_add(faults, "%s prints or exits\n", source->name);
    for (size_t i = 0; i < source->include_count; i++) {
        const char *header = source->includes[i];
        bool allowed = is_vulkan(header)                           ? is_in(source->name, "gpu")
                       : is_in(header, "shaders vkbench")          ? is_in(header, allowed_for(source->name))
                       : find(header)                              ? true
                       : !strcmp(header, "spirv/unified1/spirv.h") ? is_in(source->name, "spirv")
                       : strstr(header, "..")
                           ? false
                           : is_in(source->name, "base") || is_in(header, portable_headers);
        if (!allowed)
            vb_text_add(faults, "%s includes %s\n", source->name, header);
    }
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
    }
    return faults;
}

static void the_sources_keep_the_order(void **state) {
    (void)state;
    source_count = 0;
    assert_int_equal(ftw(SOURCE_DIR "/src", load_file, 16), 0);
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
    add_source("gpu/vk.h", "#include <volk.h>");
    add_source("harness/rig.h", "#include \"gpu/vk.h\"");
    add_source("benches/f/shared.h", "");
    add_source("benches/f/kernel.c",
               "#include \"benches/f/shared.h\"\nconst struct vb_bench k = {.plan = p};");
    add_source("benches/f/host.c", "#include \"harness/rig.h\"\nconst struct vb_bench h = {.host = s};");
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
