// Makes a variant's id from values as the shader sees them, so that their spelling does not matter.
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

void vb_id_add(struct vb_builder *builder, enum vb_id_rank rank, const char *name, const char *value) {
    struct vb_loader *loader = builder->loader;
    for (size_t i = 0; i < builder->part_count; i++) {
        struct vb_id_part *part = &builder->parts[i];
        if (part->rank == rank && !strcmp(part->name, name)) {
            part->differs |= strcmp(part->first, value) != 0;
            part->all = vb_keep_format(loader, "%s+%s", part->all, value);
            return;
        }
    }
    const char *copy = vb_keep_format(loader, "%s", value);
    struct vb_id_part *part = VB_APPEND(builder->parts, builder->part_count, loader->error);
    if (part)
        *part = (struct vb_id_part){rank, name, copy, copy};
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
    return a->rank != b->rank ? (int)a->rank - (int)b->rank : strcmp(a->name, b->name);
}

void vb_id_finish(struct vb_builder *builder) {
    const struct vb_candidate *candidate = &builder->loader->candidates[builder->candidate];
    if (candidate->label)
        vb_id_add(builder, VB_RANK_CANDIDATE, "variant", candidate->label);
    if (builder->part_count)
        qsort(builder->parts, builder->part_count, sizeof *builder->parts, by_rank_and_name);
    struct vb_text id = {0};
    vb_text_add(&id, "shader/");
    add_safe(&id, candidate->name, LONGEST_NAME);
    size_t fits = id.length; // the whole axes that leave room for a hash
    for (size_t i = 0; i < builder->part_count; i++) {
        const struct vb_id_part *part = &builder->parts[i];
        vb_text_add(&id, i ? "," : "/");
        add_safe(&id, part->name, LONGEST_WORD);
        vb_text_add(&id, "=");
        add_safe(&id, part->differs ? part->all : part->first, LONGEST_WORD);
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

void vb_candidates_make_distinct(struct vb_loader *loader) {
    for (uint32_t i = 1; i < loader->candidate_count; i++) {
        struct vb_candidate *candidate = &loader->candidates[i];
        const char **word = candidate->label ? &candidate->label : &candidate->name, *taken = *word;
        for (unsigned number = 2; name_is_taken(loader, i) && !vb_loader_failed(loader); number++)
            *word = vb_keep_format(loader, "%s-%u", taken, number);
        if (*word != taken)
            vb_note(loader, "%s is called %s, because %s is taken", candidate->file, *word, taken);
    }
}
