// Turns a JSON manifest into options. docs/manifests.md gives the format.
#include "base/match.h"
#include "custom/loader.h"
#include "result/json.h"

enum { VERSION = 1, MAX_OPTIONS = 4096 };

// Where a key may stand, and what it may hold.
enum { TOP = 1, VARIANT = 2, STEP = 4, ANYWHERE = TOP | VARIANT | STEP };
enum { STRING = 1, NUMBER = 2, BOOLEAN = 4, LIST = 8, NAMED = 16, VALUES = STRING | NUMBER | BOOLEAN | LIST };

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
    {"subgroup_size", ANYWHERE, STRING | NUMBER, VB_OPTION_SUBGROUP_SIZE},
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

static bool fail_type(struct vb_shader_option at, const char *wanted, json_t *found) {
    static const char *const types[] = {
        [JSON_OBJECT] = "an object", [JSON_ARRAY] = "a list",  [JSON_STRING] = "a string",
        [JSON_INTEGER] = "a number", [JSON_REAL] = "a number", [JSON_TRUE] = "true",
        [JSON_FALSE] = "false",      [JSON_NULL] = "null"};
    const char *type = types[json_typeof(found)];
    if (json_is_array(found) && !json_array_size(found))
        type = "an empty list";
    if (json_is_string(found) && !json_string_length(found))
        type = "an empty string";
    return vb_option_fail(&at, "expected %s, not %s", wanted, type);
}

// Prints a number with no more digits than it was written with, because it may go into a macro and into an
// id.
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

static bool add_scalar(struct vb_shader_option *option, int holds, json_t *value) {
    struct vb_loader *loader = option->loader;
    const char *text = json_string_value(value);
    bool is_define = option->kind == VB_OPTION_DEFINE;
    if (holds & STRING && text && (*text || is_define)) {
        if (holds & LIST && holds & NUMBER && !is_define)
            vb_keep_split(loader, &option->values, text);
        else
            vb_keep_append(loader, &option->values, vb_keep_format(loader, "%s", text));
    } else if (holds & NUMBER && json_is_number(value)) {
        vb_keep_append(loader, &option->values, number_text(loader, value));
    } else if (holds & BOOLEAN && json_is_boolean(value)) {
        vb_keep_append(loader, &option->values, json_is_true(value) ? "1" : "0");
    } else if (holds & NUMBER) {
        return fail_type(*option, "a number or a string", value);
    } else {
        return fail_type(*option, holds & STRING ? "a string" : "true or false", value);
    }
    return true;
}

// A push constant may be a list of lists: a matrix, or an array of vectors.
static bool add_value(struct vb_shader_option option, int holds, json_t *value) {
    bool is_list = holds & LIST && json_array_size(value);
    for (size_t i = 0; i < (is_list ? json_array_size(value) : 1); i++) {
        json_t *row = is_list ? json_array_get(value, i) : value;
        bool is_row = option.kind == VB_OPTION_PUSH && json_array_size(row);
        for (size_t j = 0; j < (is_row ? json_array_size(row) : 1); j++)
            if (!add_scalar(&option, holds, is_row ? json_array_get(row, j) : row))
                return false;
    }
    vb_option_add(option);
    return option.loader->option_count <= MAX_OPTIONS ||
           vb_option_fail(&option, "there are more settings than the limit of %d", MAX_OPTIONS);
}

static bool add_key(struct vb_shader_option at, const struct key *key, json_t *value) {
    at = at_key(at, key->name);
    at.kind = key->kind;
    if (!(key->holds & NAMED))
        return add_value(at, key->holds, value);
    if (!json_is_object(value))
        return fail_type(at, "an object", value);
    at = at_key(at, ".");
    const char *name;
    json_t *member;
    json_object_foreach (value, name, member) {
        struct vb_shader_option option = at_key(at, name);
        option.name = vb_keep_format(at.loader, "%s", name);
        if (!*name)
            return vb_option_fail(&option, "a name is empty");
        if (!add_value(option, key->holds, member))
            return false;
    }
    return true;
}

static bool fail_key(const struct vb_shader_option *at, int place, const char *name) {
    struct vb_nearest nearest = {.typed = name};
    const char *known = "";
    for (const struct key *key = keys; key < keys + VB_COUNT(keys); key++) {
        if (!(key->places & place))
            continue;
        vb_nearest_offer(&nearest, key->name);
        known = vb_keep_format(at->loader, "%s %s", known, key->name);
    }
    return vb_option_fail(at, "unknown key; did you mean \"%s\"? The keys here are:%s", nearest.best, known);
}

static bool add_object(struct vb_shader_option at, int place, json_t *object) {
    const char *name;
    json_t *value;
    json_object_foreach (object, name, value) {
        struct vb_shader_option here = at_key(at, name);
        const struct key *key = keys;
        while (key < keys + VB_COUNT(keys) && strcmp(key->name, name))
            key++;
        if (key == keys + VB_COUNT(keys))
            return fail_key(&here, place, name);
        if (!(key->places & place))
            return vb_option_fail(&here, "this key belongs at the top of the manifest");
        if (key->holds && !add_key(at, key, value))
            return false;
        if ((!strcmp(name, "name") && !json_string_length(value)) ||
            (!strcmp(name, "description") && !json_is_string(value)))
            return fail_type(here, "a string", value);
    }
    const char *const exclusive[][2] = {{"groups", "invocations"}, {"shader", "steps"}};
    for (size_t i = 0; i < VB_COUNT(exclusive); i++)
        if (json_object_get(object, exclusive[i][0]) && json_object_get(object, exclusive[i][1])) {
            at = at_key(at, exclusive[i][0]);
            return vb_option_fail(&at, "give this or \"%s\", not both", exclusive[i][1]);
        }
    return true;
}

static struct vb_shader_option at_item(struct vb_shader_option at, const char *key, size_t index,
                                       const char *after) {
    return at_key(at, vb_keep_format(at.loader, "%s[%zu]%s", key, index, after));
}

// Checks that `key`, if `object` has it, holds a list of at most `most` objects.
static bool check_objects(struct vb_shader_option at, json_t *object, const char *key, size_t most) {
    json_t *list = json_object_get(object, key);
    struct vb_shader_option here = at_key(at, key);
    if (list && !json_array_size(list))
        return fail_type(here, "a list of objects", list);
    if (json_array_size(list) > most)
        return vb_option_fail(&here, "there are more than the limit of %zu", most);
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!json_is_object(json_array_get(list, i)))
            return fail_type(at_item(at, key, i, ""), "an object", json_array_get(list, i));
    return true;
}

static bool add_steps(struct vb_shader_option at, json_t *object) {
    json_t *steps = json_object_get(object, "steps");
    if (!check_objects(at, object, "steps", VB_SHADER_JOB_STEPS))
        return false;
    for (at.step = 0; at.step < json_array_size(steps); at.step++) {
        json_t *step = json_array_get(steps, at.step);
        struct vb_shader_option inside = at_item(at, "steps", at.step, ".");
        if (!add_object(inside, STEP, step))
            return false;
        inside = at_key(inside, "shader");
        if (!json_object_get(step, "shader"))
            return vb_option_fail(&inside, "it is missing");
    }
    return true;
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

static bool check_version(struct vb_shader_option at, json_t *version) {
    at = at_key(at, "version");
    if (!version)
        return vb_option_fail(&at, "it is missing; a manifest starts with \"version\": %d", VERSION);
    if (!json_is_number(version))
        return fail_type(at, "a number", version);
    return json_number_value(version) == VERSION ||
           vb_option_fail(&at, "this vkbench reads version %d, not %g", VERSION, json_number_value(version));
}

static bool add_root(struct vb_loader *loader, const char *path, json_t *root) {
    struct vb_shader_option at = {
        .loader = loader,
        .step = VB_EVERY_STEP,
        .name = "",
        .where = vb_keep_format(loader, "%.300s: ", path),
        .folder = vb_keep_format(loader, "%.*s", (int)(vb_path_name(path) - path), path),
    };
    if (!json_is_object(root))
        return vb_fail(loader->error, VB_ERR_USAGE, "%sa manifest is an object, not a list", at.where);
    if (!check_version(at, json_object_get(root, "version")) ||
        !check_objects(at, root, "variants", VB_MAX_VARIANTS))
        return false;
    json_t *variants = json_object_get(root, "variants");
    uint32_t first = loader->candidate_count;
    struct vb_shader_option inheriting = at; // the variants that have no shaders of their own
    for (uint32_t i = 0; i < VB_MAX(json_array_size(variants), 1); i++) {
        if (!add_candidate(loader, path, root, json_array_get(variants, i), i))
            return false;
        at.candidates |= 1U << (first + i);
        inheriting.candidates |= has_shaders(json_array_get(variants, i)) ? 0 : 1U << (first + i);
    }
    if (!add_object(at, TOP, root) || !add_steps(inheriting, root))
        return false;
    for (uint32_t i = 0; i < json_array_size(variants); i++) {
        struct vb_shader_option inside = at_item(at, "variants", i, ".");
        inside.candidates = 1U << (first + i);
        if (!add_object(inside, VARIANT, json_array_get(variants, i)) ||
            !add_steps(inside, json_array_get(variants, i)))
            return false;
    }
    at = at_key(at, "shader");
    return !inheriting.candidates || has_shaders(root) ||
           vb_option_fail(&at, "it is missing, and so is \"steps\"");
}

bool vb_manifest_read(struct vb_loader *loader, const char *path) {
    struct vb_bytes bytes;
    if (!vb_input_read(loader, path, VB_MANIFEST_SIZE_LIMIT, &bytes))
        return false;
    json_t *root = vb_json_parse(bytes.data, (size_t)bytes.size, loader->error);
    if (!root)
        return vb_fail(loader->error, VB_ERR_FILE, "%.600s: %s", path, loader->error->message);
    bool ok = add_root(loader, path, root);
    json_decref(root);
    return ok;
}
