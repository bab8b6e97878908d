// Seeded random numbers (SplitMix64) and hashing (FNV-1a).
#pragma once

#include "base/common.h"

static inline uint64_t vb_random(uint64_t *state) {
    uint64_t z = *state += UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ (z >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ (z >> 27)) * UINT64_C(0x94d049bb133111eb);
    return z ^ (z >> 31);
}

// Returns a number in [0, bound). The bias is negligible for bounds far below 2^64.
static inline uint64_t vb_random_below(uint64_t *state, uint64_t bound) {
    return vb_random(state) % bound;
}

void vb_shuffle(uint64_t *state, uint32_t *items, size_t count);

// Pass an earlier hash as `seed` to hash several pieces together.
uint64_t vb_hash(uint64_t seed, const void *bytes, size_t size);

// Hashes a word at a time, for large blocks. Results store these hashes, so the function must not change.
uint64_t vb_hash_block(const void *bytes, uint64_t size);
