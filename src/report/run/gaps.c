// The cases of a run that were skipped, were wrong or failed.
#include "report/conditions.h"
#include "report/run/parts.h"
#include "report/variant_labels.h"

#include <jansson.h>

// Where room is scarce, a longer list of skips gives only each case's axes.
enum { MOST_DETAILED_SKIPS = 6 };

// Returns an object that maps each cause of skip to the indices of its records.
static json_t *group_skips(struct vb_document *document, const struct vb_result *result) {
    json_t *groups = json_object();
    for (size_t i = 0; i < result->record_count; i++) {
        const struct vb_record *record = &result->records[i];
        if (record->status != VB_SKIPPED)
            continue;
        const char *cause = record->cause[0] ? record->cause : record->reason;
        if (!json_object_get(groups, cause))
            json_object_set_new_nocheck(groups, cause, json_array());
        if (json_array_append_new(json_object_get(groups, cause), json_integer((json_int_t)i)))
            document->text.failed = true;
    }
    return groups;
}

static const struct vb_record *member(const struct vb_result *result, const json_t *group, size_t index) {
    return &result->records[json_integer_value(json_array_get(group, index))];
}

// An id that was cut short ends in a hash, which does not say which variant it is. Its label does.
static struct vb_phrase name_case(const struct vb_result *result, const struct vb_string_list *labels,
                                  const struct vb_record *record) {
    struct vb_phrase name = vb_id_marked(record->id, record->vendor_specific);
    const char *label = labels->count ? labels->list[record - result->records] : "";
    if (*label && *vb_id_axis(record->id, "hash").text)
        VB_EXTEND(name.text, " (%s)", label);
    return name;
}

// Names the kernel of case `first`, and gives the axes of its cases. Returns the next case of another kernel.
static size_t abbreviate_kernel(struct vb_text *line, const struct vb_result *result, const json_t *group,
                                size_t first) {
    const char *id = member(result, group, first)->id;
    size_t next = first;
    vb_text_add(line, "%.*s", (int)vb_id_kernel_length(id), id);
    for (; next < json_array_size(group) && vb_same_kernel(id, member(result, group, next)->id); next++) {
        struct vb_axis_words axes = vb_axis_words_parse(member(result, group, next)->id);
        vb_text_add(line, next == first ? ":" : ";");
        for (size_t i = 0; i < axes.count; i++)
            vb_text_add(line, " %s", axes.values[i].text);
    }
    return next;
}

static void add_skip_group(struct vb_document *document, const struct vb_result *result,
                           const struct vb_string_list *labels, const char *cause, const json_t *group) {
    size_t count = json_array_size(group);
    struct vb_phrase label = vb_phrase("%s (%zu)", cause, count);
    struct vb_item item = {.label = label.text, .nested = true, .label_style = VB_YELLOW};
    for (size_t next = 0; next < count;) {
        struct vb_text line = {0};
        bool abbreviated = document->backend->is_terminal && count > MOST_DETAILED_SKIPS;
        if (abbreviated && labels->count && *labels->list[0]) {
            for (; next < count; next++)
                vb_text_add(&line, "%s%s", next ? "; " : "",
                            labels->list[member(result, group, next) - result->records]);
        } else if (abbreviated) {
            next = abbreviate_kernel(&line, result, group, next);
        } else {
            const struct vb_record *record = member(result, group, next++);
            // The cause heads the list, so a reason that starts with it need not repeat it.
            size_t repeated = strncmp(record->reason, cause, strlen(cause)) ? 0 : strlen(cause);
            vb_text_add(&line, "%s%s%s", name_case(result, labels, record).text,
                        *cause && !repeated ? ": " : "", record->reason + repeated);
        }
        item.text = vb_text_string(&line);
        vb_document_item(document, item);
        item.label = NULL;
        vb_document_discard(document, &line);
    }
}

static void add_skips(struct vb_document *document, const struct vb_result *result,
                      const struct vb_string_list *labels) {
    json_t *groups = group_skips(document, result), *group;
    const char *cause;
    if (json_object_size(groups))
        vb_document_add(document, (struct vb_block){VB_HEADING, "Skipped"});
    json_object_foreach (groups, cause, group)
        add_skip_group(document, result, labels, cause, group);
    json_decref(groups);
}

static void add_faults(struct vb_document *document, const struct vb_result *result,
                       const struct vb_string_list *labels, enum vb_status status, const char *title) {
    if (vb_result_count(result, status))
        vb_document_add(document, (struct vb_block){VB_HEADING, title, .style = VB_RED});
    for (size_t i = 0; i < result->record_count; i++) {
        const struct vb_record *record = &result->records[i];
        if (record->status != status)
            continue;
        struct vb_phrase reason = vb_phrase("%s", record->reason);
        vb_phrase_join(&reason, "; ", vb_show_warnings(record).text);
        vb_document_item(
            document, (struct vb_item){name_case(result, labels, record).text, reason.text, .style = VB_RED});
    }
}

void vb_view_run_gaps(struct vb_document *document, const struct vb_result *result) {
    struct vb_string_list labels = {0};
    document->text.failed |= !vb_variant_labels(&labels, result, VB_LABEL_POINT);
    add_skips(document, result, &labels);
    add_faults(document, result, &labels, VB_WRONG, "Wrong");
    add_faults(document, result, &labels, VB_FAILED, "Failed");
    vb_string_list_free(&labels);
}
