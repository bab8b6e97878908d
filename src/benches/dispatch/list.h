#define DISPATCH(X) X(vb_dispatch_wait) X(vb_dispatch_split) X(vb_dispatch_batch)
