// The parts of a result as the JSON that a file has for them. What these return lasts as scratch_json's does.
#pragma once

#include "result/json.h"
#include "scratch.h"

static inline json_t *kept_json(json_t *json) {
    char *text = json_dumps(json, 0);
    assert_non_null(text);
    json_t *kept = scratch_json(text);
    free(text);
    json_decref(json);
    return kept;
}

static inline json_t *header_json(const struct vb_result *result) {
    return kept_json(vb_schema_write(vb_header_fields, &result->header, result->header.unread));
}

static inline json_t *details_json(const struct vb_record *record) {
    return kept_json(vb_schema_write(vb_details_fields, &record->details, record->unread));
}

// Replaces the result's header by what a file with these keys would give. It takes the reference to `json`.
static inline void read_header(struct vb_result *result, json_t *json) {
    assert_non_null(json);
    vb_header_free(&result->header);
    result->header.unread = json;
    assert_true(vb_schema_read(vb_header_fields, &result->header, json));
}
