// clang-format off
#define MEMORY(X) \
    X(vb_memory_read) X(vb_memory_reread) X(vb_memory_write) X(vb_memory_copy) X(vb_memory_triad) \
    X(vb_memory_latency) X(vb_memory_shared) X(vb_memory_upload) X(vb_memory_download)
// clang-format on
