#define OFFLOAD(X) X(vb_offload_add) X(vb_offload_matmul)
