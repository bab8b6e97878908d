#define STARTUP(X)
