#include "base/random.h"

#include <string.h>

void vb_shuffle(uint64_t *state, uint32_t *items, size_t count) {
    for (; count > 1; count--) {
        size_t pick = (size_t)vb_random_below(state, count);
        uint32_t item = items[pick];
        items[pick] = items[count - 1];
        items[count - 1] = item;
    }
}

uint64_t vb_hash(uint64_t seed, const void *bytes, size_t size) {
    uint64_t hash = seed ^ UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001b3);
    return hash;
}

uint64_t vb_hash_block(const void *bytes, uint64_t size) {
    uint64_t hash = size, at = 0;
    for (uint64_t word; at + sizeof word <= size; at += sizeof word) {
        memcpy(&word, (const char *)bytes + at, sizeof word);
        word ^= hash;
        hash = vb_random(&word);
    }
    return vb_hash(hash, (const char *)bytes + at, size - at);
}
