// Results to and from JSON.
#pragma once

#include "result/result.h"
#include "result/schema.h"

#define VB_RESULT_SIZE_LIMIT (64 * VB_MIB)
#define VB_RESULT_CASE_LIMIT 100000

// Parses any JSON file that a user may have saved. On failure, the error says what is wrong and where, and
// its code is VB_ERR_MEMORY if the fault is not the file's.
json_t *vb_json_parse(const char *bytes, size_t size, struct vb_error *error);

// Does the same with Jansson's `flags`, for a file that another program's rules govern.
json_t *vb_json_parse_with(const char *bytes, size_t size, size_t flags, struct vb_error *error);

// Appends the file's text: one case a line, keys in a stable order. It fails if the text would be beyond the
// limits above, since nothing could open it.
bool vb_result_write(const struct vb_result *result, struct vb_text *out, struct vb_error *error);

// On failure `result` is left empty.
bool vb_result_parse(struct vb_result *result, const char *bytes, size_t size, struct vb_error *error);
bool vb_result_load(struct vb_result *result, const char *path, struct vb_error *error);

// Returns whether the bytes were meant to be a result, even one that is damaged, newer, or in UTF-16.
bool vb_result_recognise(const char *bytes, size_t size);

// These convert one case, for a worker's pipe. Reading takes the keys that it knows out of `object`.
json_t *vb_record_to_json(const struct vb_record *record);
bool vb_record_from_json(struct vb_record *record, json_t *object, struct vb_error *error);

// Appends `before` and then the value, as Jansson's `flags` say. It takes the reference to `value`.
void vb_json_append(struct vb_text *out, const char *before, json_t *value, size_t flags);
