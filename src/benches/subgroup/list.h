#define SUBGROUP(X)
