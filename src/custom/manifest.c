// Turns a JSON manifest into options. docs/reference/manifests.md gives the format.
#include "base/match.h"
#include "custom/loader.h"
#include "result/json.h"

enum { VERSION = 1, MAX_OPTIONS = 4096 };

// Where a key may stand, and what it may hold.
enum { TOP = 1, VARIANT = 2, STEP = 4, ANYWHERE = TOP | VARIANT | STEP };
enum { STRING = 1, NUMBER = 2, BOOLEAN = 4, LIST = 8, NAMED = 16, VALUES = STRING | NUMBER | BOOLEAN | LIST };
enum { SEPARATE = 32 }; // each item of a list is an option of its own, as if its flag were repeated

static const struct key {
    const char *name;
    int places, holds; // a key that holds nothing gives the manifest its structure, and is read by name
    enum vb_shader_option_kind kind;
} keys[] = {
    {"version", TOP},
    {"description", ANYWHERE},
    {"name", TOP | VARIANT},
    {"steps", TOP | VARIANT},
    {"variants", TOP},
    {"shader", ANYWHERE, STRING, VB_OPTION_SHADER},
    {"includes", ANYWHERE, STRING | LIST, VB_OPTION_INCLUDE},
    {"defines", ANYWHERE, NAMED | VALUES, VB_OPTION_DEFINE},
    {"spec", ANYWHERE, NAMED | VALUES, VB_OPTION_SPEC},
    {"push", ANYWHERE, NAMED | VALUES, VB_OPTION_PUSH},
    {"bindings", ANYWHERE, NAMED | STRING, VB_OPTION_BINDING},
    {"groups", ANYWHERE, STRING | NUMBER | LIST, VB_OPTION_GROUPS},
    {"invocations", ANYWHERE, STRING | NUMBER | LIST, VB_OPTION_INVOCATIONS},
    {"entry", ANYWHERE, STRING, VB_OPTION_ENTRY},
    {"subgroup_size", ANYWHERE, STRING | NUMBER | LIST, VB_OPTION_SUBGROUP_SIZE},
    {"optimise", ANYWHERE, BOOLEAN, VB_OPTION_OPTIMISE},
    {"compile_options", ANYWHERE, STRING | SEPARATE, VB_OPTION_COMPILE},
    {"params", TOP, NAMED | STRING | NUMBER | LIST, VB_OPTION_PARAM},
    {"where", TOP | VARIANT, STRING | SEPARATE, VB_OPTION_WHERE},
    {"buffers", TOP, NAMED | STRING, VB_OPTION_BUFFER},
    {"expect", TOP, NAMED | STRING, VB_OPTION_EXPECT},
    {"dump", TOP, NAMED | STRING, VB_OPTION_DUMP},
    {"flops", TOP | VARIANT, STRING | NUMBER, VB_OPTION_FLOPS},
    {"bytes", TOP | VARIANT, STRING | NUMBER, VB_OPTION_BYTES},
    {"tolerance", TOP, STRING | NUMBER, VB_OPTION_TOLERANCE},
    {"restore", TOP, BOOLEAN, VB_OPTION_RESTORE},
};

// Throughout this file, `at` is the template for the options of one JSON object. It has their candidates and
// step, and its `where` is their prefix, such as "a.json: steps[1].". This appends a key to that prefix.
static struct vb_shader_option at_key(struct vb_shader_option at, const char *key) {
    at.where = vb_keep_format(at.loader, "%s%.100s", at.where, key);
    return at;
}

static void fail_type(struct vb_shader_option at, const char *wanted, json_t *found) {
    static const char *const types[] = {
        [JSON_OBJECT] = "an object", [JSON_ARRAY] = "a list",  [JSON_STRING] = "a string",
        [JSON_INTEGER] = "a number", [JSON_REAL] = "a number", [JSON_TRUE] = "true",
        [JSON_FALSE] = "false",      [JSON_NULL] = "null"};
    const char *type = types[json_typeof(found)];
    if (json_is_array(found) && !json_array_size(found))
        type = "an empty list";
    if (json_is_string(found) && !json_string_length(found))
        type = "an empty string";
    vb_option_error(&at, "expected %s, not %s", wanted, type);
}

// Prints a number with no more digits than it was written with, because it may go into a macro and an id.
static const char *number_text(struct vb_loader *loader, json_t *number) {
    char text[48] = "";
    for (size_t digits = 15; digits <= 17; digits++) {
        size_t length =
            json_dumpb(number, text, sizeof text - 1, JSON_ENCODE_ANY | JSON_REAL_PRECISION(digits));
        text[VB_MIN(length, sizeof text - 1)] = '\0';
        double back;
        if (vb_scalar_parse(VB_SCALAR_F64, text, &back) && back == json_number_value(number))
            break;
    }
    return vb_keep_format(loader, "%s", text);
}

static void add_scalar(struct vb_shader_option *option, int holds, json_t *value) {
    struct vb_loader *loader = option->loader;
    const char *text = json_string_value(value);
    bool is_define = option->kind == VB_OPTION_DEFINE;
    bool is_text = holds & STRING && text && (*text || is_define);
    if (is_text)
        vb_option_check_thousands(option, text);
    if (is_text && holds & LIST && holds & NUMBER && !is_define)
        vb_keep_split(loader, &option->values, text);
    else if (is_text)
        vb_keep_append(loader, &option->values, vb_keep_format(loader, "%s", text));
    else if (holds & NUMBER && json_is_number(value))
        vb_keep_append(loader, &option->values, number_text(loader, value));
    else if (holds & BOOLEAN && json_is_boolean(value))
        vb_keep_append(loader, &option->values, json_is_true(value) ? "1" : "0");
    else if (holds & NUMBER)
        fail_type(*option, "a number or a string", value);
    else
        fail_type(*option, holds & STRING ? "a string" : "true or false", value);
}

// A push constant may be a list of lists: a matrix, or an array of vectors.
static void add_value(struct vb_shader_option option, int holds, json_t *value) {
    bool is_list = holds & LIST && json_array_size(value);
    for (size_t i = 0; i < (is_list ? json_array_size(value) : 1); i++) {
        json_t *row = is_list ? json_array_get(value, i) : value;
        bool is_row = option.kind == VB_OPTION_PUSH && json_array_size(row);
        for (size_t j = 0; j < (is_row ? json_array_size(row) : 1); j++)
            add_scalar(&option, holds, is_row ? json_array_get(row, j) : row);
    }
    vb_option_add(option);
    if (option.loader->option_count > MAX_OPTIONS)
        vb_option_error(&option, "there are more settings than the limit of %d", MAX_OPTIONS);
}

// Adds an option for each member of an object such as "defines".
static void add_named_values(struct vb_shader_option at, int holds, json_t *object) {
    if (!json_is_object(object))
        fail_type(at, "an object", object);
    at = at_key(at, ".");
    const char *name;
    json_t *member;
    json_object_foreach (object, name, member) {
        struct vb_shader_option option = at_key(at, name);
        option.name = vb_keep_format(at.loader, "%s", name);
        if (!*name)
            vb_option_error(&option, "a name is empty");
        add_value(option, holds, member);
    }
}

static void fail_key(const struct vb_shader_option *at, int place, const char *name) {
    struct vb_nearest nearest = {.typed = name};
    const char *known = "";
    for (const struct key *key = keys; key < keys + VB_COUNT(keys); key++) {
        if (!(key->places & place))
            continue;
        vb_nearest_offer(&nearest, key->name);
        known = vb_keep_format(at->loader, "%s %s", known, key->name);
    }
    vb_option_error(at, "unknown key%s The keys here are:%s", vb_nearest_hint(&nearest, ".").text, known);
}

static void add_key(struct vb_shader_option at, int place, const char *name, json_t *value) {
    const struct key *key = keys, *end = keys + VB_COUNT(keys);
    while (key < end && strcmp(key->name, name))
        key++;
    at.kind = key < end ? key->kind : at.kind;
    if (key == end)
        fail_key(&at, place, name);
    else if (!(key->places & place))
        vb_option_error(&at, "this key belongs at the top of the manifest");
    else if (key->holds & NAMED)
        add_named_values(at, key->holds, value);
    else if (key->holds & SEPARATE && json_is_array(value))
        for (size_t i = 0; i < json_array_size(value) && !vb_loader_failed(at.loader); i++)
            add_value(at, key->holds, json_array_get(value, i));
    else if (key->holds)
        add_value(at, key->holds, value);
    else if ((!strcmp(name, "name") && !json_string_length(value)) ||
             (!strcmp(name, "description") && !json_is_string(value)))
        fail_type(at, "a string", value);
}

static void add_object(struct vb_shader_option at, int place, json_t *object) {
    const char *name;
    json_t *value;
    json_object_foreach (object, name, value)
        if (!vb_loader_failed(at.loader))
            add_key(at_key(at, name), place, name, value);
    if (json_object_get(object, "groups") && json_object_get(object, "invocations"))
        vb_loader_error(at.loader, "%sgroups: give this or \"invocations\", not both", at.where);
    if (json_object_get(object, "shader") && json_object_get(object, "steps"))
        vb_loader_error(at.loader, "%sshader: give this or \"steps\", not both", at.where);
}

static struct vb_shader_option at_item(struct vb_shader_option at, const char *key, size_t index,
                                       const char *after) {
    return at_key(at, vb_keep_format(at.loader, "%s[%zu]%s", key, index, after));
}

// Checks that `key`, if `object` has it, holds a list of at most `most` objects.
static void check_objects(struct vb_shader_option at, json_t *object, const char *key, size_t most) {
    json_t *list = json_object_get(object, key);
    if (list && !json_array_size(list))
        fail_type(at_key(at, key), "a list of objects", list);
    if (json_array_size(list) > most)
        vb_loader_error(at.loader, "%s%s: there are more than the limit of %zu", at.where, key, most);
    for (size_t i = 0; !vb_loader_failed(at.loader) && i < json_array_size(list); i++)
        if (!json_is_object(json_array_get(list, i)))
            fail_type(at_item(at, key, i, ""), "an object", json_array_get(list, i));
}

static void add_steps(struct vb_shader_option at, json_t *object) {
    json_t *steps = json_object_get(object, "steps");
    check_objects(at, object, "steps", VB_MAX_STEPS);
    for (at.step = 0; !vb_loader_failed(at.loader) && at.step < json_array_size(steps); at.step++) {
        json_t *step = json_array_get(steps, at.step);
        struct vb_shader_option inside = at_item(at, "steps", at.step, ".");
        add_object(inside, STEP, step);
        if (!json_object_get(step, "shader"))
            vb_loader_error(at.loader, "%sshader: it is missing", inside.where);
    }
}

static bool has_shaders(json_t *object) {
    return json_object_get(object, "shader") || json_object_get(object, "steps");
}

// `variant` is NULL if the manifest lists none.
static bool add_candidate(struct vb_loader *loader, const char *path, json_t *root, json_t *variant,
                          size_t index) {
    struct vb_candidate *candidate = vb_candidate_add(loader, path);
    if (!candidate)
        return false;
    const char *name = json_string_value(json_object_get(root, "name"));
    const char *label = json_string_value(json_object_get(variant, "name"));
    const char *shader = json_string_value(json_object_get(variant, "shader"));
    if (name)
        candidate->name = vb_keep_format(loader, "%s", name);
    if (label)
        candidate->label = vb_keep_format(loader, "%s", label);
    else if (variant)
        candidate->label = shader ? vb_keep_stem(loader, shader) : vb_keep_format(loader, "%zu", index + 1);
    size_t steps = json_array_size(json_object_get(has_shaders(variant) ? variant : root, "steps"));
    candidate->step_count = (uint32_t)VB_MAX(steps, 1);
    return true;
}

static void check_version(struct vb_shader_option at, json_t *version) {
    if (!version)
        vb_option_error(&at, "it is missing; a manifest starts with \"version\": %d", VERSION);
    else if (!json_is_number(version))
        fail_type(at, "a number", version);
    else if (json_number_value(version) != VERSION)
        vb_option_error(&at, "this vkbench reads version %d, not %g", VERSION, json_number_value(version));
}

static void add_root(struct vb_loader *loader, const char *path, json_t *root) {
    struct vb_shader_option at = {
        .loader = loader,
        .step = VB_EVERY_STEP,
        .name = "",
        .where = vb_keep_format(loader, "%.300s: ", path),
        .folder = vb_keep_format(loader, "%.*s", (int)(vb_path_name(path) - path), path),
    };
    if (!json_is_object(root))
        vb_loader_error(loader, "%sa manifest is an object, not a list", at.where);
    check_version(at_key(at, "version"), json_object_get(root, "version"));
    check_objects(at, root, "variants", VB_MAX_VARIANTS);
    json_t *variants = json_object_get(root, "variants");
    uint32_t first = loader->candidate_count;
    struct vb_shader_option inheriting = at; // the variants that have no shaders of their own
    for (uint32_t i = 0; i < VB_MAX(json_array_size(variants), 1); i++) {
        if (!add_candidate(loader, path, root, json_array_get(variants, i), i))
            return;
        at.candidates |= 1U << (first + i);
        inheriting.candidates |= has_shaders(json_array_get(variants, i)) ? 0 : 1U << (first + i);
    }
    add_object(at, TOP, root);
    add_steps(inheriting, root);
    for (uint32_t i = 0; i < json_array_size(variants); i++) {
        struct vb_shader_option inside = at_item(at, "variants", i, ".");
        inside.candidates = 1U << (first + i);
        add_object(inside, VARIANT, json_array_get(variants, i));
        add_steps(inside, json_array_get(variants, i));
    }
    if (inheriting.candidates && !has_shaders(root))
        vb_loader_error(loader, "%sshader: it is missing, and so is \"steps\"", at.where);
}

void vb_manifest_read(struct vb_loader *loader, const char *path) {
    struct vb_bytes bytes;
    if (!vb_input_read(loader, path, VB_MANIFEST_SIZE_LIMIT, &bytes))
        return;
    json_t *root = vb_json_parse(bytes.data, (size_t)bytes.size, loader->error);
    if (root)
        add_root(loader, path, root);
    else
        vb_error_set(loader->error, loader->error->code, "%.600s: %s", path, loader->error->message);
    json_decref(root);
}
