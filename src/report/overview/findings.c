// The findings side by side. They are not ranked, since more is not always better.
#include "findings/findings.h"
#include "report/overview/parts.h"

#include <jansson.h>
#include <math.h>

// A run has about 50 findings.
enum { MAX_FINDINGS = VB_MAX_COLUMNS - 1 };

struct findings_table {
    const char *ids[MAX_FINDINGS];
    struct vb_column titles[MAX_FINDINGS];
    size_t count;
    struct vb_text note; // of the latest cell
};

static struct vb_column title_of(const char *id) {
    const char *title = vb_finding_title(id);
    return title ? (struct vb_column){title, .note = id} : (struct vb_column){id};
}

static struct vb_phrase show_value(double value, const char *unit) {
    if (!strcmp(unit, "ns") && value >= 0)
        return vb_phrase("%s", vb_show_time(value).text);
    if (strstr(unit, "/s") && value >= 0)
        return vb_phrase("%s", vb_show_si(value, unit).text);
    if (!strcmp(unit, "%") || !strcmp(unit, "x"))
        return vb_phrase("%.*g%s", fabs(value) < 999 ? 3 : 5, value, *unit == 'x' ? "x" : "%");
    if (value >= 0 && value < 1e15 && value == floor(value))
        return vb_phrase("%s %s%s", vb_show_count((uint64_t)value).text, unit,
                         value != 1 && !strcmp(unit, "workgroup") ? "s" : "");
    return vb_phrase("%.4g %s", value, unit);
}

// Returns "" if the cases that the finding rests on are steady.
static const char *doubt_of(const struct vb_result *result, const struct vb_finding *finding) {
    json_t *cited = json_object();
    for (size_t i = 0; i < finding->cases.count; i++)
        json_object_set_new_nocheck(cited, finding->cases.list[i], json_true());
    bool noisy = false, drifting = false;
    for (size_t i = 0; i < result->record_count; i++) {
        if (!json_object_get(cited, result->records[i].id))
            continue;
        struct vb_figure figure = vb_record_figure(&result->records[i], NULL);
        noisy |= figure.spread > VB_NOISY_SPREAD;
        drifting |= figure.drifting;
    }
    json_decref(cited);
    if (noisy)
        return "(noisy)";
    return drifting ? "(drifting)" : "";
}

// Leads with the answer, after its question if the title is not that.
static const char *note_of(struct vb_text *note, const struct vb_finding *finding, const char *details) {
    const char *question = vb_finding_question(finding->id);
    vb_text_free(note);
    if (finding->answer[0] && question && !strchr(finding->id, '/'))
        vb_text_add(note, "%s ", question);
    vb_text_add(note, "%s%s%s", finding->answer, finding->answer[0] ? " " : "", details);
    return note->failed ? details : vb_text_string(note);
}

static struct vb_cell cell_of(struct findings_table *table, const struct vb_result *result,
                              const struct vb_finding *finding) {
    const char *details = *finding->text ? finding->text : "The file says no more.";
    if (finding->undecided) {
        struct vb_cell cell = vb_cell_gap("too noisy to tell", details);
        cell.style = VB_YELLOW;
        return cell;
    }
    if (!finding->has_value && !finding->answer[0])
        return vb_cell_gap("no figure", details);
    struct vb_cell cell;
    if (finding->has_value) {
        cell = vb_cell_figure(true, show_value(finding->value, finding->unit).text, finding->value);
        cell.note = note_of(&table->note, finding, details);
    } else {
        cell = vb_cell_text(finding->answer);
        cell.note = details;
    }
    VB_COPY(cell.noise.text, doubt_of(result, finding));
    cell.style = cell.noise.text[0] ? VB_YELLOW : VB_PLAIN;
    return cell;
}

static struct vb_cell finding_cell(void *context, size_t figure,
                                   const struct vb_report_model_device *device) {
    struct findings_table *table = context;
    const struct vb_header *header = &device->shown.header;
    for (size_t i = 0; i < header->findings.count; i++)
        if (!strcmp(header->findings.list[i].id, table->ids[figure]))
            return cell_of(table, &device->shown, &header->findings.list[i]);
    return vb_cell_gap("not run", "The run has no such finding.");
}

// Collects the main findings or the details, which have a slash in their ids, in the order of the files.
static void collect(struct findings_table *table, const struct vb_report_model *model, bool details) {
    for (size_t d = 0; d < model->count; d++) {
        const struct vb_header *header = &model->devices[d].shown.header;
        for (size_t i = 0; i < header->findings.count && table->count < MAX_FINDINGS; i++) {
            const char *id = header->findings.list[i].id;
            size_t known = 0;
            while (known < table->count && strcmp(table->ids[known], id))
                known++;
            if (!*id || known < table->count || details != (strchr(id, '/') != NULL))
                continue;
            table->titles[table->count] = title_of(id);
            table->ids[table->count++] = id;
        }
    }
}

static void add_table(struct vb_document *document, const struct vb_report_model *model, const char *label,
                      struct findings_table *table) {
    vb_overview_matrix(document, model,
                       &(struct vb_matrix){label, table->titles, table->count, .long_notes = true,
                                           .context = table, .cell = finding_cell});
    vb_text_free(&table->note);
}

void vb_overview_findings(struct vb_document *document, const struct vb_report_model *model) {
    struct findings_table leading = {0}, details = {0};
    collect(&leading, model, false);
    collect(&details, model, true);
    vb_document_add(document, (struct vb_block){VB_HEADING, "Findings", "findings"});
    if (!leading.count && !details.count) {
        vb_document_paragraph(document, VB_PLAIN, "These runs have no findings.");
        return;
    }
    vb_document_paragraph(
        document, VB_PLAIN,
        "Each comes from a few cases, and is marked noisy or drifting if one of those is. Its "
        "details give the noise, and the sizes, which may differ between devices. So "
        "findings are not ranked.");
    if (leading.count)
        add_table(document, model, "Findings", &leading);
    if (details.count) {
        vb_document_add(document, (struct vb_block){VB_FOLD, "Findings in detail", .count = details.count});
        add_table(document, model, "Findings in detail", &details);
        vb_document_add(document, (struct vb_block){VB_FOLD_END});
    }
}
