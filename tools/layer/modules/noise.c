#include "noise.h"

#include "base/random.h"
#include "layer/layer.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define LONGEST_HOLD_UP 30

static uint64_t state;
static double process_bias;

// Returns a number between 0 and 1, which is neither.
static double draw_uniform(void) {
    return ((double)(vb_random(&state) >> 12) + 0.5) * 0x1p-52;
}

static double draw_normal(void) {
    double radius = sqrt(-2 * log(draw_uniform()));
    return radius * cos(2 * M_PI * draw_uniform());
}

// Draws the process's or the command buffer's part of the bias.
static double draw_bias(void) {
    enum { DEGREES = 3 };
    double squares = 0;
    for (int i = 0; i < DEGREES; i++)
        squares += pow(draw_normal(), 2);
    double bias = setting("VKBENCH_NOISE_BIAS") * M_SQRT1_2 * draw_normal() / sqrt(squares / DEGREES);
    return fmin(bias, log(LONGEST_HOLD_UP));
}

// Adds a byte to the counter's file, and returns its size.
static uint64_t count_process(void) {
    const char *path = getenv("VKBENCH_NOISE_COUNTER");
    if (!path)
        return 0;
    FILE *file = fopen(path, "a");
    if (!file || fputc('.', file) == EOF || fflush(file)) {
        fprintf(stderr, "test layer: cannot write VKBENCH_NOISE_COUNTER, which is \"%s\"\n", path);
        abort();
    }
    uint64_t count = (uint64_t)ftell(file);
    fclose(file);
    return count;
}

// Seeds the noise on the first call. Returns whether there is to be any.
static bool start_noise(void) {
    static bool started;
    if (!getenv("VKBENCH_NOISE_SEED"))
        return false;
    if (!started) {
        uint64_t seed = (uint64_t)setting("VKBENCH_NOISE_SEED") << 32 | count_process();
        state = vb_random(&seed);
        process_bias = draw_bias();
        started = true;
    }
    return true;
}

double noise_of_recording(void) {
    if (!start_noise())
        return 1;
    return exp(process_bias + draw_bias());
}

double noise_of_submit(void) {
    static bool held_up, has_submitted;
    if (!start_noise())
        return 1;
    if (!has_submitted || draw_uniform() >= setting("VKBENCH_NOISE_STICKY"))
        held_up = draw_uniform() < setting("VKBENCH_NOISE_BURSTS");
    has_submitted = true;
    double factor = exp(setting("VKBENCH_NOISE_JITTER") * draw_normal());
    if (held_up)
        factor *= fmin(1 / draw_uniform(), LONGEST_HOLD_UP);
    return factor;
}
