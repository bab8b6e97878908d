#include "report/roofs.h"

#include "report/conditions.h"
#include "report/run/parts.h"
#include "report/variant_labels.h"
#include "result/ceiling.h"

// Both rates of a share are measured, so noise alone can put it a little above 1.
#define ABOVE_CEILING 1.1

// The roofs of a case are numbered as these are.
static const char *const roof_kinds[] = {"compute", "memory"};

static const struct vb_roof *roof_of(const struct vb_record *record, size_t kind) {
    return kind ? &record->details.roofline.memory : &record->details.roofline.compute;
}

static bool has_roof(const struct vb_record *record) {
    return vb_record_measured(record) && (roof_of(record, 0)->work > 0 || roof_of(record, 1)->work > 0);
}

struct vb_cell vb_cell_ceiling(const struct vb_result *result, const struct vb_record *record) {
    struct vb_cell cell = vb_cell_share(vb_ceiling_share(result, record));
    const struct vb_roof *roof = vb_lowest_roof(result, record);
    if (roof && !cell.gap)
        VB_EXTEND(cell.text, " %s", roof_kinds[roof == roof_of(record, 1)]);
    return cell;
}

static const char *peak_name(const struct vb_result *result, const struct vb_record *peak) {
    for (size_t i = 0; i < result->record_count; i++)
        for (size_t kind = 0; kind < VB_COUNT(roof_kinds); kind++)
            if (!strcmp(roof_of(&result->records[i], kind)->id, peak->id))
                return roof_of(&result->records[i], kind)->name;
    return NULL;
}

void vb_describe_ceilings(struct vb_string_list *lines, const struct vb_result *result) {
    for (size_t i = 0; i < result->ceilings.count; i++) {
        const struct vb_record *peak = &result->ceilings.list[i];
        const char *name = peak_name(result, peak);
        if (!name || vb_record_rate(peak) <= 0)
            continue;
        struct vb_figure figure = vb_record_figure(peak, NULL);
        struct vb_phrase words = vb_phrase("%s", vb_cell_rate(peak).text);
        if (figure.rounds > 1)
            VB_EXTEND(words.text, ", spread %s", vb_show_spread(figure.spread).text);
        vb_phrase_join(&words, ", ", vb_show_record_caveats(peak).text);
        if (!strcmp(peak->work_unit, "B"))
            VB_EXTEND(words.text, ", over %s", vb_show_bytes((uint64_t)VB_MIN(peak->work, 1e18)).text);
        vb_string_list_add(lines, "The %s ceiling is %s.", name, words.text);
    }
}

// The peaks are measured after the shaders, so a busy spell may have fallen on them alone.
static void warn_of_noise(struct vb_string_list *warnings, const struct vb_result *result) {
    for (size_t i = 0; i < result->ceilings.count; i++) {
        const struct vb_record *peak = &result->ceilings.list[i];
        const char *name = peak_name(result, peak);
        struct vb_figure figure = vb_record_figure(peak, NULL);
        if (name && (figure.spread > VB_NOISY_SPREAD || figure.drifting))
            vb_string_list_add(warnings, "The %s ceiling was unsteady, so shares of it are uncertain.", name);
    }
}

void vb_warn_of_ceilings(struct vb_string_list *warnings, const struct vb_result *result) {
    static const char *const causes[] = {
        "--flops may count too much, or the compiler may have removed work",
        "a cache may serve the data, or --bytes may count too much",
    };
    warn_of_noise(warnings, result);
    for (size_t kind = 0; kind < VB_COUNT(roof_kinds); kind++) {
        const struct vb_roof *missing = NULL;
        size_t above = 0;
        for (size_t i = 0; i < result->record_count; i++) {
            const struct vb_record *record = &result->records[i];
            const struct vb_roof *roof = roof_of(record, kind);
            double share = vb_roof_share(result, record, roof);
            above += share > ABOVE_CEILING;
            if (!missing && has_roof(record) && roof->work > 0 && share <= 0)
                missing = roof;
        }
        if (missing)
            vb_string_list_add(warnings, "The %s ceiling was not measured, because %s.", roof_kinds[kind],
                               missing->reason[0] ? missing->reason : "the file has no rate for it");
        if (above)
            vb_string_list_add(warnings, "Cases above the %s ceiling: %zu. There, %s.", roof_kinds[kind],
                               above, causes[kind]);
    }
}

static void add_row(struct vb_document *document, const struct vb_result *result,
                    const struct vb_record *record, const char *label) {
    struct vb_phrase name =
        result->record_count > 1 ? vb_show_case(record) : vb_kernel_marked(record->id, false);
    double seconds = vb_record_figure(record, NULL).median / VB_SECOND;
    vb_table_add(document, vb_cell_text(*label ? label : name.text));
    for (size_t kind = 0; kind < VB_COUNT(roof_kinds); kind++) {
        const struct vb_roof *roof = roof_of(record, kind);
        double rate = seconds > 0 ? roof->work / seconds : 0;
        vb_table_add(document,
                     vb_cell_figure(rate > 0, vb_show_si(rate, kind ? "B/s" : "FLOP/s").text, rate));
        vb_table_add(document, vb_cell_share(vb_roof_share(result, record, roof)));
    }
    const struct vb_roof *lowest = vb_lowest_roof(result, record);
    bool both = roof_of(record, 0)->work > 0 && roof_of(record, 1)->work > 0;
    vb_table_add(document, vb_cell_text(lowest && both ? lowest->name : "-"));
}

static void add_lines(struct vb_document *document, struct vb_string_list *lines, enum vb_style style) {
    for (size_t i = 0; i < lines->count; i++)
        vb_document_paragraph(document, style, "%s", lines->list[i]);
    document->text.failed |= lines->failed;
    vb_string_list_free(lines);
}

void vb_view_ceilings(struct vb_document *document, const struct vb_result *result, const char *device) {
    static const struct vb_column columns[] = {
        {"Case", .role = VB_COLUMN_LABEL},     {"Compute", .number = true, .width = 13},
        {"Share", .number = true, .width = 6}, {"Memory", .number = true, .width = 11},
        {"Share", .number = true, .width = 6}, {"Bound by"},
    };
    bool any = false, lacks_one = false;
    for (const struct vb_record *record = result->records; record < result->records + result->record_count;
         record++) {
        any |= has_roof(record);
        lacks_one |= has_roof(record) && (roof_of(record, 0)->work <= 0 || roof_of(record, 1)->work <= 0);
    }
    if (!any)
        return;
    struct vb_string_list labels = {0}, lines = {0};
    document->text.failed |= !vb_variant_labels(&labels, result, VB_LABEL_POINT | VB_LABEL_FEWEST);
    struct vb_phrase title = vb_phrase("Ceilings%s%s", device ? " on " : "", device ? device : "");
    vb_document_add(document, (struct vb_block){VB_HEADING, title.text});
    vb_table_begin(document,
                   (struct vb_table){VB_TABLE_RECORDS, "Ceilings", columns, VB_COUNT(columns), .indent = 2});
    for (size_t i = 0; i < labels.count; i++)
        if (has_roof(&result->records[i]))
            add_row(document, result, &result->records[i], labels.list[i]);
    document->backend->table_end(document);
    vb_string_list_free(&labels);

    vb_document_add(document, (struct vb_block){VB_SPACE});
    vb_describe_ceilings(&lines, result);
    add_lines(document, &lines, VB_PLAIN);
    vb_warn_of_ceilings(&lines, result);
    add_lines(document, &lines, VB_YELLOW);
    vb_document_paragraph(document, VB_DIM, "%s",
                          lacks_one
                              ? "Give both --flops and --bytes to see which ceiling bounds a case."
                              : "A case is bound by the ceiling of which it has the larger share. If both "
                                "shares are low, something else is slowing it.");
}
