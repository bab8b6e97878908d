// Recipes built by hand. Use these in a scratch_test that starts with recipes_clear.
#pragma once

#include "runner/recipes.h"
#include "support/scratch.h"

enum { MAX_RECIPES = 8 };

extern struct vb_recipe recipes[MAX_RECIPES];
extern size_t recipe_count;

void recipes_clear(void);

// Compiles GLSL, which follows a "#version" line. The code lasts until the end of the test.
struct vb_bytes compiled(const char *glsl);

// With `restore`, and one step of one invocation.
struct vb_recipe *recipe_add(const char *name, struct vb_bytes code);
struct vb_recipe_step *step_add(struct vb_recipe *recipe, struct vb_bytes code);

// Named by its index.
struct vb_resource *buffer_add(struct vb_recipe *recipe, enum vb_scalar type, uint64_t count,
                               enum vb_contents contents, bool written);

void bind_resource(struct vb_recipe_step *step, uint32_t set, uint32_t binding, enum vb_binding_kind kind,
                   uint32_t resource);

#define BYTES(array) ((struct vb_bytes){array, sizeof(array)})
