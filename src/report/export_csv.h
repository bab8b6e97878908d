// One CSV table of the cases of many results, which need not be in memory together.
#pragma once

#include "result/result.h"

// The groups of columns that follow `labels`, in their order.
enum vb_csv_group { VB_CSV_SHADER, VB_CSV_PARAMS, VB_CSV_VALUES, VB_CSV_CARD, VB_CSV_AXES, VB_CSV_GROUPS };

// Zero is an empty table.
struct vb_csv {
    struct vb_text cells; // those of every row so far; `failed` is set if memory ran out
    VB_LIST_OF(struct vb_csv_row) rows;
    bool has_shaders;
    struct json_t *columns[VB_CSV_GROUPS]; // each maps the name of a value to the index of its column
};

// Adds a row for each case. The table keeps nothing that belongs to the result.
void vb_csv_add(struct vb_csv *csv, const struct vb_result *result);

// Appends the titles and the rows to `out`.
void vb_csv_write(struct vb_text *out, const struct vb_csv *csv);
void vb_csv_free(struct vb_csv *csv);
