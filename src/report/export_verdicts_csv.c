#include "report/export_verdicts_csv.h"

#include "report/escape.h"

static void add_figure(struct vb_text *out, bool known, double value) {
    vb_text_add(out, ",");
    if (known)
        vb_text_add(out, "%.9g", value);
}

static void add_row(struct vb_text *out, const struct vb_comparison *comparison,
                    const struct vb_judgement *judgement, const char *verdict) {
    bool bounded = judgement->low > 0 && judgement->high > 0;
    vb_add_csv(out, judgement->id);
    vb_text_add(out, ",%s", verdict);
    add_figure(out, judgement->ratio > 0, judgement->ratio);
    add_figure(out, bounded, judgement->low);
    add_figure(out, bounded, judgement->high);
    add_figure(out, judgement->old_ns > 0, judgement->old_ns);
    add_figure(out, judgement->new_ns > 0, judgement->new_ns);
    add_figure(out, judgement->has_spread, judgement->spread);
    const bool flags[] = {judgement->regression, judgement->output_changed, judgement->output_differs};
    for (size_t i = 0; i < VB_COUNT(flags); i++)
        vb_text_add(out, ",%s", flags[i] ? "true" : "false");
    vb_text_add(out, ",%s", judgement->absence ? vb_absence_names[judgement->absence] : "");
    const char *const texts[] = {judgement->reason, comparison->old_name, comparison->new_name};
    for (size_t i = 0; i < VB_COUNT(texts); i++) {
        vb_text_add(out, ",");
        if (texts[i][0])
            vb_add_csv(out, texts[i]);
    }
    vb_text_add(out, "\n");
}

static void add_unmatched(struct vb_text *out, const struct vb_comparison *comparison,
                          const struct vb_string_list *ids, const char *verdict) {
    for (size_t i = 0; i < ids->count; i++) {
        struct vb_judgement judgement = {0};
        VB_COPY(judgement.id, ids->list[i]);
        add_row(out, comparison, &judgement, verdict);
    }
}

void vb_export_verdicts_csv(struct vb_text *out, const struct vb_comparison *comparisons, size_t count) {
    vb_text_add(out, "id,verdict,ratio,low,high,old_ns,new_ns,spread,regression,output_changed,"
                     "output_differs,absence,reason,old,new\n");
    for (size_t c = 0; c < count; c++) {
        const struct vb_comparison *comparison = &comparisons[c];
        for (size_t i = 0; i < comparison->count; i++)
            add_row(out, comparison, &comparison->list[i], vb_verdict_names[comparison->list[i].verdict]);
        add_unmatched(out, comparison, &comparison->only_old, "only_old");
        add_unmatched(out, comparison, &comparison->only_new, "only_new");
    }
}
