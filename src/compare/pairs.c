#include "compare/pairs.h"

#include "compare/comparison.h"
#include "result/id.h"

#include <jansson.h>
#include <stdlib.h>

static bool is_wanted(const char *id, const struct vb_strings *filters) {
    bool wanted = !filters || !filters->count;
    for (size_t i = 0; !wanted && i < filters->count; i++)
        wanted = vb_id_matches(id, filters->list[i]);
    return wanted;
}

bool vb_pairs_match(struct vb_pairs *pairs, const struct vb_result *old, const struct vb_result *new,
                    const struct vb_strings *filters) {
    json_t *waiting = json_object(), *place;
    pairs->list = calloc(new->record_count + 1, sizeof *pairs->list);
    bool ok = waiting && pairs->list;
    for (size_t i = 0; ok && i < old->record_count; i++)
        if (is_wanted(old->records[i].id, filters))
            ok = !json_object_set_new_nocheck(waiting, old->records[i].id, json_integer((json_int_t)i));
    for (size_t i = 0; ok && i < new->record_count; i++) {
        const struct vb_record *record = &new->records[i];
        place = json_object_get(waiting, record->id);
        if (place)
            pairs->list[pairs->count++] = (struct vb_pair){&old->records[json_integer_value(place)], record};
        else if (is_wanted(record->id, filters))
            vb_lines_add(&pairs->only_new, "%s", record->id);
        json_object_del(waiting, record->id);
    }
    const char *id;
    json_object_foreach (waiting, id, place)
        vb_lines_add(&pairs->only_old, "%s", id);
    json_decref(waiting);
    return ok && !pairs->only_old.failed && !pairs->only_new.failed;
}
