#define ATOMIC(X)
