// Each record has a key, which is a hash of what is known of it so far. A name tells records apart if mixing
// its values into the keys gives more different keys.
#include "report/variant_labels.h"

#include "base/random.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

struct label_name {
    const char *name;
    bool is_param, chosen;
    size_t position; // where it was first found in a record, which is the first place to look in others
    size_t distinct; // the number of its values, where being absent counts as one
};

struct labeller {
    const struct vb_result *result;
    struct label_name *names; // the parameters come first
    size_t count, param_count;
    uint64_t *keys, *sorted; // one of each for each record
    size_t classes;          // the number of different keys
    bool names_shader;
};

struct vb_phrase vb_show_value(const struct vb_value *value) {
    if (value->text)
        return vb_phrase("%s", value->text);
    return value->exact ? vb_phrase("%" PRId64, value->exact) : vb_phrase("%.16g", value->number);
}

struct vb_phrase vb_show_values(const struct vb_values *values) {
    struct vb_phrase words = {""};
    for (size_t i = 0; i < values->count; i++)
        VB_EXTEND(words.text, "%s%s=%s", i ? " " : "", values->list[i].name,
                  vb_show_value(&values->list[i]).text);
    return words;
}

static const struct vb_values *values_of(const struct vb_record *record, bool params) {
    return params ? &record->details.params : &record->details.values;
}

static const struct vb_value *find_value(const struct vb_record *record, const struct label_name *name) {
    const struct vb_values *values = values_of(record, name->is_param);
    for (size_t i = 0; i < values->count; i++) {
        const struct vb_value *value = &values->list[(name->position + i) % values->count];
        if (!strcmp(value->name, name->name))
            return value;
    }
    return NULL;
}

// Returns what the name's value adds to the record's key.
static uint64_t key_part(const struct vb_record *record, const struct label_name *name) {
    const struct vb_value *value = find_value(record, name);
    uint64_t hashes[] = {0, vb_hash(name->is_param, name->name, strlen(name->name))};
    if (value && value->text)
        hashes[0] = vb_hash(1, value->text, strlen(value->text));
    else if (value)
        hashes[0] = vb_hash(2 + (uint64_t)value->exact, &value->number, sizeof value->number);
    return vb_hash(0, hashes, sizeof hashes);
}

static int by_key(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

// Returns how many different keys there would be with the name mixed in. `name` may be NULL.
static size_t count_classes(const struct labeller *labeller, const struct label_name *name) {
    size_t count = labeller->result->record_count, classes = 0;
    for (size_t i = 0; i < count; i++)
        labeller->sorted[i] = labeller->keys[i] + (name ? key_part(&labeller->result->records[i], name) : 0);
    qsort(labeller->sorted, count, sizeof *labeller->sorted, by_key);
    for (size_t i = 0; i < count; i++)
        classes += !i || labeller->sorted[i] != labeller->sorted[i - 1];
    return classes;
}

static void mix_name(struct labeller *labeller, const struct label_name *name) {
    for (size_t i = 0; i < labeller->result->record_count; i++)
        labeller->keys[i] += key_part(&labeller->result->records[i], name);
    labeller->classes = count_classes(labeller, NULL);
}

// Takes a chosen name out of the keys again, unless that would leave fewer different ones.
static void drop_if_redundant(struct labeller *labeller, struct label_name *name) {
    for (size_t i = 0; i < labeller->result->record_count; i++)
        labeller->keys[i] -= key_part(&labeller->result->records[i], name);
    name->chosen = count_classes(labeller, NULL) < labeller->classes;
    if (name->chosen)
        mix_name(labeller, name);
}

static void mix_shader(struct labeller *labeller) {
    const struct vb_record *records = labeller->result->records;
    for (size_t i = 0; i < labeller->result->record_count; i++) {
        labeller->names_shader |= !vb_same_kernel(records[i].id, records[0].id);
        labeller->keys[i] = vb_hash(labeller->keys[i], records[i].id, vb_id_kernel_length(records[i].id));
    }
    labeller->classes = count_classes(labeller, NULL);
}

static bool collect_names(struct labeller *labeller, bool params) {
    json_t *seen = json_object();
    bool ok = true;
    for (size_t r = 0; r < labeller->result->record_count; r++) {
        const struct vb_values *values = values_of(&labeller->result->records[r], params);
        for (size_t i = 0; ok && i < values->count && labeller->count < VB_MAX_LABEL_NAMES; i++) {
            if (json_object_get(seen, values->list[i].name))
                continue;
            ok = !json_object_set_new_nocheck(seen, values->list[i].name, json_true());
            struct label_name *name = &labeller->names[labeller->count++];
            *name = (struct label_name){values->list[i].name, params, .position = i};
            name->distinct = count_classes(labeller, name);
        }
    }
    json_decref(seen);
    return ok;
}

// Free the labeller even if this fails.
static bool labeller_create(struct labeller *labeller, const struct vb_result *result) {
    *labeller = (struct labeller){
        .result = result,
        .names = calloc(VB_MAX_LABEL_NAMES, sizeof *labeller->names),
        .keys = calloc(result->record_count + 1, sizeof *labeller->keys),
        .sorted = calloc(result->record_count + 1, sizeof *labeller->sorted),
        .classes = result->record_count > 0,
    };
    if (!labeller->names || !labeller->keys || !labeller->sorted || !collect_names(labeller, true))
        return false;
    labeller->param_count = labeller->count;
    return collect_names(labeller, false);
}

static void labeller_free(struct labeller *labeller) {
    free(labeller->names);
    free(labeller->keys);
    free(labeller->sorted);
}

static int by_fewest_values(const void *left, const void *right) {
    const struct label_name *a = *(struct label_name *const *)left, *b = *(struct label_name *const *)right;
    if (a->distinct != b->distinct)
        return a->distinct < b->distinct ? -1 : 1;
    return (a > b) - (a < b);
}

// Chooses those of the names from `first` up to `end` that tell records apart, and mixes them into the keys.
// With `fewest`, each must add something to the others. Names with few values are tried first, because a
// value that is computed from several others, such as the dispatch, tends to have many.
static void choose(struct labeller *labeller, size_t first, size_t end, bool fewest) {
    struct label_name *order[VB_MAX_LABEL_NAMES];
    size_t count = 0;
    for (size_t i = first; i < end; i++)
        if (labeller->names[i].distinct > 1)
            order[count++] = &labeller->names[i];
    qsort(order, count, sizeof(struct label_name *), by_fewest_values);
    for (size_t i = 0; i < count; i++) {
        order[i]->chosen = count_classes(labeller, order[i]) > labeller->classes;
        if (order[i]->chosen && fewest)
            mix_name(labeller, order[i]);
    }
    for (size_t i = 0; i < count; i++)
        if (order[i]->chosen && fewest)
            drop_if_redundant(labeller, order[i]);
        else if (order[i]->chosen)
            mix_name(labeller, order[i]);
}

static void add_value(struct vb_text *out, const struct vb_value *value) {
    vb_text_add(out, "%s%s=%s", out->length ? " " : "", value->name, vb_show_value(value).text);
}

static void add_label(struct vb_text *out, const struct labeller *labeller, const struct vb_record *record,
                      size_t first) {
    size_t kernel = vb_id_kernel_length(record->id);
    size_t start = VB_MIN(vb_id_family_length(record->id) + 1, kernel);
    if (labeller->names_shader)
        vb_text_add(out, "%.*s", (int)(kernel - start), record->id + start);
    bool any_chosen = false;
    for (const struct label_name *name = labeller->names + first; name < labeller->names + labeller->count;
         name++) {
        const struct vb_value *value = name->chosen ? find_value(record, name) : NULL;
        any_chosen |= name->chosen;
        if (value)
            add_value(out, value);
    }
    // The named values do not tell every case from the others, so the id must.
    if (labeller->classes < labeller->result->record_count && record->id[kernel])
        vb_text_add(out, "%s(%s)", out->length ? " " : "", record->id + kernel + 1);
    if (any_chosen && !out->length)
        vb_text_add(out, "(defaults)");
}

// Writes the labels, with the chosen names from index `first` on.
static bool write_labels(struct vb_string_list *labels, const struct labeller *labeller, size_t first) {
    bool ok = true;
    for (size_t i = 0; ok && i < labeller->result->record_count; i++) {
        struct vb_text label = {0};
        if (labeller->count)
            add_label(&label, labeller, &labeller->result->records[i], first);
        ok = !label.failed && vb_string_list_add(labels, "%s", vb_text_string(&label));
        vb_text_free(&label);
    }
    if (!ok)
        vb_string_list_free(labels);
    return ok;
}

bool vb_variant_labels(struct vb_string_list *labels, const struct vb_result *result, unsigned flags) {
    struct labeller labeller;
    bool ok = labeller_create(&labeller, result);
    if (ok) {
        choose(&labeller, 0, labeller.param_count, flags & VB_LABEL_FEWEST);
        mix_shader(&labeller);
        choose(&labeller, labeller.param_count, labeller.count, flags & VB_LABEL_FEWEST);
        ok = write_labels(labels, &labeller, flags & VB_LABEL_POINT ? 0 : labeller.param_count);
    }
    labeller_free(&labeller);
    return ok;
}

bool vb_series_labels(struct vb_string_list *labels, const struct vb_result *result, const char *param) {
    struct labeller labeller;
    bool ok = labeller_create(&labeller, result);
    if (ok) {
        mix_name(&labeller, &(struct label_name){param, .is_param = true});
        mix_shader(&labeller);
        choose(&labeller, 0, labeller.param_count, true);
        choose(&labeller, labeller.param_count, labeller.count, true);
        ok = write_labels(labels, &labeller, 0);
    }
    labeller_free(&labeller);
    return ok;
}

size_t vb_swept_params(const struct vb_result *result, const char **names, size_t most) {
    struct labeller labeller;
    size_t count = 0;
    if (labeller_create(&labeller, result))
        choose(&labeller, 0, labeller.param_count, true);
    for (size_t i = 0; i < labeller.param_count && count < most; i++)
        if (labeller.names[i].chosen)
            names[count++] = labeller.names[i].name;
    labeller_free(&labeller);
    return count;
}

void vb_add_common_values(struct vb_text *out, const struct vb_result *result) {
    struct labeller labeller;
    bool ok = labeller_create(&labeller, result);
    for (size_t i = 0; ok && i < labeller.count; i++) {
        const struct vb_value *value = find_value(result->records, &labeller.names[i]);
        if (value && labeller.names[i].distinct == 1)
            add_value(out, value);
    }
    out->failed |= !ok;
    labeller_free(&labeller);
}
