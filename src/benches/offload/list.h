#define OFFLOAD(X)
