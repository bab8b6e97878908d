#define PIPELINE(X)
