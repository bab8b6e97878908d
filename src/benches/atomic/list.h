#define ATOMIC(X) X(vb_atomic_race) X(vb_atomic_latency)
