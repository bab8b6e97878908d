// Draws a chart of constructed devices, and reads it back as a person would: from its labels and grid.
#pragma once

#include "findings/constructed.h"
#include "report/charts/charts.h"

extern struct vb_report_model model;
extern struct vb_text picture, picture_gap;

#define drawn_test(test) cmocka_unit_test_setup_teardown(test, made_start, drawn_free)
int drawn_free(void **state);

// Moves `made` into a new device, whose history is that many empty runs.
struct vb_report_model_device *make_device(const char *label, size_t runs);

// Adds a case that does `rate` units of work a second.
void make_rate(const char *id, double rate, double spread);

// Draws a chart of all devices, or of the first. It must be well-formed XML, with its marks inside the
// picture.
bool draw(const char *name);

size_t count_drawn(const char *text);

struct place {
    double x, y;
};

// Returns the place of the mark whose tooltip starts with this text.
struct place find_mark(const char *tip);

// Returns the start of the grid line that has this label.
struct place find_tick(const char *label);

// Reads the numbers in an attribute of the element in which `at` lies, and returns how many there are.
size_t read_numbers(const char *at, const char *attribute, double *numbers, size_t most);

// Returns where this text is in the picture, and fails the test if it is not there.
const char *find_drawn(const char *format, ...) VB_PRINTF(1, 2);

// Places are written to a tenth of a unit.
#define assert_at(a, b) assert_float_equal((float)(a), (float)(b), 0.2f)
