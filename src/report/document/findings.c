// The findings side by side. They are not ranked, since more is not always better.
#include "report/document/parts.h"
#include "report/report.h"

#include <math.h>
#include <string.h>

// A run has about 50.
enum { MAX_FINDINGS = 256 };

// The findings that lead, and what their values are. docs/findings.md has them all.
static const char *const titles[][2] = {
    {"first_call", "A process's first call"},
    {"second_queue", "First dispatch on a second queue"},
    {"warmup_transfer", "First call left after a warm-up"},
    {"pipeline_cache", "Compile left with a cache"},
    {"launch_latency", "One empty launch"},
    {"kernel_share", "Kernel's share of an offload"},
    {"break_even", "Size that beats a C loop"},
    {"fp64_promotion", "Cost of a stray double"},
    {"subgroup_ops", "One shuffle step"},
    {"lost_updates", "Updates lost with no atomic"},
    {"resident_workgroups", "Workgroups in flight"},
    {"reduction_scaling", "Speed-up of a sum"},
    {"cache_levels", "Levels of cache"},
};

struct ids {
    const char *list[MAX_FINDINGS];
    size_t count;
};

static struct vb_cell title(const void *context, size_t figure) {
    const char *id = ((const struct ids *)context)->list[figure];
    for (size_t i = 0; i < VB_COUNT(titles); i++)
        if (!strcmp(id, titles[i][0])) {
            struct vb_cell cell = vb_cell_text("%s", titles[i][1]);
            cell.note = id;
            return cell;
        }
    return vb_cell_text("%s", id);
}

static struct vb_cell show_value(double value, const char *unit) {
    if (!strcmp(unit, "ns") && value >= 0)
        return vb_cell_text("%s", vb_show_time(value).text);
    if (strstr(unit, "/s") && value >= 0)
        return vb_cell_text("%s", vb_show_si(value, unit).text);
    if (!strcmp(unit, "%") || !strcmp(unit, "x"))
        return vb_cell_text("%.*g%s", fabs(value) < 999 ? 3 : 5, value, *unit == 'x' ? "×" : "%");
    if (value >= 0 && value < 1e15 && value == floor(value))
        return vb_cell_text("%s %s%s", vb_show_count((uint64_t)value).text, unit,
                            value != 1 && !strcmp(unit, "workgroup") ? "s" : "");
    return vb_cell_text("%.4g %s", value, unit);
}

// "" if the cases that it rests on are steady.
static const char *doubt_of(const struct vb_result *result, const struct vb_finding *finding) {
    const char *doubt = "";
    for (size_t i = 0; i < finding->cases.count; i++) {
        const char *id = finding->cases.list[i];
        for (size_t r = 0; r < result->record_count; r++) {
            if (strcmp(result->records[r].id, id))
                continue;
            struct vb_figure figure = vb_record_figure(&result->records[r], NULL);
            if (figure.spread > VB_NOISY_SPREAD)
                return "(noisy)";
            doubt = figure.drifting ? "(drifting)" : doubt;
        }
    }
    return doubt;
}

static struct vb_cell finding_cell(const void *context, size_t figure,
                                   const struct vb_report_model_device *device) {
    for (size_t i = 0; i < device->shown.header.findings.count; i++) {
        const struct vb_finding *finding = &device->shown.header.findings.list[i];
        if (strcmp(finding->id, ((const struct ids *)context)->list[figure]))
            continue;
        const char *text = *finding->text ? finding->text : "The file says no more.";
        if (!finding->has_value)
            return vb_cell_gap("no figure", text);
        struct vb_cell cell = show_value(finding->value, finding->unit);
        cell.number = true;
        cell.value = finding->value;
        cell.note = text;
        VB_COPY(cell.noise.text, doubt_of(&device->shown, finding));
        cell.noisy = cell.noise.text[0];
        return cell;
    }
    return vb_cell_gap("not run", "The run has no such finding.");
}

// Those of any device, in the order of the files. The id of a detail has a slash.
static struct ids collect(const struct vb_report_model *model, bool details) {
    struct ids ids = {0};
    for (size_t d = 0; d < model->count; d++) {
        const struct vb_header *header = &model->devices[d].shown.header;
        for (size_t i = 0; i < header->findings.count && ids.count < MAX_FINDINGS; i++) {
            const char *id = header->findings.list[i].id;
            size_t known = 0;
            while (known < ids.count && strcmp(ids.list[known], id))
                known++;
            if (*id && known == ids.count && details == (strchr(id, '/') != NULL))
                ids.list[ids.count++] = id;
        }
    }
    return ids;
}

static void add_table(struct vb_document *document, const char *label, const struct ids *ids) {
    vb_document_matrix(document, &(struct vb_matrix){.label = label,
                                                     .figures = ids->count,
                                                     .sentences = true,
                                                     .context = ids,
                                                     .title = title,
                                                     .cell = finding_cell});
}

void vb_document_findings(struct vb_document *document) {
    const struct vb_form *form = document->form;
    struct ids leading = collect(document->model, false), details = collect(document->model, true);
    form->heading(document, "findings", "Findings");
    if (!leading.count && !details.count)
        form->paragraph(document, "These runs have no findings.");
    else
        form->paragraph(
            document, "Each comes from a few cases, and is marked noisy or drifting if one of those is. Its "
                      "sentence gives the "
                      "noise, and the sizes, which may differ between devices. So findings are not ranked.");
    if (leading.count)
        add_table(document, "Findings", &leading);
    if (!details.count)
        return;
    form->fold_begin(document, vb_cell_text("Findings in detail (%zu)", details.count).text);
    add_table(document, "Findings in detail", &details);
    form->fold_end(document);
}
