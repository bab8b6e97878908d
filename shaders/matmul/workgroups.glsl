// Which part of a matmul a workgroup takes.

// The row and column of a workgroup's tile. Workgroups go down a band of so many tiles before they go across,
// so that those which run together share rows of A and columns of B in the cache.
uvec2 banded_tile(uint group, uint tiles_m, uint tiles_n, uint band) {
    const uint first = group / tiles_n / band * band, at = group - first * tiles_n;
    const uint rows = band == 1 ? 1 : min(tiles_m - first, band);
    return uvec2(first + at % rows, at / rows);
}

// The third dimension of a dispatch splits the terms into slices of whole steps, of which the last may be
// short or empty. Each slice writes a C of its own, below that of the slice before.
uvec2 slice_terms(uint terms, uint step) {
    const uint size = ((terms - 1) / step / gl_NumWorkGroups.z + 1) * step, first = gl_WorkGroupID.z * size;
    return uvec2(first, min(first + size, terms));
}
