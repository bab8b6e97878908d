#include "benches/memory/stream.h"

#include <math.h>
#include <string.h>

// The inputs are made in pieces of this many floats, so that the check can make them again and keep none.
enum { PIECE = 2048 };

uint64_t vb_stream_words(const struct vb_case *bench_case) {
    return bench_case->value[0] / VB_STREAM_WORD;
}

double vb_stream_bytes(const struct vb_case *bench_case) {
    return (double)(vb_stream_words(bench_case) * VB_STREAM_WORD);
}

void vb_stream_fill(struct vb_job *job) {
    uint64_t random = job->seed, count = job->plan->buffers[VB_STREAM_FIRST].size / sizeof(float);
    for (uint64_t at = 0; at < count; at += PIECE)
        for (uint32_t input = VB_STREAM_FIRST; input < job->plan->buffer_count; input++)
            vb_numbers_fill(VB_F32, (float *)job->data[input] + at, VB_MIN(PIECE, count - at), false,
                            &random);
}

bool vb_stream_verify(struct vb_job *job, uint64_t count, float scale, struct vb_error *error) {
    uint64_t random = job->seed;
    // The inputs are below 1. Their product and their sum may each round, here and on the device.
    float first[PIECE], second[PIECE] = {0};
    float tolerance = scale > 0 ? 2 * (2 * scale + 1) * (float)VB_EPSILON : 0;
    for (uint64_t at = 0; at < count; at += PIECE) {
        const float *found = (const float *)job->data[VB_STREAM_TARGET] + at;
        uint64_t length = VB_MIN(PIECE, count - at);
        vb_numbers_fill(VB_F32, first, length, false, &random);
        if (scale > 0)
            vb_numbers_fill(VB_F32, second, length, false, &random);
        else if (!memcmp(found, first, length * sizeof *first))
            continue;
        for (uint64_t i = 0; i < length; i++) {
            float expected = first[i] + scale * second[i];
            if (!(fabsf(found[i] - expected) <= tolerance))
                return vb_wrong(error, "element %" PRIu64 " is %.9g, not %.9g", at + i, found[i], expected);
        }
    }
    return true;
}
