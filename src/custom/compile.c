#include "custom/compile.h"

#include "base/tool.h"
#include "custom/glsl_copies.h"
#include "spirv/reflect.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define COMPILE_LIMIT (120 * VB_SECOND)

enum { MAX_MESSAGES = 100 };

// A shader is compiled for the oldest of these that it allows, because that runs on the most devices.
static const char *const targets[] = {"vulkan1.1", "vulkan1.2", "vulkan1.3"};

static void swap_bytes(char word[4]) {
    memcpy(word, (char[]){word[3], word[2], word[1], word[0]}, 4);
}

static bool load_spirv(const char *path, struct vb_text *code, struct vb_error *error) {
    if (!vb_file_read(path, VB_SPIRV_SIZE_LIMIT, code, error))
        return false;
    uint32_t magic = 0;
    memcpy(&magic, vb_text_string(code), VB_MIN(code->length, sizeof magic));
    if (magic == SpvMagicNumber)
        return true;
    swap_bytes((char *)&magic);
    if (magic != SpvMagicNumber)
        return vb_fail(error, VB_ERR_FILE, "%.800s is not SPIR-V: %s", path,
                       code->length ? "it does not start with the magic number" : "it is empty");
    for (size_t i = 0; i + 4 <= code->length; i += 4)
        swap_bytes(code->data + i);
    return true;
}

static bool find_glslang(char path[VB_PATH_SIZE], struct vb_error *error) {
    const char *chosen = getenv("VKBENCH_GLSLANG");
    if (chosen && chosen[0])
        return vb_tool_find(chosen, path) ||
               vb_fail(error, VB_ERR_FILE, "VKBENCH_GLSLANG is %.800s, which is not a program", chosen);
#ifdef VB_BUILD_GLSLANG
    if (vb_tool_find(VB_BUILD_GLSLANG, path))
        return true;
#endif
    return vb_tool_find("glslang", path) || vb_tool_find("glslangValidator", path) ||
           vb_fail(error, VB_ERR_FILE,
                   "GLSL needs glslang, and neither glslang nor glslangValidator is on PATH. Install it "
                   "(Debian: glslang-tools), set VKBENCH_GLSLANG to its path, or give a .spv file");
}

struct compilation {
    const struct vb_source *source;
    struct vb_cancel cancel;
    struct vb_copies copies;
    char glslang[VB_PATH_SIZE], input[VB_PATH_SIZE], output[VB_PATH_SIZE];
    struct vb_tool_result result;
};

static bool run_glslang(struct compilation *compilation, const char *target, struct vb_error *error) {
    // A #line with a file name moves where glslang first looks for the copies.
    char search[VB_PATH_SIZE + 2];
    VB_FORMAT(search, "-I%s", compilation->copies.folder);
    const char *const fixed[] = {compilation->glslang, "--target-env",    target, "-S", "comp", search, "-o",
                                 compilation->output,  compilation->input};
    struct vb_strings defines = compilation->source->defines, options = compilation->source->options;
    const char **arguments =
        calloc(VB_COUNT(fixed) + 2 * defines.count + options.count + 1, sizeof *arguments);
    if (!arguments)
        return vb_fail_memory(error);
    memcpy(arguments, fixed, sizeof fixed);
    for (size_t i = 0; i < defines.count; i++) {
        arguments[VB_COUNT(fixed) + 2 * i] = "--define-macro";
        arguments[VB_COUNT(fixed) + 2 * i + 1] = defines.list[i];
    }
    // The user's options come last, so that they override ours.
    for (size_t i = 0; i < options.count; i++)
        arguments[VB_COUNT(fixed) + 2 * defines.count + i] = options.list[i];
    vb_text_free(&compilation->result.output);
    remove(compilation->output);
    bool ok = vb_tool_run(arguments, COMPILE_LIMIT, compilation->cancel, &compilation->result, error);
    free(arguments);
    return ok;
}

// Before SPIR-V 1.6, Vulkan allows cooperative matrices only if the pipeline asks for full subgroups.
static bool has_cooperative_matrices(const struct vb_text *code) {
    struct vb_reflection reflection;
    struct vb_error error;
    bool found = vb_reflect(&reflection, (struct vb_reflect_params){code->data, code->length}, &error);
    found = found && vb_has_capability(&reflection, SpvCapabilityCooperativeMatrixKHR);
    vb_reflection_free(&reflection);
    return found;
}

static bool wants_newer_target(const char *log) {
    return strstr(log, "targeted SPIR-V version") || strstr(log, " SPIR-V 1.");
}

static bool compile(struct compilation *compilation, struct vb_text *code, struct vb_error *error) {
    const size_t last = VB_COUNT(targets) - 1;
    for (size_t target = 0; target <= last;) {
        vb_text_free(code);
        if (!run_glslang(compilation, targets[target], error))
            return false;
        // The exit status can be lost (see vb_process_end), so only the output file proves success.
        if (compilation->result.succeeded && vb_path_kind(compilation->output) == VB_PATH_FILE) {
            if (!load_spirv(compilation->output, code, error))
                return false;
            if (target == last || !has_cooperative_matrices(code))
                return true;
            target = last;
        } else if (wants_newer_target(vb_text_string(&compilation->result.output))) {
            target++;
        } else {
            break;
        }
    }
    if (strstr(vb_text_string(&compilation->result.output), "ERROR: "))
        return vb_fail(error, VB_ERR_USAGE, "%.800s does not compile", compilation->source->path);
    if (compilation->source->options.count)
        return vb_fail(error, VB_ERR_USAGE,
                       "%.800s does not compile with these compile options: glslang wrote no SPIR-V, and %s",
                       compilation->source->path, compilation->result.ending);
    if (compilation->result.succeeded)
        return vb_fail(error, VB_ERR_FILE, "%.800s wrote no SPIR-V, and %s; is it glslang?",
                       compilation->glslang, compilation->result.ending);
    return vb_fail(error, VB_ERR_FILE, "cannot compile %.400s: %.400s %s", compilation->source->path,
                   compilation->glslang, compilation->result.ending);
}

// Passes on the useful lines of glslang's log. It overwrites the log's line ends as it goes.
static void add_messages(struct compilation *compilation, struct vb_text *messages) {
    static const char *const noise[] = {": compilation terminated", " compilation errors.  No code",
                                        "SPIR-V is not generated", "missing #endif", "Missing entry point"};
    unsigned count = 0;
    bool stopped = false;
    char *next = compilation->result.output.data;
    for (char *line = next; line && *line && count < MAX_MESSAGES; line = next) {
        size_t length = strcspn(line, "\n");
        next = line + length + (line[length] != 0);
        while (length && isspace((unsigned char)line[length - 1]))
            length--;
        line[length] = 0;
        bool is_useful = length && strcmp(line, compilation->input);
        // These follow from any earlier error, which stops the reading.
        for (size_t i = 0; i < VB_COUNT(noise); i++)
            is_useful &= !stopped || !strstr(line, noise[i]);
        stopped |= strstr(line, "ERROR: ") == line;
        if (is_useful)
            vb_copies_translate(&compilation->copies, line, messages);
        count += is_useful;
    }
}

static bool check_defines(struct vb_strings defines, struct vb_error *error) {
    for (size_t i = 0; i < defines.count; i++) {
        const char *define = defines.list[i], *at = define;
        while (isalnum((unsigned char)*at) || *at == '_')
            at++;
        if (at == define || isdigit((unsigned char)*define) || (*at && *at != '=' && *at != '(') ||
            strpbrk(at, "\r\n"))
            return vb_fail(error, VB_ERR_USAGE, "the define \"%.200s\" is not NAME or NAME=value on one line",
                           define);
    }
    return true;
}

static bool load_glsl(const struct vb_source *source, struct vb_cancel cancel, struct vb_text *code,
                      struct vb_text *messages, struct vb_error *error) {
    struct compilation compilation = {.source = source, .cancel = cancel, .copies = {source, error}};
    bool ok = check_defines(source->defines, error);
    ok = ok && vb_copies_make(&compilation.copies);
    if (source->read &&
        !vb_string_list_add_all(source->read, vb_string_list_view(&compilation.copies.originals)))
        ok = vb_fail_memory(error);
    ok = ok && find_glslang(compilation.glslang, error);
    VB_FORMAT(compilation.input, "%s/0", compilation.copies.folder);
    VB_FORMAT(compilation.output, "%s/out.spv", compilation.copies.folder);
    ok = ok && compile(&compilation, code, error);
    add_messages(&compilation, messages);
    vb_text_free(&compilation.result.output);
    vb_copies_remove(&compilation.copies);
    return ok && (!messages->failed || vb_fail_memory(error));
}

bool vb_source_load(const struct vb_source *source, struct vb_cancel cancel, struct vb_text *code,
                    struct vb_text *messages, struct vb_error *error) {
    vb_text_free(code);
    if (vb_path_has_extension(source->path, ".spv"))
        return load_spirv(source->path, code, error);
    if (vb_path_is_glsl(source->path))
        return load_glsl(source, cancel, code, messages, error);
    bool foreign =
        vb_path_has_extension(source->path, ".hlsl") || vb_path_has_extension(source->path, ".slang");
    return vb_fail(error, VB_ERR_USAGE, "%.800s is not a .comp, .glsl or .spv file%s", source->path,
                   foreign ? "; compile it to SPIR-V first, with dxc -spirv or slangc -target spirv" : "");
}

// The spirv-opt beside glslang comes before one on PATH, because it knows the same extensions.
static bool find_optimiser(char path[VB_PATH_SIZE], struct vb_error *error) {
    const char *chosen = getenv("VKBENCH_SPIRV_OPT");
    if (chosen && chosen[0])
        return vb_tool_find(chosen, path) ||
               vb_fail(error, VB_ERR_FILE, "VKBENCH_SPIRV_OPT is %.800s, which is not a program", chosen);
    char glslang[VB_PATH_SIZE], beside[VB_PATH_SIZE];
    struct vb_error ignored;
    if (find_glslang(glslang, &ignored)) {
        VB_FORMAT(beside, "%.*sspirv-opt", (int)(vb_path_name(glslang) - glslang), glslang);
        if (vb_tool_find(beside, path))
            return true;
    }
    return vb_tool_find("spirv-opt", path) ||
           vb_fail(error, VB_ERR_FILE,
                   "-O needs spirv-opt, which is not on PATH. Install it (Debian: spirv-tools), or set "
                   "VKBENCH_SPIRV_OPT to its path");
}

bool vb_spirv_optimise(const char *path, const void *code, size_t size, struct vb_cancel cancel,
                       struct vb_text *optimised, struct vb_text *messages, struct vb_error *error) {
    char optimiser[VB_PATH_SIZE], folder[VB_PATH_SIZE], input[VB_PATH_SIZE], output[VB_PATH_SIZE];
    vb_process_folder(folder);
    if (!find_optimiser(optimiser, error) || !vb_folder_create(folder, error))
        return false;
    VB_FORMAT(input, "%s/in.spv", folder);
    VB_FORMAT(output, "%s/out.spv", folder);
    // Whether a block's layout is allowed depends on the device's features, so it is not judged here.
    const char *const arguments[] = {
        optimiser, "-O", "--preserve-spec-constants", "--skip-block-layout", input, "-o", output, NULL};
    struct vb_tool_result result = {0};
    bool ok = vb_file_replace(input, code, size, error);
    ok = ok && vb_tool_run(arguments, COMPILE_LIMIT, cancel, &result, error);
    if (ok && (!result.succeeded || vb_path_kind(output) != VB_PATH_FILE)) {
        for (const char *at = vb_text_string(&result.output); *at && *at != '\n';)
            at = vb_text_add_printable(messages, at);
        vb_text_add(messages, "%s", result.output.length ? "\n" : "");
        ok = vb_fail(error, VB_ERR_USAGE, "cannot optimise %.400s: %.400s wrote no SPIR-V, and %s", path,
                     optimiser, result.ending);
    }
    ok = ok && load_spirv(output, optimised, error);
    vb_text_free(&result.output);
    vb_folder_remove(folder);
    return ok;
}
