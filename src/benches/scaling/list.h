#define SCALING(X)
