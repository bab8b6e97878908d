// memory/image passes once over a 2D image: through a sampler, or by the loads or stores of a storage image.
#include "shaders/memory/image.h"
#include "benches/kernel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ACCESS, FORMAT, BYTES, WORKGROUP, ITEMS, ACROSS, UNROLL, ORDER };
enum { NEAREST, LINEAR, LOAD, STORE };
enum { RGBA8, RGBA16F, RGBA32F };
enum { MORTON = 1, ROWS };

// A read goes from the image to the sums of its tiles, and a store from the keys to the image.
enum { OUTPUT, INPUT };

enum { CHANNELS = 4, KEYS = 4 };

static const struct image_format {
    const char *variant; // of the shader
    enum vb_scalar channel;
    // The channels of a texel that is read add up to a whole number of these steps.
    double step;
    // A float that is read is (random & keep) | set: any sign and mantissa, and a magnitude from 2^-7 to 2.
    uint32_t keep, set;
    uint32_t store_keep, store_set; // the same for each word that is stored
} formats[] = {
    [RGBA8] = {"RGBA8", VB_SCALAR_U8, 128.0 / 255, .store_keep = UINT32_MAX},
    [RGBA16F] = {"RGBA16F", VB_SCALAR_F16, 0.5, 0x9fff, 0x2000, VB_IMAGE_KEEP_F16, VB_IMAGE_SET_F16},
    [RGBA32F] = {"RGBA32F", VB_SCALAR_F32, 0.5, 0x83ffffff, 0x3c000000, VB_IMAGE_KEEP_F32, VB_IMAGE_SET_F32},
};

struct image_extent {
    uint32_t width, height;
};

static const struct image_format *format_of(const struct vb_case *bench_case) {
    return &formats[bench_case->value[FORMAT]];
}

static size_t texel_bytes(const struct vb_case *bench_case) {
    return CHANNELS * vb_scalars[format_of(bench_case)->channel].size;
}

// Returns the largest square of at most `count` cells, or oblong twice as wide, with powers of two as sides.
static struct image_extent squarest(uint64_t count) {
    int bits = ilogb((double)count);
    return (struct image_extent){1U << (bits + 1) / 2, 1U << bits / 2};
}

// With powers of two as sides, normalised coordinates are exact, and so are the weights of the filter.
static struct image_extent image_extent(const struct vb_case *bench_case) {
    return squarest(bench_case->value[BYTES] / texel_bytes(bench_case));
}

static double work(const struct vb_case *bench_case) {
    struct image_extent image = image_extent(bench_case);
    return (double)image.width * image.height * (double)texel_bytes(bench_case);
}

static struct image_extent patch_extent(const struct vb_case *config) {
    uint32_t workgroup = (uint32_t)config->value[WORKGROUP];
    return config->value[ORDER] == MORTON ? squarest(workgroup) : (struct image_extent){workgroup, 1};
}

static struct image_extent tile_extent(const struct vb_case *config) {
    struct image_extent patch = patch_extent(config);
    uint32_t items = (uint32_t)config->value[ITEMS], across = (uint32_t)config->value[ACROSS];
    return (struct image_extent){patch.width * across, patch.height * items / across};
}

// For a software driver each workgroup is expensive. On a GPU an invocation stores 64 bytes, as in
// memory/write, or reads enough texels to hide the sum at the end.
static uint64_t preferred_items(const struct vb_case *bench_case, const struct vb_caps *caps) {
    if (caps->type == VB_SOFTWARE)
        return 256;
    return bench_case->value[ACCESS] == STORE ? 64 / texel_bytes(bench_case) : 16;
}

// A GPU gets square tiles, but a software driver stores an image in rows. Returns whether the case can run.
static bool tune(const struct vb_case *bench_case, struct vb_plan *plan) {
    bool software = plan->caps.type == VB_SOFTWARE;
    uint32_t workgroup = vb_plan_tune_workgroup(plan, WORKGROUP, software ? plan->caps.subgroup_size : 256);
    uint32_t items = vb_plan_tune(plan, ITEMS, preferred_items(bench_case, &plan->caps));
    uint32_t order = vb_plan_tune(plan, ORDER, software ? ROWS : MORTON);
    uint32_t in_row = VB_MIN(items, VB_MAX(image_extent(bench_case).width / workgroup, 1));
    uint32_t across = vb_plan_tune(plan, ACROSS, order == ROWS ? in_row : squarest(items).height);
    uint32_t unroll = vb_plan_tune(plan, UNROLL, VB_MIN(items, 16));
    if (!vb_is_power_of_two(items) || items % across || items % unroll)
        vb_plan_skip(plan, VB_SKIP_CONFIG, "items must be a power of two, which across and unroll divide");
    return !plan->skip.code;
}

// What `fill` keeps for a read, in the job's reference.
struct read_reference {
    uint32_t *sums;  // of each tile
    uint32_t *steps; // steps[i] is the sum of the strip's first i texels, in the format's steps
    uint8_t *strip;  // twice as many texels as a row has; each row of the image is a part of it
};

static uint64_t read_reference_size(const struct vb_case *bench_case, uint64_t tiles) {
    uint64_t strip = 2 * (uint64_t)image_extent(bench_case).width;
    return (tiles + strip + 1) * sizeof(uint32_t) + strip * texel_bytes(bench_case);
}

static struct read_reference read_reference_of(const struct vb_job *job) {
    struct read_reference reference = {.sums = job->reference};
    reference.steps = reference.sums + job->plan->buffers[OUTPUT].size / sizeof(uint32_t);
    reference.strip = (uint8_t *)(reference.steps + 2 * (size_t)image_extent(job->bench_case).width + 1);
    return reference;
}

static void plan_resources(const struct vb_case *bench_case, struct vb_plan *plan, uint64_t tiles) {
    uint64_t access = bench_case->value[ACCESS];
    struct image_extent extent = image_extent(bench_case);
    struct vb_image_plan image = {
        .width = extent.width,
        .height = extent.height,
        .channels = CHANNELS,
        .type = format_of(bench_case)->channel,
        .normalised = bench_case->value[FORMAT] == RGBA8,
        .filtered = access == LINEAR,
    };
    if (access == STORE) {
        vb_plan_image(plan, VB_OUTPUT, VB_DESCRIPTOR_STORAGE_IMAGE, image);
        vb_plan_buffer(plan, VB_INPUT, KEYS, sizeof(uint32_t));
        plan->reference_size = KEYS * sizeof(uint32_t);
        return;
    }
    vb_plan_buffer(plan, VB_OUTPUT, tiles, sizeof(uint32_t));
    vb_plan_image(plan, VB_INPUT,
                  access == LOAD ? VB_DESCRIPTOR_STORAGE_IMAGE : VB_DESCRIPTOR_COMBINED_IMAGE_SAMPLER, image);
    plan->reference_size = read_reference_size(bench_case, tiles);
}

static const struct vb_shader *find_shader(const struct vb_case *bench_case, struct vb_plan *plan) {
    uint64_t access = bench_case->value[ACCESS];
    if (access == NEAREST || access == LINEAR)
        return vb_plan_shader(plan, "memory/image ACCESS=SAMPLE");
    return vb_plan_shader(plan, "memory/image ACCESS=%s FORMAT=%s", access == LOAD ? "LOAD" : "STORE",
                          format_of(bench_case)->variant);
}

static void plan_image(const struct vb_case *bench_case, struct vb_plan *plan) {
    if (!tune(bench_case, plan))
        return;
    const uint64_t *tuned = plan->config.value;
    struct image_extent image = image_extent(bench_case), tile = tile_extent(&plan->config);
    uint64_t tiles_across = vb_div_up(image.width, tile.width);
    uint64_t tiles = tiles_across * vb_div_up(image.height, tile.height);
    plan_resources(bench_case, plan, tiles);
    struct vb_program program = {
        .shader = find_shader(bench_case, plan),
        .constants = {(uint32_t)tuned[WORKGROUP], (uint32_t)tuned[ITEMS], (uint32_t)tuned[ACROSS],
                      patch_extent(&plan->config).width, tuned[ORDER] == MORTON,
                      tile.width > image.width || tile.height > image.height, (uint32_t)tuned[UNROLL]},
        .shared_bytes = tuned[ACCESS] == STORE ? 0 : sizeof(uint32_t),
    };
    struct vb_image_push push = {
        .width = image.width,
        .height = image.height,
        .tiles = (uint32_t)tiles,
        .tiles_across = (uint32_t)tiles_across,
        .texel_width = 1 / (float)image.width,
        .texel_height = 1 / (float)image.height,
        // A linear sample lies where four texels meet, so it is a whole number of quarter steps.
        .offset = tuned[ACCESS] == LINEAR ? 1 : 0.5F,
        .scale = (float)(4 / format_of(bench_case)->step),
    };
    vb_plan_kernel(plan, program, tiles, &push, sizeof push);
}

// Writes a texel with random colours, and an alpha that makes its channels add up to a whole number of steps.
// Returns that number. Each channel by itself is noise, which no GPU compresses.
static int32_t make_texel(const struct image_format *format, uint8_t *texel, uint64_t *random) {
    if (format->channel == VB_SCALAR_U8) {
        uint64_t bits = vb_random(random);
        memcpy(texel, &bits, CHANNELS);
        int colours = texel[0] + texel[1] + texel[2];
        texel[3] = (uint8_t)((texel[3] & 128) | (-colours & 127));
        return (colours + texel[3]) / 128;
    }
    size_t size = vb_scalars[format->channel].size;
    double colours = 0;
    for (size_t i = 0; i < CHANNELS - 1; i++) {
        vb_scalar_set_bits(format->channel, texel + i * size,
                           (vb_random(random) & format->keep) | format->set);
        colours += vb_scalar_get(format->channel, texel + i * size);
    }
    // This leaves alpha one to two steps from zero, on either side.
    double steps = floor(colours / format->step) + (vb_random(random) & 1 ? 2 : -1);
    vb_scalar_set(format->channel, texel + (CHANNELS - 1) * size, steps * format->step - colours);
    return (int32_t)steps;
}

// Returns where a row starts in the strip.
static uint32_t row_start(const struct vb_job *job, uint32_t width, uint32_t y) {
    uint64_t random = ~job->seed + y;
    return (uint32_t)vb_random_below(&random, width);
}

// Adds to each tile of a row of tiles what one row of texels gives it, `times` over. With `shifted`, each
// texel is replaced by its right-hand neighbour, and the last by itself, as the sampler clamps.
static void add_row(uint32_t *sums, const uint32_t *steps, uint32_t width, uint32_t tile_width,
                    uint32_t times, bool shifted) {
    for (uint32_t x = 0; x < width; x += tile_width, sums++) {
        uint32_t end = x + tile_width + shifted;
        *sums += times * (steps[VB_MIN(end, width)] - steps[x + shifted]);
        if (end > width)
            *sums += times * (steps[width] - steps[width - 1]);
    }
}

// Rows are copies from one strip of texels, so filling costs a memcpy, and a tile's sum a subtraction a row.
// A GPU compresses blocks of a few hundred bytes, and so gains nothing by that.
static void fill_image(struct vb_job *job) {
    struct read_reference reference = read_reference_of(job);
    struct image_extent image = image_extent(job->bench_case), tile = tile_extent(job->bench_case);
    size_t texel = texel_bytes(job->bench_case), row_bytes = image.width * texel;
    uint64_t random = job->seed;
    for (size_t i = 0; i < 2 * (size_t)image.width; i++) {
        int32_t steps = make_texel(format_of(job->bench_case), reference.strip + i * texel, &random);
        reference.steps[i + 1] = reference.steps[i] + (uint32_t)steps;
    }
    tile.width = VB_MIN(tile.width, image.width);
    size_t tiles_across = image.width / tile.width;
    for (uint32_t y = 0; y < image.height; y++) {
        uint32_t start = row_start(job, image.width, y);
        memcpy((uint8_t *)job->data[INPUT] + y * row_bytes, reference.strip + start * texel, row_bytes);
        uint32_t *sums = reference.sums + y / tile.height * tiles_across;
        for (size_t i = 0; i < tiles_across; i++)
            sums[i] += VB_IMAGE_BIAS * tile.width;
        if (job->bench_case->value[ACCESS] != LINEAR) {
            add_row(sums, reference.steps + start, image.width, tile.width, 4, false);
            continue;
        }
        uint32_t below = row_start(job, image.width, VB_MIN(y + 1, image.height - 1));
        for (int shifted = 0; shifted < 2; shifted++) {
            add_row(sums, reference.steps + start, image.width, tile.width, 1, shifted);
            add_row(sums, reference.steps + below, image.width, tile.width, 1, shifted);
        }
    }
}

static void fill(struct vb_job *job) {
    if (job->bench_case->value[ACCESS] == STORE)
        vb_fill_keys(job);
    else
        fill_image(job);
}

static bool verify_sums(const struct vb_job *job, struct vb_error *error) {
    const uint32_t *found = job->data[OUTPUT], *sums = read_reference_of(job).sums;
    for (uint64_t tile = 0; tile < job->plan->buffers[OUTPUT].size / sizeof *sums; tile++)
        if (found[tile] != sums[tile])
            return vb_wrong(error, "tile %" PRIu64 " sums to %u, not %u", tile, found[tile], sums[tile]);
    return true;
}

// Makes the `words` words of each of `count` texels. It is inline so that the loops are built for each size.
static inline void hash_texels(const struct vb_job *job, uint32_t first, uint32_t count, uint32_t words,
                               uint32_t *restrict texels) {
    const struct image_format *format = format_of(job->bench_case);
    const uint32_t *keys = job->reference;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t word = 0; word < words; word++)
            *texels++ = (vb_stream_hash(first + i) * keys[word] & format->store_keep) | format->store_set;
}

// Stored floats are exact. But Vulkan lets a normalised channel take either of the two nearest bytes.
static bool verify_texels(const struct vb_job *job, struct vb_error *error) {
    enum { PIECE = 512 };
    uint32_t expected[PIECE * KEYS] = {0};
    struct image_extent image = image_extent(job->bench_case);
    uint64_t texels = (uint64_t)image.width * image.height, format = job->bench_case->value[FORMAT];
    uint32_t count = (uint32_t)VB_MIN(texels, PIECE);
    size_t size = texel_bytes(job->bench_case);
    for (uint64_t first = 0; first < texels; first += count) {
        if (format == RGBA8)
            hash_texels(job, (uint32_t)first, count, 1, expected);
        else if (format == RGBA16F)
            hash_texels(job, (uint32_t)first, count, 2, expected);
        else
            hash_texels(job, (uint32_t)first, count, 4, expected);
        const uint8_t *found = (const uint8_t *)job->data[OUTPUT] + first * size;
        if (!memcmp(found, expected, count * size))
            continue;
        for (size_t i = 0; i < count * size; i++) {
            uint64_t at = first + i / size;
            if (abs(found[i] - ((const uint8_t *)expected)[i]) > (format == RGBA8))
                return vb_wrong(error, "the texel at (%" PRIu64 ", %" PRIu64 ") is not its hash",
                                at % image.width, at / image.width);
        }
    }
    return true;
}

static bool verify(struct vb_job *job, struct vb_error *error) {
    if (job->bench_case->value[ACCESS] == STORE)
        return verify_texels(job, error);
    return verify_sums(job, error);
}

const struct vb_bench vb_memory_image = {
    .name = "memory/image",
    .revision = 1,
    .summary = "Reads or writes each texel of a 2D image once, with data that cannot be compressed.",
    .check = "A read rounds the sum of each sample's channels to a whole number, and each tile's total must "
             "equal the host's. Every stored texel must be the host's hash, to within 1 in rgba8.",
    .axes = {{"access", "sampled with that filter, or as a storage image",
              VB_CHOICES("nearest", "linear", "load", "store")},
             {"format", "of the texels; rgba8 is normalised", VB_CHOICES("rgba8", "rgba16f", "rgba32f")},
             {"bytes", "of the image, rounded down to a power of two", .min = 16, .max = 16 * VB_GIB,
              .initial = 256 * VB_KIB, .safe = 256 * VB_KIB},
             VB_WORKGROUP_AXIS,
             {"items", "texels an invocation: a power of two", .min = 1, .max = 1024, .tunable = true},
             {"across", "how many of those are in one row", .min = 1, .max = 1024, .tunable = true},
             {"unroll", "how many of those are in flight at once", .min = 1, .max = 32, .tunable = true},
             {"order", "of a workgroup's invocations over the texels",
              VB_CHOICES("default", "morton", "rows"), .tunable = true}},
    .defaults = VB_CHOICES("access=linear,bytes=4Mi",
                           "access=nearest,linear,load,store,format=rgba8,rgba16f,rgba32f,bytes=256Mi"),
    .work_unit = "B",
    .work_formula = "bytes: each texel once, though four linear samples use it",
    .work = work,
    .plan = plan_image,
    .fill = fill,
    .verify = verify,
    .traits.ceilings = VB_CEILINGS({"memory/image/access=store,*", "memory/write/*", .same_size = true},
                                   {"memory/image/*", "memory/read/*", .same_size = true}),
    .traits.charts = VB_CHARTS({.cases = "memory/image/*",
                                .name = "images",
                                .position = 35,
                                .title = "Image reads and writes",
                                .caption = "Each bar is the largest image that ran. Its ceiling is a buffer "
                                           "of the same size. Small texels may be limited by the texture "
                                           "units, and not by the memory.",
                                .heading = "One pass over an image",
                                .by = "access,format",
                                .x_label = "Rate"}),
};
