// Makes a variant's id from values as the shader sees them, so that their spelling does not matter.
#include "base/privacy.h"
#include "base/random.h"
#include "custom/builder.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { LONGEST_NAME = 64, LONGEST_WORD = 36, HASH_DIGITS = 8 };

struct vb_id_part {
    enum vb_id_rank rank;
    const char *name;
    const char *first, *all; // the first step's value, and every step's joined by "+"
    bool differs;            // the steps do not all have the same value
    bool is_hidden;          // it is among the job's values, but not in its id
};

struct vb_word vb_show_scalar(enum vb_scalar type, const void *at) {
    struct vb_word word;
    double value = vb_scalar_get(type, at);
    uint64_t wide = 0;
    if (type == VB_SCALAR_U64 || type == VB_SCALAR_I64) {
        memcpy(&wide, at, sizeof wide);
        VB_FORMAT(word.text, "%s%" PRIu64, value < 0 ? "-" : "", value < 0 ? 0 - wide : wide);
    } else if (value == floor(value) && fabs(value) < 1e15) {
        VB_FORMAT(word.text, "%.0f", value);
    } else {
        // Find the fewest digits that read back as the same value.
        for (int digits = 1; digits <= 17; digits++) {
            VB_FORMAT(word.text, "%.*g", digits, value);
            if (vb_scalar_parse(type, word.text, &wide) && !memcmp(&wide, at, vb_scalars[type].size))
                break;
        }
    }
    return word;
}

const char *vb_public_value(const struct vb_shader_option *option, const char *value, size_t index) {
    struct vb_text shown = {0};
    vb_text_add_public_value(&shown, option->name, value);
    if (index && strcmp(vb_text_string(&shown), value))
        vb_text_add(&shown, "-%zu", index + 1);
    return vb_keep_text(option->loader, shown);
}

static void add_part(struct vb_builder *builder, enum vb_id_rank rank, const char *name, const char *value,
                     bool is_hidden) {
    struct vb_loader *loader = builder->loader;
    for (size_t i = 0; i < builder->part_count; i++) {
        struct vb_id_part *part = &builder->parts[i];
        if (part->rank == rank && !strcmp(part->name, name) && part->is_hidden == is_hidden) {
            part->differs |= strcmp(part->first, value) != 0;
            part->all = vb_keep_format(loader, "%s+%s", part->all, value);
            return;
        }
    }
    const char *copy = vb_keep_format(loader, "%s", value);
    struct vb_id_part *part = VB_APPEND(builder->parts, builder->part_count, loader->error);
    if (part)
        *part = (struct vb_id_part){rank, name, copy, copy, .is_hidden = is_hidden};
}

void vb_id_add(struct vb_builder *builder, enum vb_id_rank rank, const char *name, const char *value) {
    add_part(builder, rank, name, value, false);
}

void vb_id_add_hidden(struct vb_builder *builder, enum vb_id_rank rank, const char *name, const char *value) {
    add_part(builder, rank, name, value, true);
}

static uint32_t hash_of(const char *text) {
    uint64_t hash = vb_hash(0, text, strlen(text));
    return (uint32_t)(hash ^ hash >> 32);
}

// A word that has to change gains a hash, so that different words stay different.
static void add_safe(struct vb_text *id, const char *word, size_t longest) {
    static const char safe[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.+-";
    size_t length = strlen(word);
    if (length && length <= longest && strspn(word, safe) == length) {
        vb_text_append(id, word, length);
        return;
    }
    for (size_t i = 0; i < VB_MIN(length, longest - HASH_DIGITS - 1); i++)
        vb_text_append(id, strchr(safe, word[i]) ? &word[i] : "_", 1);
    vb_text_add(id, "-%08" PRIx32, hash_of(word));
}

static int by_rank_and_name(const void *left, const void *right) {
    const struct vb_id_part *a = left, *b = right;
    int order = a->rank != b->rank ? (int)a->rank - (int)b->rank : strcmp(a->name, b->name);
    return order ? order : a->is_hidden - b->is_hidden;
}

static const char *part_value(const struct vb_id_part *part) {
    return part->differs ? part->all : part->first;
}

static const struct vb_named_value *find_value(struct vb_named_values values, const char *name) {
    for (size_t i = 0; i < values.count; i++)
        if (!strcmp(values.list[i].name, name))
            return &values.list[i];
    return NULL;
}

// Returns a name such as "push.M", for a part whose own name is taken.
static const char *qualified_name(struct vb_loader *loader, const struct vb_id_part *part) {
    static const char *const kinds[] = {
        [VB_RANK_PARAMETER] = "param", [VB_RANK_CANDIDATE] = "shader", [VB_RANK_DEFINE] = "define",
        [VB_RANK_CONSTANT] = "spec",   [VB_RANK_PUSH] = "push",        [VB_RANK_DISPATCH] = "dispatch"};
    return vb_keep_format(loader, "%s.%s", kinds[part->rank], part->name);
}

// With --push M=M, the parameter says it all. A part that has a parameter's name but another value is
// renamed.
static void add_parameters(struct vb_builder *builder) {
    struct vb_named_values params = builder->job->params;
    size_t kept = 0;
    for (size_t i = 0; i < builder->part_count; i++) {
        struct vb_id_part part = builder->parts[i];
        const struct vb_named_value *parameter = find_value(params, part.name);
        if (parameter && !strcmp(parameter->text, part_value(&part)))
            continue;
        if (parameter)
            part.name = qualified_name(builder->loader, &part);
        builder->parts[kept++] = part;
    }
    builder->part_count = kept;
    for (size_t i = 0; i < params.count; i++)
        vb_id_add(builder, VB_RANK_PARAMETER, params.list[i].name, params.list[i].text);
}

// Gives the job every part but the parameters, whole and under a name of its own. The parts are sorted.
static void list_values(struct vb_builder *builder) {
    struct vb_named_value *list = vb_keep(builder->loader, calloc(builder->part_count + 1, sizeof *list));
    struct vb_named_values values = {list, 0};
    for (size_t i = 0; list && i < builder->part_count; i++) {
        const struct vb_id_part *part = &builder->parts[i];
        // A member that is 0 in only some steps has two parts, and the one in the id comes first.
        bool repeats = i && part[-1].rank == part->rank && !strcmp(part[-1].name, part->name);
        if (part->rank == VB_RANK_PARAMETER || repeats)
            continue;
        const char *name = find_value(values, part->name) ? qualified_name(builder->loader, part)
                                                          : vb_keep_format(builder->loader, "%s", part->name);
        list[values.count++] = (struct vb_named_value){name, part_value(part)};
    }
    builder->job->values = values;
}

void vb_id_finish(struct vb_builder *builder) {
    const struct vb_candidate *candidate = &builder->loader->candidates[builder->candidate];
    if (candidate->label)
        vb_id_add(builder, VB_RANK_CANDIDATE, "variant", candidate->label);
    add_parameters(builder);
    if (builder->part_count)
        qsort(builder->parts, builder->part_count, sizeof *builder->parts, by_rank_and_name);
    list_values(builder);
    struct vb_text id = {0};
    vb_text_add(&id, "shader/");
    add_safe(&id, candidate->name, LONGEST_NAME);
    size_t fits = id.length; // the whole axes that leave room for a hash
    for (size_t i = 0, shown = 0; i < builder->part_count; i++) {
        const struct vb_id_part *part = &builder->parts[i];
        if (part->is_hidden)
            continue;
        vb_text_add(&id, shown++ ? "," : "/");
        add_safe(&id, part->name, LONGEST_WORD);
        vb_text_add(&id, "=");
        add_safe(&id, part_value(part), LONGEST_WORD);
        if (id.length + sizeof ",hash=" + HASH_DIGITS <= VB_ID_SIZE)
            fits = id.length;
    }
    const char *whole = vb_keep_text(builder->loader, id);
    if (id.length < VB_ID_SIZE)
        VB_COPY(builder->job->id, whole);
    else
        VB_FORMAT(builder->job->id, "%.*s,hash=%08" PRIx32, (int)fits, whole, hash_of(whole));
}

static bool name_is_taken(const struct vb_loader *loader, uint32_t index) {
    const struct vb_candidate *candidate = &loader->candidates[index];
    for (const struct vb_candidate *other = loader->candidates; other < candidate; other++)
        if (!strcmp(other->name, candidate->name) &&
            !strcmp(other->label ? other->label : "", candidate->label ? candidate->label : ""))
            return true;
    return false;
}

static const char *public_name(struct vb_loader *loader, const char *name) {
    struct vb_text shown = {0};
    vb_text_add_public(&shown, name);
    return vb_keep_text(loader, shown);
}

void vb_candidates_make_distinct(struct vb_loader *loader) {
    for (uint32_t i = 0; i < loader->candidate_count; i++) {
        struct vb_candidate *candidate = &loader->candidates[i];
        candidate->name = public_name(loader, candidate->name);
        if (candidate->label)
            candidate->label = public_name(loader, candidate->label);
    }
    for (uint32_t i = 1; i < loader->candidate_count; i++) {
        struct vb_candidate *candidate = &loader->candidates[i];
        const char **word = candidate->label ? &candidate->label : &candidate->name, *taken = *word;
        for (unsigned number = 2; name_is_taken(loader, i) && !vb_loader_failed(loader); number++)
            *word = vb_keep_format(loader, "%s-%u", taken, number);
        if (*word != taken)
            vb_note(loader, "%s is called %s, because %s is taken", candidate->file, *word, taken);
    }
}
