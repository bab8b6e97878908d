#define MEMORY(X)
