// Nearly every change of a byte makes JSON invalid. So most mutations change one value of the tree instead.
#include "target.h"

#include "base/random.h"

#include <jansson.h>
#include <string.h>

static const char odd_values[] = "[0, 1, -1, 2, 3, 0.5, -0.0, 5e-324, 1e-300, 1e-9, 65536, 4294967295, "
                                 "4294967296, 9223372036854775807, 1e19,"
                                 " 1e100, 1e308, -1e308, null, true, false, \"\", \"/\", "
                                 "\"<b>&\\\"|\\n\\u001b\", \"\\u00e9\\u202e\", [], {},"
                                 " [0], [[0]], [[1e100]], [[5e-324], [0], [1e100]], [[1], [2], [3], [4]], "
                                 "\"skipped\", \"wrong\", \"failed\"]";

struct place {
    json_t *parent, *value;
    const char *key; // NULL in a list
    size_t index;
};

// A walk down from the root, which may stop at any depth.
static struct place pick(json_t *root, uint64_t *state) {
    struct place at = {.value = root};
    do {
        size_t count = json_array_size(at.value) + json_object_size(at.value);
        if (!count)
            break;
        at = (struct place){.parent = at.value, .index = (size_t)vb_random_below(state, count)};
        void *member = json_object_iter(at.parent);
        for (size_t i = 0; member && i < at.index; i++)
            member = json_object_iter_next(at.parent, member);
        at.key = json_object_iter_key(member);
        at.value = member ? json_object_iter_value(member) : json_array_get(at.parent, at.index);
    } while (vb_random_below(state, 12));
    return at;
}

static json_t *replacement(json_t *old, json_t *other, uint64_t *state) {
    char text[300];
    size_t length = VB_MIN(json_string_length(old), sizeof text);
    if (length && vb_random_below(state, 3)) {
        memcpy(text, json_string_value(old), length);
        return json_stringn(text, LLVMFuzzerMutate((uint8_t *)text, length, sizeof text));
    }
    if (!vb_random_below(state, 4))
        return json_deep_copy(other);
    json_t *values = json_loads(odd_values, 0, NULL);
    REQUIRE(values);
    json_t *value =
        json_incref(json_array_get(values, (size_t)vb_random_below(state, json_array_size(values))));
    json_decref(values);
    return value;
}

static void mutate(json_t *root, uint64_t *state) {
    json_t *cases = json_object_get(root, "cases");
    root = cases && vb_random_below(state, 3) ? cases : root;
    struct place at = pick(root, state), other = pick(root, state);
    uint64_t choice = vb_random_below(state, 8);
    if (choice == 0 && at.key)
        json_object_del(at.parent, at.key);
    else if (choice == 0)
        json_array_remove(at.parent, at.index);
    else if (choice == 1 && at.key && other.key)
        json_object_set_new(at.parent, other.key, json_deep_copy(other.value));
    else if (choice == 1)
        json_array_append_new(at.parent, json_deep_copy(at.value));
    else if (at.key)
        json_object_set_new(at.parent, at.key, replacement(at.value, other.value, state));
    else
        json_array_set_new(at.parent, at.index, replacement(at.value, other.value, state));
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    uint64_t state = seed;
    json_t *root = vb_random_below(&state, 5) ? json_loadb((const char *)data, size, 0, NULL) : NULL;
    if (!root)
        return LLVMFuzzerMutate(data, size, most);
    mutate(root, &state);
    size = json_dumpb(root, (char *)data, most, JSON_COMPACT);
    json_decref(root);
    return VB_MIN(size, most);
}
