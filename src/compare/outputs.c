#include "compare/outputs.h"

#include <string.h>

// No run writes more hashes than this for a case, and it bounds the work that a damaged file can cause.
enum { MOST_OUTPUTS = 256 };

static bool is_steady(const char *hash) {
    return hash && strcmp(hash, VB_OUTPUT_VARIES) != 0;
}

// An output that passed --expect is right, whatever its bits are. Agreeing with another variant proves less,
// because that may have changed too. A variant is named by its id, which has a slash as no file's name does.
static bool passed_expectation(const struct vb_record *record, const char *name) {
    const char *source = vb_values_text(&record->details.expected_from, name);
    return record->status == VB_VERIFIED && source && !strchr(source, '/');
}

// Returns the name of the first output that changed, or NULL. `count` receives how many did.
static const char *find_change(const struct vb_record *old, const struct vb_record *new, size_t *count) {
    const struct vb_values *hashes = &old->details.output_hashes;
    const char *first = NULL;
    *count = 0;
    for (size_t i = 0; i < VB_MIN(hashes->count, MOST_OUTPUTS); i++) {
        const char *name = hashes->list[i].name, *before = hashes->list[i].text;
        const char *after = vb_values_text(&new->details.output_hashes, name);
        if (!is_steady(before) || passed_expectation(new, name))
            continue;
        // An output has no hash if the shader can no longer write it.
        if (after && (!is_steady(after) || !strcmp(before, after)))
            continue;
        if (!first)
            first = name;
        ++*count;
    }
    return first;
}

void vb_judge_outputs(struct vb_judgement *judgement, const struct vb_record *old,
                      const struct vb_record *new) {
    const struct vb_details *before = &old->details, *after = &new->details;
    if (!vb_record_measured(old) || !vb_record_measured(new))
        return;
    if (!before->input_hash[0] || strcmp(before->input_hash, after->input_hash) != 0)
        return;
    size_t count;
    const char *name = find_change(old, new, &count);
    if (!name)
        return;

    // The same code gives other bits on another driver, or when its atomics land in another order.
    bool same_code = before->spirv[0] && !strcmp(before->spirv, after->spirv);
    bool is_suspect = after->warnings.count > before->warnings.count;
    char reason[sizeof judgement->reason];
    VB_FORMAT(reason, "its output changed in buffer %.64s", name);
    if (count > 1)
        VB_EXTEND(reason, " and %zu more", count - 1);
    if (is_suspect)
        VB_EXTEND(reason, ", with the same inputs: %s", after->warnings.list[after->warnings.count - 1]);
    else if (same_code)
        VB_EXTEND(reason, ", but its code did not, so this may be rounding or the order of the work");
    else
        VB_EXTEND(reason, ", with the same inputs; if it may round differently, check it with vkbench ab OLD "
                          "NEW --tolerance");
    if (judgement->reason[0])
        VB_EXTEND(reason, "; %s", judgement->reason);
    VB_COPY(judgement->reason, reason);
    judgement->output_differs = true;
    judgement->output_changed = is_suspect || !same_code;
    if (judgement->output_changed && (judgement->verdict == VB_FASTER || judgement->verdict == VB_SAME))
        judgement->verdict = VB_INCONCLUSIVE;
}
