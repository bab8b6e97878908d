#include "benches/list.h"
#include "plan/case.h"

#include <stdlib.h>
#include <string.h>

// `to` and `from` are lists of one kind of trait. Every kind starts with the selector of its cases.
static bool add_traits(void *to, const void *from, size_t size, const struct vb_id *ids, size_t count) {
    struct vb_any_list traits = vb_any_list_get(from);
    for (size_t t = 0; t < traits.count; t++) {
        const char *trait = traits.list + t * size;
        bool wanted = false;
        for (size_t i = 0; !wanted && i < count; i++)
            wanted = vb_id_selects(ids[i].text, trait);
        if (!wanted)
            continue;
        void *copy = vb_any_list_add(to, size);
        if (!copy)
            return false;
        memcpy(copy, trait, size);
    }
    return true;
}

bool vb_benches_collect_traits(struct vb_traits *traits, const struct vb_case *cases, size_t count) {
    struct vb_id *ids = calloc(count + 1, sizeof *ids);
    if (!ids)
        return false;
    for (size_t i = 0; i < count; i++)
        ids[i] = vb_case_id(&cases[i]);
    bool ok = true;
    for (size_t i = 0; i < vb_bench_count; i++) {
        const struct vb_traits *own = &vb_benches[i]->traits;
        ok &= add_traits(&traits->ceilings, &own->ceilings, sizeof *own->ceilings.list, ids, count);
        ok &= add_traits(&traits->headlines, &own->headlines, sizeof *own->headlines.list, ids, count);
        ok &= add_traits(&traits->charts, &own->charts, sizeof *own->charts.list, ids, count);
        ok &= add_traits(&traits->metric_orders, &own->metric_orders, sizeof *own->metric_orders.list, ids,
                         count);
    }
    free(ids);
    return ok;
}
