// A test that runs in an empty folder of its own, and need not free what these functions return.
#pragma once

#include "testing.h"

#include <jansson.h>

// In place of cmocka_unit_test. The folder is the working directory, and is removed after the test.
#define scratch_test(bench_case) cmocka_unit_test_setup_teardown(bench_case, scratch_enter, scratch_leave)
int scratch_enter(void **state);
int scratch_leave(void **state);

// The folder's absolute path.
const char *scratch_folder(void);

char *scratch_format(const char *format, ...) VB_PRINTF(1, 2);

// Ends in a zero byte. `size` may be NULL.
char *scratch_read(const char *path, size_t *size);
void scratch_write(const char *path, const void *bytes, size_t size);

// How many paths match a shell pattern. `first` may be NULL.
size_t scratch_glob(const char *pattern, const char **first);

// Fails the test unless all of the text is one JSON document.
json_t *scratch_json(const char *text);
json_t *scratch_load(const char *path);

// The value at a path such as "cases.0.id". The first returns NULL if there is none; the others fail the
// test.
json_t *json_at(json_t *root, const char *path);
const char *text_at(json_t *root, const char *path);
double number_at(json_t *root, const char *path);
