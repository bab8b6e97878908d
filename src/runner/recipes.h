// Recipes as cases. Such a case goes wherever a built-in one does, and a link hands its recipe to the worker.
#pragma once

#include "plan/recipe.h"
#include "runner/run.h"

// Zero is empty. It borrows the recipes, whose `expected` may change between requests.
struct vb_recipe_cases {
    struct vb_cases cases; // one for each recipe, in order
    struct vb_bench *benches;
};

// Also adds the features that the recipes need to `settings`, so it comes before the run is opened.
bool vb_recipe_cases_create(struct vb_recipe_cases *made, const struct vb_recipe *recipes, size_t count,
                            struct vb_settings *settings, struct vb_error *error);
void vb_recipe_cases_free(struct vb_recipe_cases *made);

// Runs one body of such a case on its given contents, unchecked. Each of `outputs` that is not NULL receives
// all of the resource with its index.
bool vb_recipe_outputs(struct vb_run *run, const struct vb_case *test,
                       void *const outputs[VB_RECIPE_RESOURCES], struct vb_error *error);
