// Loads command lines in a scratch folder that holds a few shaders.
#pragma once

#include "base/match.h"
#include "custom/space.h"
#include "scratch.h"

// The folder has scale, values, images and pointers, each as .comp and .spv, and in.bin and want.bin of 64
// bytes.
#define loading_test(test) cmocka_unit_test_setup_teardown(test, loading_enter, loading_leave)
int loading_enter(void **state);
int loading_leave(void **state);

// Of the last line. A line is split as a shell would, and starts after "vkbench shader".
extern struct vb_custom loaded;
extern struct vb_error load_error;

bool try_load(const char *line);
bool try_open(struct vb_space *space, const char *line);
const struct vb_shader_job *load(const char *line);
void assert_refused(const char *line, const char *part);

const struct vb_resource *resource_of(const struct vb_shader_job *shader_job, const char *name);
void write_text(const char *path, const char *text);

int run_flag_tests(void);
int run_manifest_tests(void);
int run_scalar_tests(void);
int run_expression_tests(void);
int run_parameter_tests(void);
