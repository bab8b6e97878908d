// A JSON manifest, as statements. docs/manifests.md gives the format.
#include "base/match.h"
#include "custom/description.h"
#include "result/json.h"

enum { VERSION = 1, MOST_STATEMENTS = 4096 };

// Where a key may stand, and what it may hold.
enum { TOP = 1, VARIANT = 2, STEP = 4, ANYWHERE = TOP | VARIANT | STEP };
enum { STRING = 1, NUMBER = 2, BOOLEAN = 4, LIST = 8, NAMED = 16, VALUES = STRING | NUMBER | BOOLEAN | LIST };

static const struct key {
    const char *name;
    int places, holds; // a key that holds nothing gives the manifest its structure, and is read by name
    enum vb_topic topic;
} keys[] = {
    {"version", TOP},
    {"description", ANYWHERE},
    {"name", TOP | VARIANT},
    {"steps", TOP | VARIANT},
    {"variants", TOP},
    {"shader", ANYWHERE, STRING, VB_SAY_SHADER},
    {"includes", ANYWHERE, STRING | LIST, VB_SAY_INCLUDE},
    {"defines", ANYWHERE, NAMED | VALUES, VB_SAY_DEFINE},
    {"spec", ANYWHERE, NAMED | VALUES, VB_SAY_SPEC},
    {"push", ANYWHERE, NAMED | VALUES, VB_SAY_PUSH},
    {"bindings", ANYWHERE, NAMED | STRING, VB_SAY_BINDING},
    {"groups", ANYWHERE, STRING | NUMBER | LIST, VB_SAY_GROUPS},
    {"invocations", ANYWHERE, STRING | NUMBER | LIST, VB_SAY_INVOCATIONS},
    {"entry", ANYWHERE, STRING, VB_SAY_ENTRY},
    {"subgroup_size", ANYWHERE, STRING | NUMBER, VB_SAY_SUBGROUP_SIZE},
    {"buffers", TOP, NAMED | STRING, VB_SAY_BUFFER},
    {"expect", TOP, NAMED | STRING, VB_SAY_EXPECT},
    {"dump", TOP, NAMED | STRING, VB_SAY_DUMP},
    {"flops", TOP | VARIANT, STRING | NUMBER, VB_SAY_FLOPS},
    {"bytes", TOP | VARIANT, STRING | NUMBER, VB_SAY_BYTES},
    {"tolerance", TOP, STRING | NUMBER, VB_SAY_TOLERANCE},
    {"restore", TOP, BOOLEAN, VB_SAY_RESTORE},
};

// `at` is a statement in the making. Its `where` ends in what comes before a key: "a.json: steps[1].".
static struct vb_statement at_key(struct vb_description *all, struct vb_statement at, const char *key) {
    at.where = vb_keep_format(all, "%s%.100s", at.where, key);
    return at;
}

static bool fail_type(struct vb_description *all, struct vb_statement at, const char *wanted, json_t *found) {
    static const char *const types[] = {
        [JSON_OBJECT] = "an object", [JSON_ARRAY] = "a list",  [JSON_STRING] = "a string",
        [JSON_INTEGER] = "a number", [JSON_REAL] = "a number", [JSON_TRUE] = "true",
        [JSON_FALSE] = "false",      [JSON_NULL] = "null"};
    const char *type = json_is_array(found) && !json_array_size(found)       ? "an empty list"
                       : json_is_string(found) && !json_string_length(found) ? "an empty string"
                                                                             : types[json_typeof(found)];
    return vb_refuse(all, &at, "expected %s, not %s", wanted, type);
}

// With no more digits than it was written with, because it may go into a macro and into an id.
static const char *number_text(struct vb_description *all, json_t *number) {
    char text[48] = "";
    for (size_t digits = 15; digits <= 17; digits++) {
        size_t length =
            json_dumpb(number, text, sizeof text - 1, JSON_ENCODE_ANY | JSON_REAL_PRECISION(digits));
        text[VB_MIN(length, sizeof text - 1)] = '\0';
        double back;
        if (vb_scalar_parse(VB_SCALAR_F64, text, &back) && back == json_number_value(number))
            break;
    }
    return vb_keep_format(all, "%s", text);
}

static bool add_scalar(struct vb_description *all, struct vb_statement *said, int holds, json_t *value) {
    const char *text = json_string_value(value);
    bool is_define = said->topic == VB_SAY_DEFINE;
    if (holds & STRING && text && (*text || is_define)) {
        if (holds & LIST && holds & NUMBER && !is_define)
            vb_keep_split(all, &said->values, text);
        else
            vb_keep_append(all, &said->values, vb_keep_format(all, "%s", text));
    } else if (holds & NUMBER && json_is_number(value)) {
        vb_keep_append(all, &said->values, number_text(all, value));
    } else if (holds & BOOLEAN && json_is_boolean(value)) {
        vb_keep_append(all, &said->values, json_is_true(value) ? "1" : "0");
    } else {
        const char *wanted = holds & NUMBER   ? "a number or a string"
                             : holds & STRING ? "a string"
                                              : "true or false";
        return fail_type(all, *said, wanted, value);
    }
    return true;
}

// A push constant may be a list of lists: a matrix, or an array of vectors.
static bool say_value(struct vb_description *all, struct vb_statement said, int holds, json_t *value) {
    bool is_list = holds & LIST && json_array_size(value);
    for (size_t i = 0; i < (is_list ? json_array_size(value) : 1); i++) {
        json_t *row = is_list ? json_array_get(value, i) : value;
        bool is_row = said.topic == VB_SAY_PUSH && json_array_size(row);
        for (size_t j = 0; j < (is_row ? json_array_size(row) : 1); j++)
            if (!add_scalar(all, &said, holds, is_row ? json_array_get(row, j) : row))
                return false;
    }
    vb_say(all, said);
    return all->count <= MOST_STATEMENTS ||
           vb_refuse(all, &said, "there are more settings than the limit of %d", MOST_STATEMENTS);
}

static bool say_key(struct vb_description *all, struct vb_statement at, const struct key *key,
                    json_t *value) {
    at = at_key(all, at, key->name);
    at.topic = key->topic;
    if (!(key->holds & NAMED))
        return say_value(all, at, key->holds, value);
    if (!json_is_object(value))
        return fail_type(all, at, "an object", value);
    at = at_key(all, at, ".");
    const char *name;
    json_t *member;
    json_object_foreach (value, name, member) {
        struct vb_statement said = at_key(all, at, name);
        said.name = vb_keep_format(all, "%s", name);
        if (!*name)
            return vb_refuse(all, &said, "a name is empty");
        if (!say_value(all, said, key->holds, member))
            return false;
    }
    return true;
}

static bool fail_key(struct vb_description *all, const struct vb_statement *at, int place, const char *name) {
    struct vb_nearest nearest = {.typed = name};
    const char *known = "";
    for (const struct key *key = keys; key < keys + VB_COUNT(keys); key++) {
        if (!(key->places & place))
            continue;
        vb_nearest_offer(&nearest, key->name);
        known = vb_keep_format(all, "%s %s", known, key->name);
    }
    return vb_refuse(all, at, "unknown key; did you mean \"%s\"? The keys here are:%s", nearest.best, known);
}

static bool say_object(struct vb_description *all, struct vb_statement at, int place, json_t *object) {
    const char *name;
    json_t *value;
    json_object_foreach (object, name, value) {
        struct vb_statement here = at_key(all, at, name);
        const struct key *key = keys;
        while (key < keys + VB_COUNT(keys) && strcmp(key->name, name))
            key++;
        if (key == keys + VB_COUNT(keys))
            return fail_key(all, &here, place, name);
        if (!(key->places & place))
            return vb_refuse(all, &here, "this key belongs at the top of the manifest");
        if (key->holds && !say_key(all, at, key, value))
            return false;
        if ((!strcmp(name, "name") && !json_string_length(value)) ||
            (!strcmp(name, "description") && !json_is_string(value)))
            return fail_type(all, here, "a string", value);
    }
    const char *const rivals[][2] = {{"groups", "invocations"}, {"shader", "steps"}};
    for (size_t i = 0; i < VB_COUNT(rivals); i++)
        if (json_object_get(object, rivals[i][0]) && json_object_get(object, rivals[i][1])) {
            at = at_key(all, at, rivals[i][0]);
            return vb_refuse(all, &at, "give this or \"%s\", not both", rivals[i][1]);
        }
    return true;
}

static struct vb_statement at_item(struct vb_description *all, struct vb_statement at, const char *key,
                                   size_t index, const char *after) {
    return at_key(all, at, vb_keep_format(all, "%s[%zu]%s", key, index, after));
}

// The list may be absent.
static bool check_objects(struct vb_description *all, struct vb_statement at, json_t *object, const char *key,
                          size_t most) {
    json_t *list = json_object_get(object, key);
    struct vb_statement here = at_key(all, at, key);
    if (list && !json_array_size(list))
        return fail_type(all, here, "a list of objects", list);
    if (json_array_size(list) > most)
        return vb_refuse(all, &here, "there are more than the limit of %zu", most);
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!json_is_object(json_array_get(list, i)))
            return fail_type(all, at_item(all, at, key, i, ""), "an object", json_array_get(list, i));
    return true;
}

static bool say_steps(struct vb_description *all, struct vb_statement at, json_t *object) {
    json_t *steps = json_object_get(object, "steps");
    if (!check_objects(all, at, object, "steps", VB_SHADER_JOB_STEPS))
        return false;
    for (at.step = 0; at.step < json_array_size(steps); at.step++) {
        json_t *step = json_array_get(steps, at.step);
        struct vb_statement inside = at_item(all, at, "steps", at.step, ".");
        if (!say_object(all, inside, STEP, step))
            return false;
        inside = at_key(all, inside, "shader");
        if (!json_object_get(step, "shader"))
            return vb_refuse(all, &inside, "it is missing");
    }
    return true;
}

static bool has_shaders(json_t *object) {
    return json_object_get(object, "shader") || json_object_get(object, "steps");
}

// `variant` is NULL if the manifest lists none.
static bool add_candidate(struct vb_description *all, const char *path, json_t *root, json_t *variant,
                          size_t index) {
    struct vb_candidate *candidate = vb_candidate_add(all, path);
    if (!candidate)
        return false;
    const char *name = json_string_value(json_object_get(root, "name"));
    const char *label = json_string_value(json_object_get(variant, "name"));
    const char *shader = json_string_value(json_object_get(variant, "shader"));
    if (name)
        candidate->name = vb_keep_format(all, "%s", name);
    if (variant)
        candidate->label = label    ? vb_keep_format(all, "%s", label)
                           : shader ? vb_keep_stem(all, shader)
                                    : vb_keep_format(all, "%zu", index + 1);
    size_t steps = json_array_size(json_object_get(has_shaders(variant) ? variant : root, "steps"));
    candidate->step_count = (uint32_t)VB_MAX(steps, 1);
    return true;
}

static bool check_version(struct vb_description *all, struct vb_statement at, json_t *version) {
    at = at_key(all, at, "version");
    if (!version)
        return vb_refuse(all, &at, "it is missing; a manifest starts with \"version\": %d", VERSION);
    if (!json_is_number(version))
        return fail_type(all, at, "a number", version);
    return json_number_value(version) == VERSION ||
           vb_refuse(all, &at, "this vkbench reads version %d, not %g", VERSION, json_number_value(version));
}

static bool say_root(struct vb_description *all, const char *path, json_t *root) {
    struct vb_statement at = {
        .step = VB_EVERY_STEP,
        .name = "",
        .where = vb_keep_format(all, "%.300s: ", path),
        .folder = vb_keep_format(all, "%.*s", (int)(vb_path_name(path) - path), path),
    };
    if (!json_is_object(root))
        return vb_fail(all->error, VB_ERR_USAGE, "%sa manifest is an object, not a list", at.where);
    if (!check_version(all, at, json_object_get(root, "version")) ||
        !check_objects(all, at, root, "variants", VB_MAX_VARIANTS))
        return false;
    json_t *variants = json_object_get(root, "variants");
    uint32_t first = all->candidate_count;
    struct vb_statement heirs = at; // the variants that have no shaders of their own
    for (uint32_t i = 0; i < VB_MAX(json_array_size(variants), 1); i++) {
        if (!add_candidate(all, path, root, json_array_get(variants, i), i))
            return false;
        at.candidates |= 1U << (first + i);
        heirs.candidates |= has_shaders(json_array_get(variants, i)) ? 0 : 1U << (first + i);
    }
    if (!say_object(all, at, TOP, root) || !say_steps(all, heirs, root))
        return false;
    for (uint32_t i = 0; i < json_array_size(variants); i++) {
        struct vb_statement inside = at_item(all, at, "variants", i, ".");
        inside.candidates = 1U << (first + i);
        if (!say_object(all, inside, VARIANT, json_array_get(variants, i)) ||
            !say_steps(all, inside, json_array_get(variants, i)))
            return false;
    }
    at = at_key(all, at, "shader");
    return !heirs.candidates || has_shaders(root) ||
           vb_refuse(all, &at, "it is missing, and so is \"steps\"");
}

bool vb_describe_manifest(struct vb_description *all, const char *path) {
    struct vb_bytes bytes;
    if (!vb_input_read(all, path, VB_MANIFEST_SIZE_LIMIT, &bytes))
        return false;
    json_t *root = vb_json_parse(bytes.data, (size_t)bytes.size, all->error);
    if (!root)
        return vb_fail(all->error, VB_ERR_FILE, "%.600s: %s", path, all->error->message);
    bool ok = say_root(all, path, root);
    json_decref(root);
    return ok;
}
