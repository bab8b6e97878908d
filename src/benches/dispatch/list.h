#define DISPATCH(X)
