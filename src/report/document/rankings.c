// The rankings of a user's variants: a table for each device whose shown run has one.
#include "report/document/parts.h"
#include "report/ranking.h"

static struct vb_cell number_cell(struct vb_word word, double value) {
    struct vb_cell cell = {.number = value > 0, .gap = value <= 0, .value = value};
    VB_COPY(cell.text, value > 0 ? word.text : "–");
    return cell;
}

static void add_table(struct vb_document *document, const struct vb_standings *standings) {
    static const struct vb_cell titles[] = {
        {"Variant"},
        {"Verdict"},
        {"Ratio", .number = true},
        {"Interval", .number = true},
        {"Time", .number = true},
    };
    vb_table_begin(document, VB_TABLE_DEVICES, "Ranking", VB_COUNT(titles));
    for (size_t i = 0; i < VB_COUNT(titles); i++)
        vb_table_add(document, &titles[i]);
    for (size_t v = 0; v < standings->ranking.count; v++) {
        const struct vb_judgement *judgement = &standings->ranking.list[v];
        struct vb_verdict_cells words = vb_standing_cells(standings, v);
        struct vb_cell cells[] = {
            vb_cell_text("%s", judgement->id),          vb_cell_text("%s", words.verdict.text),
            number_cell(words.ratio, judgement->ratio), number_cell(words.interval, judgement->low),
            number_cell(words.new, judgement->new_ns),
        };
        cells[1].note = judgement->reason[0] ? judgement->reason : NULL;
        for (size_t i = 0; i < VB_COUNT(cells); i++)
            vb_table_add(document, &cells[i]);
    }
    document->form->table_end(document);
}

void vb_document_rankings(struct vb_document *document) {
    bool any = false;
    for (size_t d = 0; d < document->model->count; d++) {
        const struct vb_report_model_device *device = &document->model->devices[d];
        struct vb_standings standings;
        document->text.failed |= !vb_standings_load(&standings, &device->shown);
        if (standings.ranking.count) {
            if (!any)
                document->form->heading(document, "ranking", "Ranking of variants");
            any = true;
            char text[1024];
            struct vb_sentence warning = vb_standings_warning(&standings);
            VB_FORMAT(text, "On %s. %s%s%s", device->label, vb_standings_legend(&standings).text,
                      warning.text[0] ? " " : "", warning.text);
            document->form->paragraph(document, text);
            add_table(document, &standings);
        }
        vb_comparison_free(&standings.ranking);
    }
}
