#define STARTUP(X) X(vb_startup_first_call) X(vb_startup_warmed_call) X(vb_startup_queues)
