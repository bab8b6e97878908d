// Draws a chart of constructed devices, and reads it back as a person would: from its labels and grid.
#pragma once

#include "findings/constructed.h"
#include "report/charts/charts.h"

extern struct vb_report_model model;
extern struct vb_text picture, picture_gap;

#define drawn_test(bench_case) cmocka_unit_test_setup_teardown(bench_case, made_start, drawn_free)
int drawn_free(void **state);

// Moves `made` into a new device, whose history is that many empty runs.
struct vb_report_model_device *make_device(const char *label, size_t runs);

// A case that does `rate` a second.
void make_rate(const char *id, double rate, double spread);

// Of all devices, or of the first. What is drawn must be well-formed XML, with its marks inside the picture.
bool draw(const char *name);

size_t count_drawn(const char *text);

struct place {
    double x, y;
};

// The mark whose tooltip starts so.
struct place find_mark(const char *tip);

// The start of the grid line that has this label.
struct place find_tick(const char *label);

// The numbers in an attribute of the element in which `at` lies. Returns how many.
size_t read_numbers(const char *at, const char *attribute, double *numbers, size_t most);

// Where this text is in the picture.
const char *find_drawn(const char *format, ...) VB_PRINTF(1, 2);

// Places are written to a tenth of a unit.
#define assert_at(a, b) assert_float_equal((float)(a), (float)(b), 0.2f)
