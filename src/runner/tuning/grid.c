// Each step gathers a pool of untried candidates, from around the fastest ones and from all over the grid,
// and tries the one that the model finds most promising. A step's cost does not grow with the trials.
#include "runner/tuning/grid.h"

#include "base/random.h"
#include "base/scalar.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>

enum {
    FASTEST_KEPT = 56, // the model sees the fastest trials, and the latest of the others
    LATEST_KEPT = VB_MAX_OBSERVATIONS - FASTEST_KEPT,
    CENTRES = 4,       // the pool has the neighbours of so many of the fastest trials
    RANDOM_DRAWS = 32, // and so many candidates from anywhere
    RANDOM_STARTS = 8, // the first trials are random, because the model knows nothing yet
    MAX_STEPS = 16,    // from one value of an axis
    MAX_POOL = 192,
};

struct grid_value {
    double number;
    uint32_t index; // in the caller's order
};

// Inside this file, a value is known by its rank in `sorted`, and a candidate by its key: the number whose
// digits are its ranks, with the first axis as the highest.
struct grid_axis {
    struct grid_value *sorted;
    uint32_t count;
    uint64_t stride; // of its digit
    bool ordered;
};

struct grid_trial {
    uint64_t key;
    double ns; // 0 if it was rejected
};

struct grid_walk {
    struct vb_grid_search *search;
    struct grid_axis axes[VB_MAX_GRID_AXES];
    uint64_t size, random, best;
    json_t *tried;  // a set of keys
    uint64_t *open; // the candidates of a search that is not local; a tried one leaves when it is drawn
    size_t open_count;
    struct grid_trial fastest[FASTEST_KEPT], latest[LATEST_KEPT];
    size_t fastest_count, latest_count; // `latest` is a ring, and its count goes on growing
    uint64_t pool[MAX_POOL];
    size_t pool_count;
    struct vb_time_model model;
};

static int compare_values(const void *left, const void *right) {
    const struct grid_value *a = left, *b = right;
    return (a->number > b->number) - (a->number < b->number);
}

static bool read_axis(struct grid_axis *axis, struct vb_strings values) {
    axis->count = (uint32_t)values.count;
    axis->sorted = calloc(values.count, sizeof *axis->sorted);
    if (!axis->sorted)
        return false;
    axis->ordered = true;
    for (uint32_t i = 0; i < axis->count; i++) {
        struct grid_value *value = &axis->sorted[i];
        value->index = i;
        axis->ordered &= vb_scalar_parse(VB_SCALAR_F64, values.list[i], &value->number);
        axis->ordered &= isfinite(value->number) != 0;
    }
    if (axis->ordered)
        qsort(axis->sorted, axis->count, sizeof *axis->sorted, compare_values);
    return true;
}

static uint32_t rank_of(const struct grid_axis *axis, uint64_t key) {
    return (uint32_t)(key / axis->stride % axis->count);
}

static uint64_t with_rank(const struct grid_axis *axis, uint64_t key, uint32_t rank) {
    return key - rank_of(axis, key) * axis->stride + rank * axis->stride;
}

static struct vb_grid_choice choice_of(const struct grid_walk *walk, uint64_t key) {
    struct vb_grid_choice choice = {{0}};
    for (size_t i = 0; i < walk->search->axis_count; i++)
        choice.index[i] = walk->axes[i].sorted[rank_of(&walk->axes[i], key)].index;
    return choice;
}

static uint64_t key_of(const struct grid_walk *walk, const struct vb_grid_choice *choice) {
    uint64_t key = 0;
    for (size_t i = 0; i < walk->search->axis_count; i++)
        for (uint32_t rank = 0; rank < walk->axes[i].count; rank++)
            if (walk->axes[i].sorted[rank].index == choice->index[i])
                key += rank * walk->axes[i].stride;
    return key;
}

static struct vb_position position_of(const struct grid_walk *walk, uint64_t key) {
    struct vb_position position = {{0}};
    for (size_t i = 0; i < walk->search->axis_count; i++) {
        const struct grid_axis *axis = &walk->axes[i];
        position.at[i] = (float)rank_of(axis, key);
        if (axis->ordered && axis->count > 1)
            position.at[i] /= (float)(axis->count - 1);
    }
    return position;
}

static struct vb_word key_name(uint64_t key) {
    struct vb_word name;
    VB_FORMAT(name.text, "%llx", (unsigned long long)key);
    return name;
}

static bool was_tried(const struct grid_walk *walk, uint64_t key) {
    return json_object_get(walk->tried, key_name(key).text) != NULL;
}

static bool is_admitted(const struct grid_walk *walk, uint64_t key) {
    struct vb_grid_choice choice = choice_of(walk, key);
    return !walk->search->admits || walk->search->admits(walk->search->context, &choice);
}

// Lists every candidate, and finds the first in the caller's order.
static bool list_candidates(struct grid_walk *walk, uint64_t *first, struct vb_error *error) {
    uint64_t earliest = UINT64_MAX;
    for (uint64_t key = 0; key < walk->size; key++) {
        if (!is_admitted(walk, key))
            continue;
        uint64_t *added = VB_APPEND(walk->open, walk->open_count, error);
        if (!added)
            return false;
        *added = key;
        struct vb_grid_choice choice = choice_of(walk, key);
        uint64_t place = 0;
        for (size_t i = 0; i < walk->search->axis_count; i++)
            place += choice.index[i] * walk->axes[i].stride;
        if (place < earliest) {
            earliest = place;
            *first = key;
        }
    }
    walk->search->admitted = walk->open_count;
    return true;
}

// Writes the ranks that are one step from `rank`, and returns their count. A step goes to the next value, or
// to the double or the half. `far` adds longer steps, which pass over an invalid value.
static size_t steps_from(const struct grid_axis *axis, uint32_t rank, bool far, uint32_t ranks[MAX_STEPS]) {
    static const double factors[] = {2, 0.5, 4, 0.25};
    size_t count = 0;
    if (!axis->ordered) {
        for (uint32_t i = 1; i < axis->count && count < MAX_STEPS; i++)
            ranks[count++] = (rank + i) % axis->count;
        return count;
    }
    for (size_t i = 0; i < (far ? 4U : 2U); i++) {
        struct grid_value wanted = {axis->sorted[rank].number * factors[i]};
        const struct grid_value *found =
            bsearch(&wanted, axis->sorted, axis->count, sizeof wanted, compare_values);
        if (found)
            ranks[count++] = (uint32_t)(found - axis->sorted);
    }
    if (rank + 1 < axis->count)
        ranks[count++] = rank + 1;
    if (rank > 0)
        ranks[count++] = rank - 1;
    return count;
}

static void offer(struct grid_walk *walk, uint64_t key) {
    if (walk->pool_count == MAX_POOL)
        return;
    for (size_t i = 0; i < walk->pool_count; i++)
        if (walk->pool[i] == key)
            return;
    if (!was_tried(walk, key) && is_admitted(walk, key))
        walk->pool[walk->pool_count++] = key;
}

// Offers the steps from `centre` along each axis from `first` on.
static void offer_steps(struct grid_walk *walk, uint64_t centre, size_t first, bool far) {
    for (size_t i = first; i < walk->search->axis_count; i++) {
        const struct grid_axis *axis = &walk->axes[i];
        uint32_t ranks[MAX_STEPS];
        size_t count = steps_from(axis, rank_of(axis, centre), far, ranks);
        for (size_t step = 0; step < count; step++)
            offer(walk, with_rank(axis, centre, ranks[step]));
    }
}

// A tile's shape often changes only through two axes at once: each step alone is invalid, or slower.
static void offer_double_steps(struct grid_walk *walk, uint64_t centre) {
    for (size_t i = 0; i < walk->search->axis_count; i++) {
        const struct grid_axis *axis = &walk->axes[i];
        uint32_t ranks[MAX_STEPS];
        size_t count = steps_from(axis, rank_of(axis, centre), false, ranks);
        for (size_t step = 0; step < count; step++)
            offer_steps(walk, with_rank(axis, centre, ranks[step]), i + 1, false);
    }
}

static void offer_random(struct grid_walk *walk, size_t draws) {
    while (draws && walk->open_count) {
        uint64_t *drawn = &walk->open[vb_random_below(&walk->random, walk->open_count)];
        if (was_tried(walk, *drawn)) {
            *drawn = walk->open[--walk->open_count];
        } else {
            offer(walk, *drawn);
            draws--;
        }
    }
}

static void fill_pool(struct grid_walk *walk) {
    walk->pool_count = 0;
    if (walk->search->local) {
        offer_steps(walk, walk->best, 0, true);
        if (!walk->pool_count)
            offer_double_steps(walk, walk->best);
    } else if (walk->fastest_count < RANDOM_STARTS) {
        offer_random(walk, 1);
    } else {
        offer_random(walk, RANDOM_DRAWS);
        for (size_t i = 0; i < CENTRES; i++)
            offer_steps(walk, walk->fastest[i].key, 0, true);
        offer_double_steps(walk, walk->fastest[0].key);
    }
}

// A trial counts as no slower than `slow_ns`, and a rejected one as just that slow. The search then leaves a
// bad region, and yet a cliff does not hide the fast candidates at its edge.
static void observe(struct grid_walk *walk, struct grid_trial trial, double slow_ns) {
    struct vb_time_model *model = &walk->model;
    model->positions[model->count] = position_of(walk, trial.key);
    model->log_times[model->count++] = log(trial.ns > 0 ? fmin(trial.ns, slow_ns) : slow_ns);
}

static uint64_t most_promising(struct grid_walk *walk) {
    if (walk->pool_count == 1 || walk->fastest_count < 2)
        return walk->pool[0];
    double slow_ns = walk->fastest[walk->fastest_count * 3 / 4].ns;
    walk->model.count = 0;
    for (size_t i = 0; i < walk->fastest_count; i++)
        observe(walk, walk->fastest[i], slow_ns);
    for (size_t i = 0; i < VB_MIN(walk->latest_count, LATEST_KEPT); i++)
        observe(walk, walk->latest[i], slow_ns);
    vb_time_model_fit(&walk->model);
    uint64_t chosen = walk->pool[0];
    double least = INFINITY;
    for (size_t i = 0; i < walk->pool_count; i++) {
        struct vb_position position = position_of(walk, walk->pool[i]);
        double bound = vb_time_model_bound(&walk->model, &position);
        if (bound < least) {
            least = bound;
            chosen = walk->pool[i];
        }
    }
    return chosen;
}

// Sorts the trial into the fastest ones. Whichever has no room there goes among the latest.
static void remember(struct grid_walk *walk, struct grid_trial trial) {
    for (size_t i = 0; trial.ns > 0 && i < walk->fastest_count; i++)
        if (trial.ns < walk->fastest[i].ns) {
            struct grid_trial slower = walk->fastest[i];
            walk->fastest[i] = trial;
            trial = slower;
        }
    if (trial.ns > 0 && walk->fastest_count < FASTEST_KEPT)
        walk->fastest[walk->fastest_count++] = trial;
    else
        walk->latest[walk->latest_count++ % LATEST_KEPT] = trial;
}

static bool try_key(struct grid_walk *walk, uint64_t key, struct vb_error *error) {
    struct vb_grid_search *search = walk->search;
    struct vb_grid_choice choice = choice_of(walk, key);
    double ns = 0;
    if (json_object_set_new(walk->tried, key_name(key).text, json_true()))
        return vb_fail_memory(error);
    if (!search->time(search->context, &choice, &ns, error))
        return false;
    remember(walk, (struct grid_trial){key, ns});
    if (ns > 0 && (search->best_ns <= 0 || ns * VB_SEARCH_MARGIN < search->best_ns)) {
        walk->best = key;
        search->best = choice;
        search->best_ns = ns;
    }
    return true;
}

static bool walk_grid(struct grid_walk *walk, const struct vb_grid_choice *start, struct vb_error *error) {
    struct vb_grid_search *search = walk->search;
    for (size_t i = search->axis_count; i--;) {
        if (!read_axis(&walk->axes[i], search->axes[i]))
            return vb_fail_memory(error);
        walk->axes[i].stride = walk->size;
        walk->size = vb_mul(walk->size, walk->axes[i].count);
    }
    if (walk->size == UINT64_MAX)
        return vb_fail(error, VB_ERR_USAGE, "there are too many combinations of values to search");
    if (!search->local && !list_candidates(walk, &walk->best, error))
        return false;
    if (!search->local && !search->admitted)
        return true;
    if (start)
        walk->best = key_of(walk, start);
    bool ok = try_key(walk, walk->best, error);
    while (ok) {
        fill_pool(walk);
        search->cut_short = walk->pool_count && search->spent(search->context);
        if (!walk->pool_count || search->cut_short)
            break;
        ok = try_key(walk, most_promising(walk), error);
    }
    return ok;
}

bool vb_grid_search_run(struct vb_grid_search *search, const struct vb_grid_choice *start,
                        struct vb_error *error) {
    struct grid_walk *walk = calloc(1, sizeof *walk);
    if (!walk)
        return vb_fail_memory(error);
    walk->search = search;
    walk->size = 1;
    walk->random = search->seed;
    walk->tried = json_object();
    walk->model.axis_count = search->axis_count;
    bool ok = walk->tried ? walk_grid(walk, start, error) : vb_fail_memory(error);
    for (size_t i = 0; i < search->axis_count; i++)
        free(walk->axes[i].sorted);
    json_decref(walk->tried);
    free(walk->open);
    free(walk);
    return ok;
}
